#include "banded.cuh"
#include "separable.cuh"
#include "stencil.cuh"

namespace {

// The sums' order is fixed as down first, so the whole window is kept.
template <typename sample, int radius>
struct SmallGaussian : StencilOperator<sample, radius> {
    using Partial = Lanes<float, 2 * radius + 1>;
    float weights[radius + 1];

    explicit SmallGaussian(const tw_gaussian_args &args) { std::copy_n(args.real, radius + 1, weights); }

    template <class At>
    TW_DEVICE_CODE float weigh(At at) const {
        float sum = at(0) * weights[0];
        TW_UNROLL
        for (int k = 1; k <= radius; k++)
            sum = tw_gaussian_tap(sum, weights[k], at(-k), at(k));
        return sum;
    }

    template <class At>
    TW_DEVICE_CODE Partial across(At at) const {
        Partial row;
        TW_UNROLL
        for (int k = -radius; k <= radius; k++)
            row.lanes[radius + k] = to_float(at(k));
        return row;
    }

    TW_DEVICE_CODE sample down(const Partial *rows, bool) const {
        return tw_saturate<sample>(weigh(
            [&](int dx) { return weigh([&](int dy) { return rows[radius + dy].lanes[radius + dx]; }); }));
    }
};

// For u8 the weights are whole numbers, and every sum stays exact in a float.
template <typename sample>
struct RealGaussian {
    using Word = sample;
    using Column = float;
    using Lane = float;
    static constexpr int rows_per_cell = 1;
    static constexpr bool folds = false;
    float weights[TW_MAX_RADIUS + 1];

    explicit RealGaussian(const tw_gaussian_args &args) {
        for (int k = 0; k <= TW_MAX_RADIUS; k++)
            weights[k] = TW_IS_U8 ? args.fixed[k] : args.real[k];
    }

    TW_DEVICE_CODE float unpack(Word word) const { return to_float(word); }
    TW_DEVICE_CODE uint32_t cell(const float *columns, int) const { return __float_as_uint(*columns); }
    TW_DEVICE_CODE float lane(uint32_t cell) const { return __uint_as_float(cell); }
    TW_DEVICE_CODE sample finish(float sum, int) const {
        return TW_IS_U8 ? tw_gaussian_fixed_result(uint32_t(sum)) : tw_saturate<sample>(sum);
    }

    // Two windows slide outward through registers, each taking one new value a tap.
    template <int run, class At, class Runs>
    TW_DEVICE_CODE void line(int radius, At at, Runs, float (&out)[run]) const {
        float before[run], after[run];
        TW_UNROLL
        for (int i = 0; i < run; i++) {
            before[i] = after[i] = at(radius + i);
            out[i] = before[i] * weights[0];
        }
        float next_before = at(radius - 1), next_after = at(radius + run);
        for (int base = 0;; base += run)
            TW_UNROLL
        for (int turn = 1; turn <= run; turn++) {
            const int k = base + turn, ahead = min(k + 1, radius);
            before[run - turn] = next_before;
            after[turn - 1] = next_after;
            next_before = at(radius - ahead);
            next_after = at(radius + run - 1 + ahead);
            TW_UNROLL
            for (int i = 0; i < run; i++)
                out[i] = tw_gaussian_tap(out[i], weights[k], before[(i + run - turn) % run],
                                         after[(i + turn) % run]);
            if (k == radius)
                return;
        }
    }
};

} // namespace

void tw_cuda_gaussian(tw_launch *launch) {
    const auto &args = args_of<tw_gaussian_args>(*launch);
    if (launch_banded_gaussian(*launch))
        return;
    with_type(launch->out.type, [&](auto type) {
        using sample = decltype(type);
        if constexpr (!TW_IS_U8) {
            if (args.radius == 1)
                return launch_stencil<sample>(*launch, TW_REFLECT, SmallGaussian<sample, 1>(args));
            if (args.radius == 2)
                return launch_stencil<sample>(*launch, TW_REFLECT, SmallGaussian<sample, 2>(args));
        }
        launch_separable<sample, 8, 15>(*launch, TW_REFLECT, args.radius, args.radius,
                                        RealGaussian<sample>(args));
    });
}
