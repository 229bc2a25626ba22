#include "ops/edges.h"
#include "padded.cuh"
#include "pixels.cuh"
#include "stencil.cuh"
#include "subnormal.cuh"

namespace {

// Each row of pixels is added at once to every window that holds it, so only sums stay in registers.
template <typename sample, int radius>
struct SmallConvolution : StencilOperator<sample, radius> {
    static constexpr int size = 2 * radius + 1, halves = TW_IS_U8 ? 2 : 1;
    static constexpr int resident_blocks = TW_IS_U8 && radius == 2 ? 8 : 0;
    static constexpr bool carries = true;
    struct Partial {
        float sums[size][halves]; // by the row of weights that they have reached
    };
    float weights[size][size]; // lifted

    template <class At>
    static TW_DEVICE_CODE float tap(At at, int k, int half) {
        if constexpr (TW_IS_U8)
            return subnormal(at.one(k, half));
        else
            return subnormal(at(k));
    }

    template <class At>
    TW_DEVICE_CODE Partial across(At at, const Partial &above) const {
        Partial partial;
        TW_UNROLL
        for (int i = 0; i < size * halves; i++) {
            const int row = i / halves, half = i % halves;
            float sum = row ? above.sums[row - 1][half] : 0;
            TW_UNROLL
            for (int k = 0; k < size; k++)
                sum = fmaf(tap(at, k - radius, half), weights[row][k], sum);
            partial.sums[row][half] = sum;
        }
        return partial;
    }

    TW_DEVICE_CODE auto down(const Partial *rows, bool) const {
        const float *sums = rows[size - 1].sums[size - 1];
        if constexpr (TW_IS_U8)
            return float2{sums[0] * sum_lift<sample>, sums[1] * sum_lift<sample>};
        else
            return tw_saturate<sample>(sums[0] * sum_lift<sample>);
    }
};

// A thread makes a run of pixels, whose window slides through registers a run of taps at a time.
template <typename sample, int channels,
          int run = (TW_IS_U8                      ? 16
                     : TW_IS_FLOAT && channels > 1 ? 4
                                                   : 8)>
struct ConvolutionMaker : SpanMaker<sample, run * channels, 48> {
    Padded<sample> in;
    const float *weights;
    int radius, width;

    TW_DEVICE_CODE void convolve_plane(const sample *corner, float (&sums)[run]) const {
        using Four = Samples<sample, 4>;
        const int size = 2 * radius + 1;
        for (int dy = 0; dy < size; dy++) {
            const Four *row = reinterpret_cast<const Four *>(corner + dy * in.pitch);
            float window[2 * run];
            const auto load = [&](int place) {
                const Four four = *row++;
                TW_UNROLL
                for (int i = 0; i < 4; i++)
                    window[place + i] = four.as_float(i);
            };
            TW_UNROLL
            for (int i = 0; i < run; i += 4)
                load(i);
            const float *taps = weights + dy * size;
#pragma unroll 1
            for (int left = size; left > 0; left -= run, taps += run) {
                TW_UNROLL
                for (int i = 0; i < run; i += 4)
                    load(run + i);
                TW_UNROLL
                for (int k = 0; k < run; k++) {
                    // The size is odd, so the row can end only before an odd tap.
                    if (k % 2 && k == left)
                        break;
                    TW_UNROLL
                    for (int i = 0; i < run; i++)
                        sums[i] = fmaf(window[i + k], taps[k], sums[i]);
                }
                TW_UNROLL
                for (int i = 0; i < run; i++)
                    window[i] = window[run + i];
            }
        }
    }

    TW_DEVICE_CODE auto operator()(int span, int y) const {
        // One copy of the loop serves the channels, whose results rotate through `planes`.
        Samples<sample, run> planes[channels] = {};
#pragma unroll 1
        for (int c = 0; c < channels; c++) {
            float sums[run] = {};
            if (span * run < width)
                convolve_plane(in.at(span * run - radius, y - radius, c), sums);
            sample results[run];
            TW_UNROLL
            for (int i = 0; i < run; i++)
                results[i] = tw_saturate<sample>(sums[i]);
            TW_UNROLL
            for (int k = 0; k + 1 < channels; k++)
                planes[k] = planes[k + 1];
            planes[channels - 1] = planes[0].of(results);
        }
        sample out[run * channels];
        TW_UNROLL
        for (int i = 0; i < run * channels; i++)
            out[i] = planes[i % channels][i / channels];
        return ConvolutionMaker::Result::of(out);
    }
};

template <typename sample, int radius>
bool try_small(tw_launch &launch, const tw_convolve_args &args) {
    constexpr int size = 2 * radius + 1;
    if (args.radius != radius ||
        !(TW_IS_FLOAT || std::all_of(args.small_kernel, args.small_kernel + size * size, can_lift)))
        return false;
    SmallConvolution<sample, radius> op;
    for (int i = 0; i < size * size; i++)
        op.weights[i / size][i % size] = args.small_kernel[i] * weight_lift<sample>;
    launch_stencil<sample>(launch, TW_REFLECT, op);
    return true;
}

} // namespace

void tw_cuda_convolve(tw_launch *launch) {
    const auto &args = args_of<tw_convolve_args>(*launch);
    with_format(launch->out, [&](auto type, auto channels) {
        using sample = decltype(type);
        if (try_small<sample, 1>(*launch, args) || try_small<sample, 2>(*launch, args))
            return;
        const auto in = pad_input<PlanePacker<sample, channels>>(*launch, TW_REFLECT, args.radius);
        launch_spans(
            *launch,
            ConvolutionMaker<sample, channels>{
                {}, in, reinterpret_cast<const float *>(launch->in[1].data), args.radius, launch->out.width});
    });
}
