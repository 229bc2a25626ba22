// Crops, flips, quarter turns, padding and nearest-neighbour resizing.
#include "ops/geometry.h"
#include "pixels.cuh"

namespace {

constexpr int gather_threads = 256, gather_width = 64, gather_rows = 32;

// A warp's lanes walk along the source's rows, which after a transposition are the output's columns.
template <typename sample, int channels, bool transposed>
__global__ void __launch_bounds__(gather_threads)
    gather_pixels(TW_PARAMETER Sink sink, const tw_plane in, const int *columns, const int *rows,
                  TW_PARAMETER tw_gather_args args) {
    constexpr int bytes = gather_width * channels * sizeof(sample), pitch = bytes + 16,
                  count = gather_width * gather_rows / gather_threads;
    alignas(16) __shared__ char stage[gather_rows][pitch];
    const int left = sink.tile_column() * gather_width, top = sink.tile_top();
    const int x = transposed ? threadIdx.x / gather_rows * count : threadIdx.x % gather_width;
    const int y = transposed ? threadIdx.x % gather_rows : threadIdx.x / gather_width * count;
    await_predecessor();
    sample pixels[count][channels];
    TW_UNROLL
    for (int i = 0; i < count; i++) {
        const int column = columns[min(left + x + (transposed ? i : 0), sink.out.width - 1)],
                  row = rows[min(top + y + (transposed ? 0 : i), sink.bottom - 1)];
        const sample *pixel =
            row_of<sample>(in, transposed ? column : row) + (transposed ? row : column) * channels;
        TW_UNROLL
        for (int c = 0; c < channels; c++)
            pixels[i][c] = (column | row) < 0 ? sample(args.fill[c]) : pixel[c];
    }
    TW_UNROLL
    for (int i = 0; i < count; i++)
        TW_UNROLL
    for (int c = 0; c < channels; c++)
        reinterpret_cast<sample *>(
            stage[y + (transposed ? 0 : i)])[(x + (transposed ? i : 0)) * channels + c] = pixels[i][c];
    flush_tile<sample>(sink, stage[0], pitch, bytes, gather_rows, gather_threads);
}

// The `count` samples from any byte of a row, through whole chunks.
template <typename sample, int count>
TW_DEVICE_CODE Samples<sample, count> load_unaligned(const tw_plane &in, int x, int y) {
    auto loaded = load_samples<sample, count + 16 / sizeof(sample)>(in, x & ~15, y);
    Samples<sample, count> shifted;
    TW_UNROLL
    for (int by = 2; by > 0; by--)
        TW_UNROLL
    for (int i = 0; i + by < loaded.word_count; i++)
        loaded.words[i] = x & 4 * by ? loaded.words[i + by] : loaded.words[i];
    TW_UNROLL
    for (int i = 0; i < shifted.word_count; i++)
        shifted.words[i] = __funnelshift_r(loaded.words[i], loaded.words[i + 1], x % 4 * 8);
    return shifted;
}

// For rows that are only shifted or mirrored.
template <typename sample, int channels, int pixels = 16 / sizeof(sample)>
struct ShiftMaker : SpanMaker<sample, pixels * channels, 16 * channels> {
    tw_plane in;
    const int *columns, *source_rows;
    int width;
    tw_gather_args args;

    TW_DEVICE_CODE auto operator()(int span, int y) const {
        constexpr int count = pixels * channels;
        typename ShiftMaker::Result result{};
        const int x = span * pixels, row = source_rows[y];
        if (x >= width)
            return result;
        const int first =
            args.mirrored ? in.width - x - pixels : x - args.run_first + columns[args.run_first];
        const bool is_inside = row >= 0 && first >= 0 &&
                               (args.mirrored || (x >= args.run_first &&
                                                  min(x + pixels, width) <= args.run_first + args.run_count));
        if (is_inside) {
            result = load_unaligned<sample, count>(in, first * channels * int(sizeof(sample)), row);
            if (!args.mirrored)
                return result;
        }
        sample out[count];
        if (is_inside) {
            TW_UNROLL
            for (int i = 0; i < count; i++)
                out[i] = result[(pixels - 1 - i / channels) * channels + i % channels];
        } else {
            TW_UNROLL
            for (int i = 0; i < pixels; i++) {
                const int column = row < 0 ? -1 : columns[min(x + i, width - 1)];
                TW_UNROLL
                for (int c = 0; c < channels; c++)
                    out[i * channels + c] =
                        column < 0 ? sample(args.fill[c]) : row_of<sample>(in, row)[column * channels + c];
            }
        }
        return result.of(out);
    }
};

} // namespace

void tw_cuda_gather(tw_launch *launch) {
    const auto &args = args_of<tw_gather_args>(*launch);
    const auto indices = [&](int input) { return reinterpret_cast<const int *>(launch->in[input].data); };
    if (!ready(*launch, TW_RUNS_AFTER))
        return;
    with_format(launch->out, [&](auto type, auto channels) {
        using sample = decltype(type);
        // A small picture has too few chunks to keep the GPU busy.
        if ((args.run_count > 0 || args.mirrored) && launch->out.width * launch->out.height > 1 << 19)
            return launch_spans(*launch,
                                ShiftMaker<sample, channels>{
                                    {}, launch->in[0], indices(1), indices(2), launch->out.width, args});
        const Sink sink(*launch, gather_width * channels * sizeof(sample), gather_rows);
        const auto kernel =
            args.transposed ? gather_pixels<sample, channels, true> : gather_pixels<sample, channels, false>;
        start(*launch, kernel, sink.tiles(), gather_threads, 0, sink, launch->in[0], indices(1), indices(2),
              args);
    });
}
