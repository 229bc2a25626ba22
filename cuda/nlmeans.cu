// A warp takes a strip of columns, of which the outer ones only feed their neighbours' patches. For each
// offset, a thread keeps a running sum of costs down its column, and shuffles add the columns up.
#include "block.cuh"
#include "padded.cuh"

#include "ops/denoise.h"

namespace {

constexpr int nlmeans_threads = 128, nlmeans_rows = 8;

template <typename sample, int channels>
struct Pixels {
    using Cell = typename PixelPacker<sample, channels>::Cell;
    Padded<Cell> in;

    TW_DEVICE_CODE TW_VALUE value(const Cell *pixel, int c) const {
        if constexpr (TW_IS_U8)
            return int(__byte_perm(*pixel, 0, 0x4440 + c));
        else
            return TW_VALUE(pixel[c * in.plane_size]);
    }

    TW_DEVICE_CODE uint32_t cost(const tw_nlmeans_args &args, const Cell *pixel, int offset) const {
        if constexpr (TW_IS_U8) {
            const uint32_t gaps = __vabsdiffu4(*pixel, pixel[offset]);
            return __dp4a(gaps, gaps, 0U);
        } else {
            // u16 is exact in the floats that it was padded to.
            float squares = 0;
            TW_UNROLL
            for (int c = 0; c < channels; c++)
                squares += tw_nlmeans_square<float>(&args, pixel[c * in.plane_size],
                                                    pixel[c * in.plane_size + offset]);
            return tw_nlmeans_cost<float>(squares);
        }
    }
};

template <typename sample, int channels>
__global__ void __launch_bounds__(nlmeans_threads)
    average_patches(const Pixels<sample, channels> pixels, const tw_plane out, int bottom, const int *weights,
                    const tw_nlmeans_args args) {
    await_predecessor();
    const int radius = args.patch_radius, useful = 32 - 2 * radius, strips = divide_up(out.width, useful),
              pitch = pixels.in.pitch;
    const int lane = threadIdx.x % 32, warp = blockIdx.x * (nlmeans_threads / 32) + threadIdx.x / 32;
    const int x = warp % strips * useful + lane - radius, top = pixels.in.top + warp / strips * nlmeans_rows;
    if (top >= bottom)
        return;
    const auto *column = pixels.in.at(x, top);
    int totals[nlmeans_rows] = {};
    TW_ESTIMATE sums[nlmeans_rows][channels] = {};
    for (int dy = -args.search_radius; dy <= args.search_radius; dy++)
        for (int offset = dy * pitch - args.search_radius; offset <= dy * pitch + args.search_radius;
             offset++) {
            uint32_t running = 0;
            for (int k = -radius; k < radius; k++)
                running += pixels.cost(args, column + k * pitch, offset);
            TW_UNROLL
            for (int i = 0; i < nlmeans_rows; i++) {
                running += pixels.cost(args, column + (i + radius) * pitch, offset);
                const uint32_t through_own = warp_scan(running);
                const uint32_t distance = __shfl_down_sync(all_lanes, through_own, radius) -
                                          __shfl_up_sync(all_lanes, through_own - running, radius);
                running -= pixels.cost(args, column + (i - radius) * pitch, offset);
                const int weight = tw_nlmeans_weight(&args, weights, distance);
                totals[i] += weight;
                TW_UNROLL
                for (int c = 0; c < channels; c++)
                    sums[i][c] = tw_nlmeans_add<sample>(sums[i][c], weight,
                                                        pixels.value(column + i * pitch + offset, c));
            }
        }
    if (lane < radius || lane >= 32 - radius || x >= out.width)
        return;
    TW_UNROLL
    for (int i = 0; i < nlmeans_rows; i++)
        TW_UNROLL
    for (int c = 0; c < channels; c++)
        if (top + i < bottom)
            row_of<sample>(out, top + i)[x * channels + c] =
                tw_nlmeans_result<sample>(sums[i][c], totals[i], pixels.value(column + i * pitch, c));
}

} // namespace

void tw_cuda_nlmeans(tw_launch *launch) {
    const auto &args = args_of<tw_nlmeans_args>(*launch);
    const int warps = divide_up(launch->out.width, 32 - 2 * args.patch_radius) *
                      divide_up(launch->bottom - launch->top, nlmeans_rows);
    with_format(launch->out, [&](auto type, auto channels) {
        using sample = decltype(type);
        const Pixels<sample, channels> pixels{
            pad_input<PixelPacker<sample, channels>>(*launch, TW_REFLECT, launch->step->halo)};
        if (ready(*launch))
            start(*launch, average_patches<sample, channels>, divide_up(warps, nlmeans_threads / 32),
                  nlmeans_threads, 0, pixels, launch->out, launch->bottom,
                  reinterpret_cast<const int *>(launch->in[1].data), args);
    });
}
