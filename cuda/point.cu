// The loops around every point kernel.
#include "pixels.cuh"

namespace {

constexpr int sample_bytes = 256;

// A thread maps a chunk in each of `rows` rows.
template <class Step, typename sample, int rows, bool has_after>
__global__ void __launch_bounds__(pixel_threads)
    map_samples(TW_PARAMETER Sink sink, const tw_plane in, TW_PARAMETER tw_after step) {
    const int x = sink.tile_column() * sample_bytes + threadIdx.x % 16 * 16,
              top = sink.tile_top() + threadIdx.x / 16;
    await_predecessor();
    if (x >= row_bytes_of(in))
        return;
    uint4 a[rows], b[rows];
    TW_UNROLL
    for (int i = 0; i < rows; i++) {
        const int y = min(top + 16 * i, sink.bottom - 1);
        a[i] = *reinterpret_cast<const uint4 *>(row_of(in, y) + x);
        b[i] = Step::reads_two ? *reinterpret_cast<const uint4 *>(row_of(step.other, y) + x) : a[i];
    }
    TW_UNROLL
    for (int i = 0, y = top; i < rows; i++, y += 16) {
        uint4 result = apply_to_chunk<Step, sample>(step, a[i], b[i]);
        result = step.keeps_alpha ? with_alpha_of<sample>(result, a[i]) : result;
        if (has_after && y < sink.bottom)
            store_chunk<sample>(sink, result, x, y);
        else if (y < sink.bottom)
            *reinterpret_cast<uint4 *>(row_of(sink.out, y) + x) = result;
    }
}

template <class Step>
void launch_samples(tw_launch &launch) {
    // The call to the later steps would cost a lone step half its resident threads.
    const bool is_lone = launch.after_count == 0;
    const Sink sink(launch, sample_bytes, 16 * (is_lone ? 2 : 4));
    const tw_after step = tw_after_of(launch.step, launch.in[1], launch.out.channels);
    if (ready(launch, TW_RUNS_AFTER))
        with_type(launch.out.type, [&](auto type) {
            using sample = decltype(type);
            start(launch, is_lone ? map_samples<Step, sample, 2, false> : map_samples<Step, sample, 4, true>,
                  sink.tiles(), pixel_threads, 0, sink, launch.in[0], step);
        });
}

#define TW_PIXEL_STEP(name, output, output_channels, masked)                                                 \
    struct name##_step {                                                                                     \
        using Args = tw_##name##_args;                                                                       \
        template <typename sample>                                                                           \
        using Output = output;                                                                               \
        static constexpr int channels_out = (output_channels);                                               \
        static constexpr bool reads_mask = (masked);                                                         \
        template <typename sample>                                                                           \
        static TW_DEVICE_CODE void apply(const Args &args, int channels, const sample *in, uint8_t mask,     \
                                         output out[]) {                                                     \
            tw_##name##_pixel(&args, channels, in, mask, out);                                               \
        }                                                                                                    \
    };
TW_PIXEL_KERNELS(TW_PIXEL_STEP)

template <class Step, typename input, int channels, int pixels = 16 / sizeof(input),
          int channels_out = Step::channels_out ? Step::channels_out : channels>
struct PixelMaker : SpanMaker<typename Step::template Output<input>, pixels * channels_out, 16 * channels> {
    tw_plane in, mask;
    typename Step::Args args;

    TW_DEVICE_CODE auto operator()(int span, int y) const {
        const auto loaded = load_samples<input, pixels * channels>(in, span * 16 * channels, y);
        typename PixelMaker::Result result;
        if constexpr (std::is_same_v<Step, gray_step> && sizeof(input) == 1 && channels > 1) {
            TW_UNROLL
            for (int i = 0; i < 4; i++)
                result.words[i] = gray_word<channels>(loaded.words + i * channels, args.blue_first);
        } else if constexpr (std::is_same_v<Step, color_matrix_step>) {
            static_assert(!Step::reads_mask);
            // As floats, which chunks give and take more cheaply than the step would.
            float in[pixels * channels], out[pixels * channels];
            TW_UNROLL
            for (int i = 0; i < pixels * channels; i++)
                in[i] = loaded.as_float(i);
            TW_UNROLL
            for (int i = 0; i < pixels; i++)
                Step::apply(args, channels, in + i * channels, 0, out + i * channels);
            result = result.saturated(out);
        } else {
            Samples<uint8_t, pixels> masks{};
            if constexpr (Step::reads_mask)
                masks = load_samples<uint8_t, pixels>(mask, span * pixels, y);
            typename PixelMaker::sample out[pixels * channels_out];
            TW_UNROLL
            for (int i = 0; i < pixels; i++) {
                input pixel[channels];
                TW_UNROLL
                for (int c = 0; c < channels; c++)
                    pixel[c] = loaded[i * channels + c];
                Step::apply(args, channels, pixel, masks[i], out + i * channels_out);
            }
            result = result.of(out);
        }
        return result;
    }
};

template <class Step>
void launch_pixels(tw_launch &launch) {
    with_format(launch.in[0], [&](auto type, auto channels) {
        launch_spans(launch, PixelMaker<Step, decltype(type), channels>{
                                 {}, launch.in[0], launch.in[1], args_of<typename Step::Args>(launch)});
    });
}

} // namespace

#define TW_SAMPLE_LAUNCHER(name, ...)                                                                        \
    void tw_cuda_##name(tw_launch *launch) {                                                                 \
        launch_samples<name##_step>(*launch);                                                                \
    }
TW_SAMPLE_KERNELS(TW_SAMPLE_LAUNCHER)
TW_SAMPLE_LAUNCHER(lookup, 1)

#define TW_PIXEL_LAUNCHER(name, ...)                                                                         \
    void tw_cuda_##name(tw_launch *launch) {                                                                 \
        launch_pixels<name##_step>(*launch);                                                                 \
    }
TW_PIXEL_KERNELS(TW_PIXEL_LAUNCHER)
