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

template <tw_gradient kind>
void launch_gradient(tw_launch &launch) {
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
