#include "banded.cuh"
#include "separable.cuh"
#include "stencil.cuh"

namespace {

// The area is odd, so a mean is never near a tie, and whole numbers round it as tw_box_mean does.
template <typename sample, int radius>
struct SmallBox : StencilOperator<sample, radius> {
    using Partial = uint32_t;
    static constexpr uint32_t size = 2 * radius + 1, area = size * size;
    bool compares; // the source with its means, as adaptive-threshold does
    tw_exceeds_args comparison;

    template <class At>
    static TW_DEVICE_CODE Partial total(At at) {
        Partial sum = at(-radius);
        TW_UNROLL
        for (int k = 1 - radius; k <= radius; k++)
            sum += at(k);
        return sum;
    }

    template <class At>
    TW_DEVICE_CODE Partial across(At at) const {
        if constexpr (TW_IS_U8)
            return total([&](int k) { return at(k).both; });
        else
            return total(at);
    }

    TW_DEVICE_CODE auto down(const Partial *rows, bool) const {
        const uint32_t sum = total([&](int k) { return rows[radius + k]; });
        if constexpr (TW_IS_U8) {
            const auto in_top_byte = [](uint32_t half) { return (half + area / 2) * ((1 << 24) / area + 1); };
            return HighPair{__byte_perm(in_top_byte(sum & 0xFFFF), in_top_byte(sum >> 16), 0x7030)};
        } else {
            return sample((sum + area / 2) / area);
        }
    }

    template <class Strip>
    TW_DEVICE_CODE void finish(Strip &means, const char *centre) const {
        if (!compares)
            return;
        const Strip source = *reinterpret_cast<const Strip *>(centre);
        TW_UNROLL
        for (int i = 0; i < Strip::word_count; i++)
            means.words[i] = apply_to_word<exceeds_step, sample>(comparison, source.words[i], means.words[i]);
    }
};

// As in WideBox, each column's mean is rounded to a float before the sum across.
// Conversions bound it. In gray, the samples of a wider strip share their columns' means.
template <int strip_bytes>
struct SmallFloatBox : StencilOperator<float, 1, strip_bytes> {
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
struct WideBox {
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

template <typename sample, int radius>
void launch_small(tw_launch &launch, const tw_box_args &args) {
    if constexpr (TW_IS_FLOAT) {
        static_assert(radius == 1);
        if (launch.out.channels == 1)
            launch_stencil<float, 1>(launch, args.border, SmallFloatBox<16>{{}, args.scale});
        else
            launch_stencil<float>(launch, args.border, SmallFloatBox<4>{{}, args.scale});
    } else {
        const tw_exceeds_args comparison{launch.after[0].args[0]};
        const bool compares = take_step_with_source(launch, TW_KERNEL_exceeds, true);
        launch_stencil<sample>(launch, args.border, SmallBox<sample, radius>{{}, compares, comparison});
    }
}

} // namespace

void tw_cuda_box(tw_launch *launch) {
    const auto &args = args_of<tw_box_args>(*launch);
    with_type(launch->out.type, [&](auto type) {
        using sample = decltype(type);
        if (args.radius == 1)
            return launch_small<sample, 1>(*launch, args);
        // For u8 the tensor cores are quicker from here on.
        if constexpr (std::is_same_v<sample, uint16_t>)
            if (args.radius == 2)
                return launch_small<sample, 2>(*launch, args);
        if (!launch_banded_box(*launch))
            launch_folds<sample>(*launch, args.border, args.radius, args.radius, WideBox<sample>{args.scale});
    });
}
