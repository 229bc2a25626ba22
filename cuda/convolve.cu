#include "ops/edges.h"
#include "padded.cuh"
#include "pixels.cuh"
#include "stencil.cuh"

namespace {

template <typename sample, int radius>
struct SmallConvolution : StencilOperator<sample, radius> {
    static constexpr int size = 2 * radius + 1, halves = TW_IS_U8 ? 2 : 1;
    static constexpr int resident_blocks = TW_IS_U8 && radius == 2 ? 4 : 0;
    struct Partial {
        float row[halves][size];
    };
    float weights[size * size];

    template <class At>
    TW_DEVICE_CODE Partial across(At at) const {
        Partial partial;
        TW_UNROLL
        for (int k = 0; k < size; k++) {
            if constexpr (TW_IS_U8) {
                TW_UNROLL
                for (int half = 0; half < 2; half++)
                    partial.row[half][k] = at.as_float(k - radius, half);
            } else {
                partial.row[0][k] = to_float(at(k - radius));
            }
        }
        return partial;
    }

    TW_DEVICE_CODE auto down(const Partial *rows, bool) const {
        float sums[halves] = {};
        TW_UNROLL
        for (int i = 0; i < size * size; i++)
            TW_UNROLL
        for (int half = 0; half < halves; half++)
            sums[half] = fmaf(rows[i / size].row[half][i % size], weights[i], sums[half]);
        if constexpr (TW_IS_U8)
            return float2{sums[0], sums[1]};
        else
            return tw_saturate<sample>(sums[0]);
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
void launch_small(tw_launch &launch, const tw_convolve_args &args) {
    SmallConvolution<sample, radius> op;
    std::copy_n(args.small_kernel, op.size * op.size, op.weights);
    launch_stencil<sample>(launch, TW_REFLECT, op);
}

} // namespace

void tw_cuda_convolve(tw_launch *launch) {
    const auto &args = args_of<tw_convolve_args>(*launch);
    with_format(launch->out, [&](auto type, auto channels) {
        using sample = decltype(type);
        if (args.radius == 1)
            return launch_small<sample, 1>(*launch, args);
        if (args.radius == 2)
            return launch_small<sample, 2>(*launch, args);
        const auto in = pad_input<PlanePacker<sample, channels>>(*launch, TW_REFLECT, args.radius);
        launch_spans(
            *launch,
            ConvolutionMaker<sample, channels>{
                {}, in, reinterpret_cast<const float *>(launch->in[1].data), args.radius, launch->out.width});
    });
}
