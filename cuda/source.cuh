// Loads a tile and its halo into shared memory, so that the arithmetic after it knows nothing of borders.
#pragma once

#include "kernel.cuh"

#include <cuda_pipeline_primitives.h>

struct Source {
    tw_plane in;
    tw_border border;
    bool as_gray, blue_first; // a u8 colour image is converted on the way

    Source(const tw_launch &launch, tw_border edges)
        : in(launch.in[0]), border(edges), as_gray(launch.loads_gray), blue_first(launch.blue_first) {}
    __host__ __device__ int channels() const { return as_gray ? 1 : in.channels; }
};

// The tile is `bytes` by `rows`, from byte `left` of row `top`, and may overhang the image.
template <typename sample, int bytes, int rows, int threads>
struct TileLoader {
    static constexpr unsigned chunks = bytes / 16, rounds = divide_up(chunks * rows, threads);
    const Source &source;
    char *tile;
    int left, top;

    TW_DEVICE_CODE const char *source_row(int row) const {
        int y = top + row;
        if (unsigned(y) >= unsigned(source.in.height))
            y = tw_border_index(y, source.in.height, source.border);
        return row_of(source.in, y);
    }

    // Calls body(place in the tile, row, x) for this thread's chunks that lie wholly in the image's rows.
    template <class Body>
    TW_DEVICE_CODE void for_inner_chunks(int row_bytes, Body body) const {
        TW_UNROLL
        for (unsigned round = 0; round < rounds; round++) {
            const unsigned i = round * threads + threadIdx.x;
            const int x = left + int(i % chunks) * 16;
            if (i < chunks * rows && x >= 0 && x + 16 <= row_bytes)
                body(round, reinterpret_cast<uint4 *>(tile) + i, int(i / chunks), x);
        }
    }

    template <int channels>
    TW_DEVICE_CODE void load_as_gray() const {
        // All the loads are issued before the first is used.
        Samples<uint8_t, 16 * channels> colors[rounds];
        for_inner_chunks(source.in.width, [&](unsigned round, uint4 *, int row, int x) {
            colors[round] =
                *reinterpret_cast<const Samples<uint8_t, 16 * channels> *>(source_row(row) + x * channels);
        });
        for_inner_chunks(source.in.width, [&](unsigned round, uint4 *place, int, int) {
            const auto word = [&](int i) {
                return gray_word<channels>(colors[round].words + i * channels, source.blue_first);
            };
            *place = {word(0), word(1), word(2), word(3)};
        });
    }

    // Sample by sample: `reach` of them before the row's start, its ragged end, and `reach` past it.
    template <bool may_be_gray>
    TW_DEVICE_CODE void load_edges(int channels, int reach) const {
        constexpr int size = sizeof(sample);
        const int count = source.in.width * channels, first = left / size,
                  ragged = max(count - count % (16 / size), first);
        const int before = first < 0 ? reach : 0,
                  edge = before + max(min(count + reach, first + bytes / size) - ragged, 0);
        for (int i = threadIdx.x; i < edge * rows; i += threads) {
            const int k = i / rows, row = i % rows, index = k < before ? k - before : ragged + k - before;
            const int pixel = (index + reach) / channels - reach / channels,
                      channel = index - pixel * channels;
            const sample *from = reinterpret_cast<const sample *>(source_row(row)) +
                                 tw_border_index(pixel, source.in.width, source.border) * source.in.channels;
            sample *to = reinterpret_cast<sample *>(tile + row * bytes) + index - first;
            const tw_gray_args order{source.blue_first};
            if (may_be_gray && source.as_gray)
                tw_gray_pixel(&order, 3, from, 0, to);
            else
                *to = from[channel];
        }
    }

    // `radius` pixels past the image's sides are filled. All the block's threads call it.
    template <bool may_be_gray>
    TW_DEVICE_CODE void load(int channels, int radius) const {
        if (!may_be_gray || !source.as_gray) {
            for_inner_chunks(source.in.width * channels * int(sizeof(sample)),
                             [&](unsigned, uint4 *place, int row, int x) {
                                 __pipeline_memcpy_async(place, source_row(row) + x, 16);
                             });
        } else if constexpr (may_be_gray) {
            source.in.channels == 3 ? load_as_gray<3>() : load_as_gray<4>();
        }
        __pipeline_commit();
        load_edges<may_be_gray>(channels, radius * channels);
        __pipeline_wait_prior(0);
        __syncthreads();
    }
};
