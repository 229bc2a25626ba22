// Two loops for kernels that make each output pixel by themselves.
#pragma once

#include "sink.cuh"

constexpr int pixel_threads = 256;

// Spans: a thread makes `Maker::count` neighbouring samples of one row, from whole chunks of its inputs.
// Maker has the types `sample` (the output's) and Result = Samples<sample, count>, and a call (span, y).
template <class Maker>
__global__ void __launch_bounds__(pixel_threads)
    make_spans(TW_PARAMETER Sink sink, TW_PARAMETER Maker maker) {
    using Result = typename Maker::Result;
    constexpr int rows = Maker::rows, warps = pixel_threads / 32;
    __shared__ Result stage[warps * rows][32];
    await_predecessor();
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, span = sink.tile_column() * 32 + lane,
              top = sink.tile_top();
    TW_UNROLL
    for (int i = 0; i < rows; i++)
        stage[warp + i * warps][lane] = maker(span, min(top + warp + i * warps, sink.bottom - 1));
    flush_tile<typename Maker::sample>(sink, reinterpret_cast<const char *>(stage), sizeof stage[0],
                                       sizeof stage[0], warps * rows, pixel_threads);
}

template <typename Sample, int samples, int input_bytes>
struct SpanMaker {
    using sample = Sample;
    static constexpr int count = samples;
    using Result = Samples<sample, count>;
    // Enough rows that each thread has some 48 bytes of loads in flight, if they fit the stage.
    static constexpr int rows = std::max(1, std::min(divide_up(48, input_bytes), 96 / int(sizeof(Result))));
};

template <class Maker>
void launch_spans(tw_launch &launch, const Maker &maker) {
    const Sink sink(launch, 32 * sizeof(typename Maker::Result), pixel_threads / 32 * Maker::rows);
    if (ready(launch, TW_RUNS_AFTER))
        start(launch, make_spans<Maker>, sink.tiles(), pixel_threads, 0, sink, maker);
}

// Columns: a thread makes `rows` pixels of one column, from anywhere in its inputs. A warp's loads then fall
// close together. The maker's call is (x, y, last_y, pixels), and rows past last_y are thrown away.
// Every thread of the block makes that call.
template <typename Sample, int count>
struct ColumnMaker {
    using sample = Sample;
    static constexpr int channels = count, rows = sizeof(sample) * channels > 4 ? 4 : 8;
    static constexpr int tile_width = 64, tile_rows = pixel_threads / tile_width * rows;
    using Pixels = sample[rows][channels];
};

// The bytes of the u8 colour pixels `left` and `left + 1`, in fewer loads than one for each.
template <int channels>
TW_DEVICE_CODE Samples<uint8_t, 8> load_two_pixels(const char *row, int left) {
    const uint32_t *words = reinterpret_cast<const uint32_t *>(row) + unsigned(left * channels) / 4;
    const uint32_t shift = left * channels % 4 * 8;
    return {{__funnelshift_r(words[0], words[1], shift),
             __funnelshift_r(words[1], shift == 24 ? words[2] : 0, shift)}};
}

template <class Maker>
__global__ void __launch_bounds__(pixel_threads)
    make_columns(TW_PARAMETER Sink sink, TW_PARAMETER Maker maker) {
    using sample = typename Maker::sample;
    alignas(16) __shared__ sample stage[Maker::tile_rows][Maker::tile_width][Maker::channels];
    await_predecessor();
    const int column = threadIdx.x % Maker::tile_width, row = threadIdx.x / Maker::tile_width * Maker::rows;
    typename Maker::Pixels pixels;
    maker(min(sink.tile_column() * Maker::tile_width + column, sink.out.width - 1),
          min(sink.tile_top() + row, sink.bottom - 1), sink.bottom - 1, pixels);
    TW_UNROLL
    for (int i = 0; i < Maker::rows; i++)
        TW_UNROLL
    for (int c = 0; c < Maker::channels; c++)
        stage[row + i][column][c] = pixels[i][c];
    flush_tile<sample>(sink, reinterpret_cast<const char *>(stage), sizeof stage[0], sizeof stage[0],
                       Maker::tile_rows, pixel_threads);
}

template <class Maker>
void launch_columns(tw_launch &launch, const Maker &maker) {
    const Sink sink(launch, Maker::tile_width * Maker::channels * sizeof(typename Maker::sample),
                    Maker::tile_rows);
    if (ready(launch, TW_RUNS_AFTER))
        start(launch, make_columns<Maker>, sink.tiles(), pixel_threads, 0, sink, maker);
}
