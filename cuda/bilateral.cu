#include "ops/denoise.h"
#include "padded.cuh"
#include "pixels.cuh"

namespace {

template <typename sample, int channels>
struct BilateralMaker : ColumnMaker<sample, channels> {
    using Packer = PixelPacker<sample, channels>;
    using Cell = typename Packer::Cell;
    Padded<Cell> in;
    const float *space_weights, *color_weights;
    tw_bilateral_args args;

    // Loads a pixel as floats, and returns its weight.
    TW_DEVICE_CODE float weigh(const Cell *other, const Cell *centre, float space, float *values) const {
        if constexpr (TW_IS_U8) {
            const uint32_t word = *other;
            TW_UNROLL
            for (int c = 0; c < channels; c++)
                values[c] = __uint_as_float(__byte_perm(word, 0x4B000000, 0x7440 + c)) - 8388608.0F;
            return space * color_weights[__vsadu4(word, *centre)];
        } else {
            float distance = 0;
            TW_UNROLL
            for (int c = 0; c < channels; c++) {
                values[c] = other[c * in.plane_size];
                distance = c ? distance + fabsf(values[c] - centre[c]) : fabsf(values[c] - centre[c]);
            }
            return tw_bilateral_weight<sample>(space, distance, args.color_exponent, color_weights);
        }
    }

    TW_DEVICE_CODE void operator()(int x, int y, int, typename BilateralMaker::Pixels &out) const {
        constexpr int rows = BilateralMaker::rows;
        const int radius = args.radius;
        Cell centres[rows][Packer::planes];
        TW_UNROLL
        for (int i = 0; i < rows; i++)
            TW_UNROLL
        for (int plane = 0; plane < Packer::planes; plane++)
            centres[i][plane] = *in.at(x, y + i, plane);
        float totals[rows] = {}, sums[rows][channels] = {};
        for (int dy = -radius; dy <= radius; dy++) {
            const int half = args.half_widths[abs(dy)];
#pragma unroll 1
            for (int dx = -half; dx <= half; dx++) {
                const float space = space_weights[(dy + radius) * (2 * radius + 1) + dx + radius];
                const Cell *other = in.at(x + dx, y + dy);
                TW_UNROLL
                for (int i = 0; i < rows; i++) {
                    float values[channels];
                    const float weight = weigh(other + i * in.pitch, centres[i], space, values);
                    totals[i] += weight;
                    TW_UNROLL
                    for (int c = 0; c < channels; c++)
                        sums[i][c] = fmaf(values[c], weight, sums[i][c]);
                }
            }
        }
        TW_UNROLL
        for (int i = 0; i < rows; i++)
            TW_UNROLL
        for (int c = 0; c < channels; c++)
            out[i][c] = tw_saturate<sample>(sums[i][c] * (1 / totals[i]));
    }
};

} // namespace

void tw_cuda_bilateral(tw_launch *launch) {
    const auto &args = args_of<tw_bilateral_args>(*launch);
    const auto weights = [&](int input) { return reinterpret_cast<const float *>(launch->in[input].data); };
    with_format(launch->out, [&](auto type, auto channels) {
        using Maker = BilateralMaker<decltype(type), channels>;
        launch_columns(*launch, Maker{{},
                                      pad_input<typename Maker::Packer>(*launch, TW_REFLECT, args.radius),
                                      weights(1),
                                      weights(2),
                                      args});
    });
}
