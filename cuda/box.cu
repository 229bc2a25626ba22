#include "banded.cuh"
#include "separable.cuh"
#include "stencil.cuh"

namespace {

template <int radius>
struct SmallBox : StencilOperator<uint16_t, radius> {
    using Partial = uint32_t;
    static constexpr int size = 2 * radius + 1, area = size * size;

    template <class At>
    TW_DEVICE_CODE Partial across(At at) const {
        Partial sum = at(-radius);
        TW_UNROLL
        for (int k = 1 - radius; k <= radius; k++)
            sum += at(k);
        return sum;
    }

    TW_DEVICE_CODE uint16_t down(const Partial *rows, bool) const {
        return uint16_t((across([&](int k) { return rows[radius + k]; }) + area / 2) / area);
    }
};

// As in WideBox, each column's mean is rounded to a float before the sum across.
struct SmallFloatBox : StencilOperator<float, 1> {
    using Partial = Lanes<double, 3>;
    double scale;

    template <class At>
    TW_DEVICE_CODE Partial across(At at) const {
        return {{at(-1), at(0), at(1)}};
    }

    TW_DEVICE_CODE float down(const Partial *rows, bool) const {
        const auto column = [&](int k) -> double {
            return tw_box_mean<float>(rows[0].lanes[k] + rows[1].lanes[k] + rows[2].lanes[k], scale);
        };
        return tw_box_mean<float>(column(0) + column(1) + column(2), scale);
    }
};

// A u8 column's sum fits 16 bits, so two share a register and a cell; the sums across need all 32.
template <typename sample>
struct WideBox : FoldingOperator<WideBox<sample>> {
    using Word = uint32_t;
    using Column = Lanes<TW_SUM, TW_IS_FLOAT ? 1 : 2>;
    using Lane = Lanes<TW_SUM, TW_IS_U8 ? 2 : 1>;
    static constexpr int rows_per_cell = TW_IS_U8 ? 2 : 1;
    double scale;

    template <int count>
    static TW_DEVICE_CODE Lanes<TW_SUM, count> fold(Lanes<TW_SUM, count> a, Lanes<TW_SUM, count> b) {
        TW_UNROLL
        for (int i = 0; i < count; i++)
            a.lanes[i] += b.lanes[i];
        return a;
    }

    TW_DEVICE_CODE Column unpack(Word word) const {
        if constexpr (TW_IS_FLOAT)
            return {{__uint_as_float(word)}};
        else
            return {{__byte_perm(word, 0, TW_IS_U8 ? 0x4240 : 0x4410),
                     __byte_perm(word, 0, TW_IS_U8 ? 0x4341 : 0x4432)}};
    }

    TW_DEVICE_CODE uint32_t cell(const Column *columns, int s) const {
        if constexpr (TW_IS_FLOAT)
            return __float_as_uint(tw_box_mean<sample>(columns->lanes[0], scale));
        else if constexpr (TW_IS_U8)
            return __byte_perm(columns[0].lanes[s % 2], columns[1].lanes[s % 2], s < 2 ? 0x5410 : 0x7632);
        else
            return columns->lanes[s];
    }

    TW_DEVICE_CODE Lane lane(uint32_t cell) const {
        if constexpr (TW_IS_FLOAT)
            return {{__uint_as_float(cell)}};
        else if constexpr (TW_IS_U8)
            return {{cell & 0xFFFF, cell >> 16}};
        else
            return {{cell}};
    }

    TW_DEVICE_CODE sample finish(Lane sums, int row) const {
        return tw_box_mean<sample>(sums.lanes[row], scale);
    }
};

} // namespace

void tw_cuda_box(tw_launch *launch) {
    const auto &args = args_of<tw_box_args>(*launch);
    if (launch_banded_box(*launch))
        return;
    if (launch->out.type == TW_U16 && args.radius == 1)
        return launch_stencil<uint16_t>(*launch, args.border, SmallBox<1>());
    if (launch->out.type == TW_U16 && args.radius == 2)
        return launch_stencil<uint16_t>(*launch, args.border, SmallBox<2>());
    if (launch->out.type == TW_F32 && args.radius == 1)
        return launch_stencil<float>(*launch, args.border, SmallFloatBox{{}, args.scale});
    with_type(launch->out.type, [&](auto type) {
        using sample = decltype(type);
        launch_folds<sample>(*launch, args.border, args.radius, args.radius, WideBox<sample>{{}, args.scale});
    });
}
