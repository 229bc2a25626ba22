// Point work that changes the type or the layout, or reads more than two images.
#include "block.cuh"
#include "pixels.cuh"

namespace {

template <typename input, typename output, int count = 16 / std::min(sizeof(input), sizeof(output))>
struct ConvertMaker : SpanMaker<output, count, count * sizeof(input)> {
    tw_plane in;
    tw_convert_args args;

    TW_DEVICE_CODE auto operator()(int span, int y) const {
        const auto loaded = load_samples<input, count>(in, span * count * int(sizeof(input)), y);
        float values[count];
        TW_UNROLL
        for (int i = 0; i < count; i++)
            values[i] = tw_convert_value(args, loaded.as_float(i));
        return ConvertMaker::Result::saturated(values);
    }
};

template <typename input, int channels, int count = 16 / sizeof(input)>
struct TensorMaker : SpanMaker<float, count, 16 * channels> {
    tw_plane in;
    tw_tensor_args args;

    TW_DEVICE_CODE auto operator()(int span, int y) const {
        const int plane = (y >= in.height) + (y >= 2 * in.height) + (y >= 3 * in.height);
        const auto loaded =
            load_samples<input, count * channels>(in, span * 16 * channels, y - plane * in.height);
        const tw_channel_args source{args.source_channel[plane]};
        float out[count];
        TW_UNROLL
        for (int i = 0; i < count; i++) {
            input pixel[channels], chosen;
            TW_UNROLL
            for (int c = 0; c < channels; c++)
                pixel[c] = loaded[i * channels + c];
            tw_channel_pixel(&source, channels, pixel, 0, &chosen);
            out[i] = tw_convert_value(args.planes[plane], to_float(chosen));
        }
        return TensorMaker::Result::of(out);
    }
};

template <typename sample, int channels, int count = 16 / sizeof(sample) * (channels == 3 ? 3 : 1)>
struct FlatFieldMaker : SpanMaker<sample, count, 48> {
    tw_plane in, dark, flat;
    const float *means;

    TW_DEVICE_CODE auto operator()(int span, int y) const {
        const int x = span * count * int(sizeof(sample));
        const auto own = load_samples<sample, count>(in, x, y),
                   darks = load_samples<sample, count>(dark, x, y),
                   flats = load_samples<sample, count>(flat, x, y);
        sample out[count];
        TW_UNROLL
        for (int i = 0; i < count; i++)
            out[i] = i % channels == 3
                         ? own[i]
                         : tw_flat_field_sample(own[i], darks[i], flats[i], means[i % channels]);
        return FlatFieldMaker::Result::of(out);
    }
};

constexpr int span_threads = 256;

// A block sums every gridDim.x-th row. No atomics, so a float's rounding is the same in every run.
template <typename sample, int channels>
__global__ void sum_spans(const tw_plane dark, const tw_plane flat, double *partial_sums) {
    constexpr int pixels = 16 / sizeof(sample), count = pixels * channels;
    await_predecessor();
    double sums[channels] = {};
    for (int y = blockIdx.x; y < dark.height; y += gridDim.x)
        for (int span = threadIdx.x; span * pixels < dark.width; span += span_threads) {
            const auto darks = load_samples<sample, count>(dark, span * 16 * channels, y),
                       flats = load_samples<sample, count>(flat, span * 16 * channels, y);
            std::conditional_t<TW_IS_FLOAT, double, int> own[channels] = {};
            TW_UNROLL
            for (int i = 0; i < count; i++)
                own[i % channels] +=
                    span * pixels + i / channels < dark.width ? tw_flat_span(darks[i], flats[i]) : 0;
            TW_UNROLL
            for (int c = 0; c < channels; c++)
                sums[c] += own[c];
        }
    TW_UNROLL
    for (int c = 0; c < channels; c++) {
        const double total = block_scan(sums[c]).total;
        if (threadIdx.x == 0)
            partial_sums[c * gridDim.x + blockIdx.x] = total;
    }
}

// A block a channel.
__global__ void __launch_bounds__(widest_block)
    finish_means(const double *partial_sums, int count, double pixels, float *means) {
    await_predecessor();
    const double total =
        block_scan(int(threadIdx.x) < count ? partial_sums[blockIdx.x * count + threadIdx.x] : 0).total;
    if (threadIdx.x == 0)
        means[blockIdx.x] = float(total / pixels);
}

} // namespace

void tw_cuda_convert(tw_launch *launch) {
    with_type(launch->in[0].type, [&](auto input) {
        with_type(launch->out.type, [&](auto output) {
            launch_spans(*launch, ConvertMaker<decltype(input), decltype(output)>{
                                      {}, launch->in[0], args_of<tw_convert_args>(*launch)});
        });
    });
}

void tw_cuda_tensor(tw_launch *launch) {
    with_format(launch->in[0], [&](auto type, auto channels) {
        launch_spans(*launch, TensorMaker<decltype(type), channels>{
                                  {}, launch->in[0], args_of<tw_tensor_args>(*launch)});
    });
}

void tw_cuda_flat_field(tw_launch *launch) {
    const tw_plane *in = launch->in;
    with_format(in[0], [&](auto type, auto channels) {
        launch_spans(*launch, FlatFieldMaker<decltype(type), channels>{
                                  {}, in[0], in[1], in[2], reinterpret_cast<const float *>(in[3].data)});
    });
}

void tw_cuda_mean_span(tw_launch *launch) {
    const tw_plane &dark = launch->in[0];
    const int blocks = std::min(dark.height, 1024);
    double *partial_sums = take<double>(*launch, size_t(blocks) * dark.channels);
    if (!ready(*launch))
        return;
    with_format(dark, [&](auto type, auto channels) {
        start(*launch, sum_spans<decltype(type), channels>, blocks, span_threads, 0, dark, launch->in[1],
              partial_sums);
    });
    start(*launch, finish_means, dark.channels, widest_block, 0, partial_sums, blocks,
          double(dark.width) * dark.height, reinterpret_cast<float *>(launch->out.data));
}
