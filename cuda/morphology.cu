// Every kernel here takes maxima. An erosion complements its samples on the way in and out, or negates
// floats.
#include "open_close.cuh"
#include "ops/morphology.h"
#include "padded.cuh"
#include "pixels.cuh"
#include "separable.cuh"
#include "stencil.cuh"

namespace {

template <typename sample>
uint32_t flip_for(bool dilates) {
    return dilates ? 0 : TW_IS_FLOAT ? 0x80000000 : 0xFFFFFFFF;
}

template <typename sample>
TW_DEVICE_CODE sample flipped(sample x, uint32_t flip) {
    if constexpr (TW_IS_FLOAT)
        return __uint_as_float(__float_as_uint(x) ^ flip);
    else
        return sample(x ^ flip);
}

template <typename Lane>
TW_DEVICE_CODE Lane larger(Lane a, Lane b) {
    return tw_extreme(true, a, b);
}

// Rows next to the centre are `inner` pixels wide to each side, and those beyond them `outer`.
template <typename sample, int radius, int inner, int outer>
struct SmallShape : StencilOperator<sample, radius> {
    using Lane = Compared<sample>;
    using Partial = Lanes<Lane, radius + 1>; // by half width
    uint32_t mask;

    TW_DEVICE_CODE uint32_t flip() const { return mask; }

    TW_DEVICE_CODE Lane turned(Lane lane) const {
        if constexpr (TW_IS_U8)
            return lane;
        else
            return flipped(lane, mask);
    }

    template <class At>
    TW_DEVICE_CODE Partial across(At at) const {
        Partial spans{{turned(compared(at, 0))}};
        TW_UNROLL
        for (int k = 1; k <= radius; k++)
            spans.lanes[k] =
                larger(spans.lanes[k - 1], larger(turned(compared(at, -k)), turned(compared(at, k))));
        return spans;
    }

    // In a square, two outputs share all rows but one.
    TW_DEVICE_CODE Lane down(const Partial *rows, bool odd) const {
        const auto row = [&](int i) {
            return rows[i].lanes[i == radius ? radius : abs(i - radius) == 1 ? inner : outer];
        };
        Lane shared = row(odd ? 0 : 1);
        TW_UNROLL
        for (int i = 1; i < 2 * radius; i++)
            shared = larger(shared, row(odd ? i : i + 1));
        return turned(larger(shared, row(odd ? 2 * radius : 0)));
    }
};

// Integers go two to a register: side by side going down, and one above the other going across.
template <typename sample>
struct WideRectangle {
    using Word = uint32_t;
    using Lane = std::conditional_t<TW_IS_FLOAT, float, Pair>;
    using Column = Lanes<Lane, TW_IS_U8 ? 2 : 1>;
    static constexpr int rows_per_cell = TW_IS_FLOAT ? 1 : 2;
    uint32_t flip;

    static TW_DEVICE_CODE Lane fold(Lane a, Lane b) { return larger(a, b); }

    static TW_DEVICE_CODE Column fold(Column a, Column b) {
        TW_UNROLL
        for (int i = 0; i < (TW_IS_U8 ? 2 : 1); i++)
            a.lanes[i] = larger(a.lanes[i], b.lanes[i]);
        return a;
    }

    // A u8 sample is compared in the high byte of its half, where the byte below it cannot change the order.
    TW_DEVICE_CODE Column unpack(Word word) const {
        if constexpr (TW_IS_U8)
            return {{{(word ^ flip) << 8}, {word ^ flip}}};
        else
            return {{lane(word ^ flip)}};
    }

    TW_DEVICE_CODE uint32_t cell(const Column *columns, int s) const {
        if constexpr (TW_IS_FLOAT)
            return __float_as_uint(columns->lanes[0]);
        else if constexpr (TW_IS_U8)
            return __byte_perm(columns[0].lanes[s % 2].both, columns[1].lanes[s % 2].both,
                               s < 2 ? 0x5511 : 0x7733);
        else
            return __byte_perm(columns[0].lanes[0].both, columns[1].lanes[0].both, s ? 0x7632 : 0x5410);
    }

    TW_DEVICE_CODE Lane lane(uint32_t cell) const {
        if constexpr (TW_IS_FLOAT)
            return __uint_as_float(cell);
        else
            return {cell};
    }

    TW_DEVICE_CODE sample finish(Lane result, int row) const {
        if constexpr (TW_IS_FLOAT)
            return flipped(result, flip);
        else
            return sample((result.both ^ flip) >> 16 * row);
    }
};

// Column by column of the shape, each a window down the rows.
template <typename sample, int channels>
struct ShapeMaker : ColumnMaker<sample, channels> {
    Padded<sample> in;
    int radius;
    uint32_t flip;
    uint8_t half_heights[TW_MAX_SHAPE_RADIUS + 1];

    TW_DEVICE_CODE void operator()(int x, int y, int, typename ShapeMaker::Pixels &out) const {
        constexpr int rows = ShapeMaker::rows;
        using Column = Lanes<sample, channels>;
        const auto fold = [](Column a, Column b) {
            TW_UNROLL
            for (int c = 0; c < channels; c++)
                a.lanes[c] = larger(a.lanes[c], b.lanes[c]);
            return a;
        };
        Column best[rows] = {};
        for (int dx = 0; dx <= radius; dx++) {
            const int half = half_heights[dx];
            const auto at = [&](int i) {
                Column both;
                TW_UNROLL
                for (int c = 0; c < channels; c++) {
                    const sample *centre = in.at(x, y - half + i, c);
                    both.lanes[c] = larger(flipped(centre[-dx], flip), flipped(centre[dx], flip));
                }
                return both;
            };
            Column windows[rows];
            fold_windows(2 * half + 1, fold, at, NoCoarse(), windows);
            TW_UNROLL
            for (int i = 0; i < rows; i++)
                best[i] = dx ? fold(best[i], windows[i]) : windows[i];
        }
        TW_UNROLL
        for (int i = 0; i < rows; i++)
            TW_UNROLL
        for (int c = 0; c < channels; c++)
            out[i][c] = flipped(best[i].lanes[c], flip);
    }
};

template <typename sample, int radius, int inner, int outer>
void launch_small(tw_launch &launch, bool dilates) {
    launch_stencil<sample>(launch, TW_REPLICATE,
                           SmallShape<sample, radius, inner, outer>{{}, flip_for<sample>(dilates)});
}

template <typename sample, int channels>
void launch_shape(tw_launch &launch, const tw_shape_args &args) {
    ShapeMaker<sample, channels> maker{
        {},
        pad_input<PlanePacker<sample, channels>>(launch, TW_REPLICATE, args.radius),
        args.radius,
        flip_for<sample>(args.dilates),
        {}};
    for (int dy = 0; dy <= args.radius; dy++)
        std::fill_n(maker.half_heights, args.half_widths[dy] + 1, uint8_t(dy));
    launch_columns(launch, maker);
}

} // namespace

void tw_cuda_rectangle(tw_launch *launch) {
    const auto &args = args_of<tw_rectangle_args>(*launch);
    if (launch_small_open_or_close(*launch))
        return;
    with_type(launch->out.type, [&](auto type) {
        using sample = decltype(type);
        if (args.radius_x == 1 && args.radius_y == 1)
            launch_small<sample, 1, 1, 1>(*launch, args.dilates);
        else if (args.radius_x == 2 && args.radius_y == 2)
            launch_small<sample, 2, 2, 2>(*launch, args.dilates);
        else
            launch_folds<sample>(*launch, TW_REPLICATE, args.radius_x, args.radius_y,
                                 WideRectangle<sample>{flip_for<sample>(args.dilates)});
    });
}

void tw_cuda_shape(tw_launch *launch) {
    const auto &args = args_of<tw_shape_args>(*launch);
    with_format(launch->out, [&](auto type, auto channels) {
        using sample = decltype(type);
        if (args.radius == 1)
            launch_small<sample, 1, 0, 0>(*launch, args.dilates);
        else if (args.radius == 2 && args.half_widths[1] == 2)
            launch_small<sample, 2, 2, 0>(*launch, args.dilates);
        else
            launch_shape<sample, channels>(*launch, args);
    });
}
