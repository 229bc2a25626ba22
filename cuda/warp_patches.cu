// Affine warps of pixels up to four bytes. A block copies the patch that its tile samples into shared memory,
// where a slanted row of loads does not cost a cache line each. Zeros stand for what lies outside the image.
#include "warp.cuh"

#include <cuda_pipeline_primitives.h>

namespace {

// A patch holds a tile turned by any angle, and starts at a multiple of 16 pixels.
template <int pixel_bytes>
struct Patch {
    static constexpr int tile_width = 64, tile_rows = pixel_bytes == 1 ? 64 : 32;
    static constexpr int width = pixel_bytes == 1 ? 128 : 96, rows = pixel_bytes == 1 ? 96 : 80;
    static constexpr int chunks = width * pixel_bytes / 16, pitch = 16 * (chunks | 1);
    alignas(16) char bytes[rows][pitch];

    static bool holds(const tw_warp_args &args) {
        // Rounding adds a pixel at each end, and so does a sample's neighbour.
        const auto span = [](const double *slopes) {
            return std::abs(slopes[0]) * (tile_width - 1) + std::abs(slopes[1]) * (tile_rows - 1) + 4;
        };
        return args.kind == TW_AFFINE && span(args.m) <= width - 15 && span(args.m + 3) <= rows;
    }

    TW_DEVICE_CODE void load(const tw_plane &in, int2 corner, int2 last) {
        constexpr int rows_a_turn = pixel_threads / chunks;
        const int column = threadIdx.x % chunks * 16, x = corner.x * pixel_bytes + column;
        const int inside = x < 0 ? 0 : in.width * pixel_bytes - x;
        if (x >= (last.x + 1) * pixel_bytes || threadIdx.x >= rows_a_turn * chunks)
            return;
#pragma unroll 1
        for (int y = corner.y + threadIdx.x / chunks; y <= last.y; y += rows_a_turn) {
            auto *place = reinterpret_cast<Chunk<uint8_t> *>(bytes[y - corner.y] + column);
            if (inside <= 0 || unsigned(y) >= unsigned(in.height)) {
                *place = {};
            } else if (inside >= 16) {
                __pipeline_memcpy_async(place, row_of(in, y) + x, 16);
            } else {
                Chunk<uint8_t> kept = bytes_of_bits((1U << inside) - 1);
                const Chunk<uint8_t> loaded = load_samples<uint8_t, 16>(in, x, y);
                TW_UNROLL
                for (int i = 0; i < 4; i++)
                    kept.words[i] &= loaded.words[i];
                *place = kept;
            }
        }
        __pipeline_commit();
        __pipeline_wait_prior(0);
    }
};

template <typename sample, int channels>
__global__ void __launch_bounds__(pixel_threads)
    warp_patches(TW_PARAMETER Sink sink, const tw_plane in, const tw_position *column_parts,
                 const tw_position *row_parts) {
    using TilePatch = Patch<channels * sizeof(sample)>;
    constexpr int width = TilePatch::tile_width, rows = TilePatch::tile_rows,
                  own_count = width * rows / pixel_threads;
    __shared__ TilePatch patch;
    alignas(16) __shared__ sample stage[rows][width][channels];
    alignas(16) __shared__ tw_position rows_in_patch[width];
    const int left = sink.tile_column() * width, top = sink.tile_top(), x = threadIdx.x % width,
              y = threadIdx.x / width * own_count;
    const auto column_part = [&](int i) { return column_parts[min(left + i, sink.out.width - 1)]; };
    const auto row_part = [&](int i) { return row_parts[min(top + i, sink.bottom - 1)]; };
    await_predecessor();
    // Each part moves one way, so its ends speak for all of it.
    const tw_position a = column_part(0), b = column_part(width - 1), c = row_part(0), d = row_part(rows - 1),
                      column = column_part(x), row = row_part(x % rows);
    const tw_position least =
        tw_affine_position({min(a.x, b.x), min(a.y, b.y)}, {min(c.x, d.x), min(c.y, d.y)});
    const tw_position most =
        tw_affine_position({max(a.x, b.x), max(a.y, b.y)}, {max(c.x, d.x), max(c.y, d.y)});
    const int2 corner{least.x >> 5 & ~15, least.y >> 5}, last{(most.x >> 5) + 1, (most.y >> 5) + 1};
    if (last.x < 0 || last.y < 0 || corner.x >= in.width || corner.y >= in.height) {
        for (unsigned i = threadIdx.x; i < sizeof stage / 16; i += pixel_threads)
            reinterpret_cast<uint4 *>(stage)[i] = {};
    } else {
        if (y == 0)
            rows_in_patch[x] = {row.x - corner.x * 1024, row.y - corner.y * 1024};
        patch.load(in, corner, last);
        __syncthreads();
        TW_UNROLL
        for (int i = 0; i < own_count; i++) {
            const tw_position at = tw_affine_position(column, rows_in_patch[y + i]);
            const char *upper = patch.bytes[at.y >> 5];
            mix_inside<sample, channels>(upper, TilePatch::pitch, at.x >> 5, at, stage[y + i][x]);
        }
    }
    flush_tile<sample>(sink, reinterpret_cast<const char *>(stage), sizeof stage[0], sizeof stage[0], rows,
                       pixel_threads);
}

} // namespace

bool launch_patch_warp(tw_launch &launch) {
    bool is_taken = false;
    with_format(launch.out, [&](auto type, auto channels) {
        constexpr int pixel_bytes = channels * sizeof type;
        if constexpr (pixel_bytes <= 4) {
            using TilePatch = Patch<pixel_bytes>;
            const Sink sink(launch, TilePatch::tile_width * pixel_bytes, TilePatch::tile_rows);
            is_taken = TilePatch::holds(args_of<tw_warp_args>(launch));
            if (is_taken && ready(launch, TW_RUNS_AFTER))
                start(launch, warp_patches<decltype(type), channels>, sink.tiles(), pixel_threads, 0, sink,
                      launch.in[0], reinterpret_cast<const tw_position *>(launch.in[1].data),
                      reinterpret_cast<const tw_position *>(launch.in[2].data));
        }
    });
    return is_taken;
}
