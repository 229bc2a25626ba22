// A thread's outputs lie one above another, so each column of the window slides through its registers and
// every pixel is loaded once for all of them.
#include "ops/denoise.h"
#include "padded.cuh"
#include "pixels.cuh"

namespace {

template <typename sample, int channels>
struct BilateralMaker : ColumnMaker<sample, channels> {
    using Packer = PixelPacker<sample, channels>;
    static constexpr int rows = BilateralMaker::ColumnMaker::rows, distances = 256 * channels;
    Padded<typename Packer::Cell> in;
    const float *space_weights, *color_weights;
    tw_bilateral_args args;

    struct Pixel {
        float values[channels];
        uint32_t bytes; // u8 only
    };

    static TW_DEVICE_CODE float *shared_weights() {
        __shared__ float weights[TW_IS_U8 ? distances : 1];
        return weights;
    }

    TW_DEVICE_CODE void share_weights() const {
        for (int i = threadIdx.x; TW_IS_U8 && i < distances; i += pixel_threads)
            shared_weights()[i] = color_weights[i];
        __syncthreads();
    }

    TW_DEVICE_CODE Pixel load(const typename Packer::Cell *cell) const {
        Pixel pixel{{}, TW_IS_U8 ? uint32_t(*cell) : 0};
        TW_UNROLL
        for (int c = 0; c < channels; c++)
            pixel.values[c] =
                TW_IS_U8 ? Samples<uint8_t, 4>{{pixel.bytes}}.as_float(c) : float(cell[c * in.plane_size]);
        return pixel;
    }

    TW_DEVICE_CODE float weigh(const Pixel &other, const Pixel &centre, float space) const {
        if constexpr (TW_IS_U8)
            return space * shared_weights()[__vsadu4(other.bytes, centre.bytes)];
        float distance = fabsf(other.values[0] - centre.values[0]);
        TW_UNROLL
        for (int c = 1; c < channels; c++)
            distance += fabsf(other.values[c] - centre.values[c]);
        return tw_bilateral_weight<float>(space, distance, args.color_exponent, nullptr);
    }

    struct Sums {
        float total, values[channels];
    };

    TW_DEVICE_CODE void add_column(int x, int y, int dx, const Pixel (&centres)[rows],
                                   Sums (&sums)[rows]) const {
        const int half = args.half_widths[abs(dx)];
        const float *space = space_weights + (dx + args.radius) * (2 * args.radius + 1) + args.radius - half;
        const auto *next = in.at(x + dx, y - half);
        Pixel window[rows];
        TW_UNROLL
        for (int i = 0; i < rows; i++, next += in.pitch)
            window[i] = load(next);
        for (int left = 2 * half;; space += rows)
            TW_UNROLL
        for (int turn = 0; turn < rows; turn++, next += in.pitch) {
            const Pixel entering = load(next);
            TW_UNROLL
            for (int i = 0; i < rows; i++) {
                const Pixel &other = window[(turn + i) % rows];
                const float weight = weigh(other, centres[i], space[turn]);
                sums[i].total += weight;
                TW_UNROLL
                for (int c = 0; c < channels; c++)
                    sums[i].values[c] = fmaf(other.values[c], weight, sums[i].values[c]);
            }
            if (left-- == 0)
                return;
            window[turn] = entering;
        }
    }

    TW_DEVICE_CODE void operator()(int x, int y, int, typename BilateralMaker::Pixels &out) const {
        share_weights();
        Pixel centres[rows];
        Sums sums[rows] = {};
        TW_UNROLL
        for (int i = 0; i < rows; i++)
            centres[i] = load(in.at(x, y + i));
#pragma unroll 1
        for (int dx = -args.radius; dx <= args.radius; dx++)
            add_column(x, y, dx, centres, sums);
        TW_UNROLL
        for (int i = 0; i < rows; i++)
            TW_UNROLL
        for (int c = 0; c < channels; c++)
            out[i][c] = tw_saturate<sample>(sums[i].values[c] * (1 / sums[i].total));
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
