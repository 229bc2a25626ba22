#include "banded.cuh"
#include "halves.cuh"
#include "ops/edges.h"
#include "stencil.cuh"

namespace {

template <typename sample, tw_gradient kind>
struct Gradient : StencilOperator<sample, 1> {
    struct Partial {
        sample row[3];
    };

    template <class At>
    TW_DEVICE_CODE Partial across(At at) const {
        return {{at(-1), at(0), at(1)}};
    }
    TW_DEVICE_CODE sample down(const Partial *rows, bool) const {
        return tw_gradient_sample(kind, rows[0].row, rows[1].row, rows[2].row, 1);
    }
};

// A small integer's bits, read as a half, are that integer times 2^-24: no conversion is needed either way.
template <tw_gradient kind>
struct Gradient<uint8_t, kind> : StencilOperator<uint8_t, 1> {
    struct Partial {
        __half2 centre, sides, slope;
    };

    template <class At>
    TW_DEVICE_CODE Partial across(At at) const {
        const __half2 left = halves_of(at(-1).both), right = halves_of(at(1).both);
        return {halves_of(at(0).both), __hadd2(left, right), __hsub2(right, left)};
    }

    TW_DEVICE_CODE Pair down(const Partial *rows, bool) const {
        const auto smooth = [&](int i) { return __hfma2(rows[i].centre, both(2), rows[i].sides); };
        const __half2 x = __habs2(__hfma2(rows[1].slope, both(2), __hadd2(rows[0].slope, rows[2].slope))),
                      y = __habs2(__hsub2(smooth(2), smooth(0)));
        const __half2 around = __hadd2(__hadd2(rows[0].centre, rows[2].centre), rows[1].sides);
        const __half2 sum = kind == TW_SOBEL_X           ? x
                            : kind == TW_SOBEL_Y         ? y
                            : kind == TW_SOBEL_MAGNITUDE ? __hadd2(x, y)
                                                         : __habs2(__hfma2(rows[1].centre, both(-4), around));
        return tw_lower(Pair{bits_of(sum)}, Pair{0x00FF00FF});
    }
};

constexpr int smoothed_threads = 256, smoothed_rows = 64;

// Both steps reflect at the borders, and a reflected image smooths to the reflection of the smoothed one.
template <tw_gradient kind>
__global__ void __launch_bounds__(smoothed_threads, 4)
    smooth_and_slope(TW_PARAMETER Source source, TW_PARAMETER Sink sink, TW_PARAMETER SmallBands gaussian) {
    alignas(16) __shared__ char tile[gaussian.room_for(smoothed_rows) * gaussian.pitch];
    filter_tile<smoothed_threads>(source, gaussian, tile, sink.tile_column() * second_bytes - 8,
                                  sink.tile_top() - 1, sink.tile_rows + 2, 8, 1);
    slide_tile<uint8_t, 1, second_bytes, smoothed_threads>(Gradient<uint8_t, kind>(), tile + 16,
                                                           gaussian.pitch, 1, sink, shared_memory());
}

template <tw_gradient kind>
void launch_gradient(tw_launch &launch) {
    if (follows_small_gaussian(launch)) {
        Sink sink(launch, second_bytes, smoothed_rows - 2);
        sink.spread(launch, 16, 8);
        if (ready(launch, TW_TAKES_BEFORE | TW_RUNS_AFTER))
            start(launch, smooth_and_slope<kind>, sink.tiles(), smoothed_threads,
                  sink.after_count ? stencil_bytes * sink.tile_rows : 0, Source(launch, TW_REFLECT), sink,
                  bands_before(launch));
        return;
    }
    with_type(launch.out.type, [&](auto type) {
        launch_stencil<decltype(type)>(launch, TW_REFLECT, Gradient<decltype(type), kind>());
    });
}

} // namespace

void tw_cuda_gradient(tw_launch *launch) {
    void (*const by_kind[])(tw_launch &) = {launch_gradient<TW_SOBEL_X>, launch_gradient<TW_SOBEL_Y>,
                                            launch_gradient<TW_SOBEL_MAGNITUDE>,
                                            launch_gradient<TW_LAPLACIAN>};
    by_kind[args_of<tw_gradient_args>(*launch).kind](*launch);
}
