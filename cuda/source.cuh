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

// The tile is `bytes` by `rows`, from byte `left` of row `top`, and may overhang the image. These kernels run
// for microseconds with a cold instruction cache, so the loops here stay rolled.
template <typename sample, int bytes, int threads, int pitch = bytes>
struct TileLoader {
    static constexpr int chunks = bytes / 16, rows_a_turn = threads / chunks;
    const Source &source;
    char *tile;
    int left, top, rows;

    TW_DEVICE_CODE const char *source_row(int row) const {
        return row_of(source.in, bordered(top + row, source.in.height, source.border));
    }
    TW_DEVICE_CODE int own_x() const { return left + int(threadIdx.x % chunks) * 16; }
    TW_DEVICE_CODE uint4 *own_place(int row) const {
        return reinterpret_cast<uint4 *>(tile + row * pitch) + threadIdx.x % chunks;
    }

    // A thread keeps to one column of chunks, if that starts in the image.
    TW_DEVICE_CODE int own_first_row(int row_bytes) const {
        return own_x() >= 0 && own_x() < row_bytes && threadIdx.x < chunks * rows_a_turn
                   ? threadIdx.x / chunks
                   : rows;
    }

    template <int channels>
    TW_DEVICE_CODE void load_as_gray() const {
        using Color = Samples<uint8_t, 16 * channels>;
        constexpr int batch = channels == 3 ? 3 : 2;
        const int x = own_x() * channels, row_bytes = source.in.width * channels;
#pragma unroll 1
        for (int row = own_first_row(source.in.width); row < rows; row += batch * rows_a_turn) {
            const char *starts[batch];
            Color colors[batch];
            TW_UNROLL
            for (int k = 0; k < batch; k++)
                starts[k] = source_row(min(row + k * rows_a_turn, rows - 1));
            TW_UNROLL
            for (int i = 0; i < batch * channels; i++) {
                const int k = i / channels, part = i % channels;
                if (row + k * rows_a_turn < rows && x + 16 * part < row_bytes)
                    reinterpret_cast<uint4 *>(colors[k].words)[part] =
                        reinterpret_cast<const uint4 *>(starts[k] + x)[part];
            }
            TW_UNROLL
            for (int k = 0; k < batch; k++) {
                const auto word = [&](int i) {
                    return gray_word<channels>(colors[k].words + i * channels, source.blue_first);
                };
                if (row + k * rows_a_turn < rows)
                    *own_place(row + k * rows_a_turn) = {word(0), word(1), word(2), word(3)};
            }
        }
    }

    // The `reach` samples past each side repeat ones that the tile holds, if any result needs them.
    TW_DEVICE_CODE void fill_sides(int channels, int reach) const {
        constexpr int size = sizeof(sample), length = bytes / size;
        const int count = source.in.width * channels, first = left / size;
        const int before = first < 0 ? reach : 0,
                  past = first < count ? tw_clamp(first + length - count, 0, reach) : 0;
        if (before + past == 0)
            return;
#pragma unroll 1
        for (int k = threadIdx.x % 32; k < before + past; k += 32) {
            const int index = k < before ? k - before : count + k - before;
            const int pixel = (index + reach) / channels - reach / channels, to = index - first;
            const int from =
                max(to + (outer_index(pixel, source.in.width, source.border) - pixel) * channels, 0);
#pragma unroll 1
            for (int row = threadIdx.x / 32; row < rows; row += threads / 32) {
                sample *line = reinterpret_cast<sample *>(tile + row * pitch);
                line[to] = line[from];
            }
        }
        __syncthreads();
    }

    // `radius` pixels past the image's sides are filled. All the block's threads call it.
    template <bool may_be_gray>
    TW_DEVICE_CODE void load(int channels, int radius) const {
        if (!may_be_gray || !source.as_gray) {

#pragma unroll 1
            for (int row = own_first_row(source.in.width * channels * int(sizeof(sample))); row < rows;
                 row += rows_a_turn)
                __pipeline_memcpy_async(own_place(row), source_row(row) + own_x(), 16);
        } else if constexpr (may_be_gray) {
            source.in.channels == 3 ? load_as_gray<3>() : load_as_gray<4>();
        }
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
        fill_sides(channels, radius * channels);
    }
};
