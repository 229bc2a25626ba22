// The loop for small windows. A thread slides down a narrow strip of a tile with everything in registers.
//
// An operator has a `radius`, a type `Partial`, and two calls for one lane:
//     Partial across(at)          at(k) is the lane k pixels to the right in one row
//     lane down(partials, odd)    from 2 * radius + 1 rows; `odd` alternates, so that two outputs can share
//     work
// 8-bit work is bound by instructions, so there a lane is a Pair of samples. Deep types take one sample.
#pragma once

#include "sink.cuh"
#include "source.cuh"

// Two samples, in 16 bits each.
struct Pair {
    uint32_t both;
};

TW_DEVICE_CODE Pair tw_lower(Pair a, Pair b) {
    return {__vminu2(a.both, b.both)};
}
TW_DEVICE_CODE Pair tw_upper(Pair a, Pair b) {
    return {__vmaxu2(a.both, b.both)};
}
TW_DEVICE_CODE Pair operator+(Pair a, Pair b) {
    return {a.both + b.both};
}

constexpr int stencil_bytes = 256, stencil_threads = 128;

template <typename sample, int radius>
struct StencilOperator {
    static constexpr int reach = radius;
    static constexpr int strip_bytes = TW_IS_U8 ? 8 : 4, strip_rows = TW_IS_U8 && radius < 4 ? 8 : 16;
    static constexpr int tile_rows = stencil_threads * strip_bytes / stencil_bytes * strip_rows;
    // Is XORed onto u8 words on their way in and out.
    TW_DEVICE_CODE uint32_t flip() const { return 0; }
};

// Bytes `first` and `first + 2`. The compiler shares these among the taps that meet the same bytes.
TW_DEVICE_CODE Pair pair_at(const uint32_t *words, int first) {
    const auto spread = [&](int word) { return __byte_perm(words[word], 0, first % 2 ? 0x4341 : 0x4240); };
    return {first % 4 < 2 ? spread(first / 4)
                          : __byte_perm(spread(first / 4), spread(first / 4 + 1), 0x5432)};
}

// `channels` is 0 for deep types, whose taps are read from shared memory at a distance known only at run
// time.
template <class Operator, typename sample, int channels>
__global__ void __launch_bounds__(stencil_threads)
    slide_stencil(TW_PARAMETER Source source, TW_PARAMETER Sink sink, TW_PARAMETER Operator op) {
    constexpr int radius = Operator::reach, rows = Operator::strip_rows, tile_rows = Operator::tile_rows;
    constexpr int halo = round_up(radius * (channels ? channels : 4) * sizeof(sample), 16),
                  pitch = stencil_bytes + 2 * halo;
    constexpr int lanes = TW_IS_U8 ? 4 : 4 / sizeof(sample), strips = stencil_bytes / Operator::strip_bytes;
    alignas(16) __shared__ char tile[(tile_rows + 2 * radius) * pitch];
    const int left = sink.tile_column() * stencil_bytes, top = sink.tile_top(),
              step = channels ? channels : source.in.channels;
    await_predecessor();
    TileLoader<sample, pitch, tile_rows + 2 * radius, stencil_threads>{source, tile, left - halo,
                                                                       top - radius}
        .template load<channels == 1>(step, radius);

    const int x = threadIdx.x % strips * Operator::strip_bytes, y = threadIdx.x / strips * rows;
    const int wanted_rows = left + x < row_bytes_of(sink.out) ? sink.bottom - top - y : 0;
    // Results go straight out, unless steps are fused after this one.
    char *out =
        sink.after_count ? shared_memory() + y * stencil_bytes + x : row_of(sink.out, top + y) + left + x;
    const unsigned out_stride = sink.after_count ? stencil_bytes : unsigned(sink.out.stride);
    typename Operator::Partial partials[lanes][rows + 2 * radius];
    TW_UNROLL
    for (int row = 0; row < rows + 2 * radius; row++) {
        const char *in = tile + (y + row) * pitch + halo + x;
        const int done = row - 2 * radius;
        Samples<sample, Operator::strip_bytes / sizeof(sample)> result;
        if constexpr (TW_IS_U8) {
            constexpr int side = divide_up(radius * channels, 8);
            uint32_t words[4 * side + 2];
            TW_UNROLL
            for (int i = 0; i <= 2 * side; i++) {
                const uint2 loaded = reinterpret_cast<const uint2 *>(in)[i - side];
                words[2 * i] = loaded.x ^ op.flip();
                words[2 * i + 1] = loaded.y ^ op.flip();
            }
            Pair pairs[lanes];
            TW_UNROLL
            for (int lane = 0; lane < lanes; lane++) {
                partials[lane][row] = op.across(
                    [&](int k) { return pair_at(words, 8 * side + lane / 2 * 4 + lane % 2 + k * channels); });
                if (done >= 0)
                    pairs[lane] = op.down(partials[lane] + done, done % 2);
            }
            TW_UNROLL
            for (int i = 0; done >= 0 && i < 2; i++)
                result.words[i] = __byte_perm(pairs[2 * i].both, pairs[2 * i + 1].both, 0x6240) ^ op.flip();
        } else {
            sample values[lanes];
            TW_UNROLL
            for (int lane = 0; lane < lanes; lane++) {
                partials[lane][row] =
                    op.across([&](int k) { return reinterpret_cast<const sample *>(in)[lane + k * step]; });
                if (done >= 0)
                    values[lane] = op.down(partials[lane] + done, done % 2);
            }
            if (done >= 0)
                result = result.of(values);
        }
        if (done >= 0 && done < wanted_rows)
            *reinterpret_cast<decltype(result) *>(out + size_t(done) * out_stride) = result;
    }
    if (sink.after_count)
        flush_tile<sample>(sink, shared_memory(), stencil_bytes, stencil_bytes, tile_rows, stencil_threads);
}

template <typename sample, class Operator>
void launch_stencil(tw_launch &launch, tw_border border, const Operator &op) {
    if (!ready(launch, TW_RUNS_AFTER | (TW_IS_U8 ? TW_LOADS_GRAY : 0)))
        return;
    const Source source(launch, border);
    const Sink sink(launch, stencil_bytes, Operator::tile_rows);
    const auto run = [&](auto channels) {
        start(launch, slide_stencil<Operator, sample, channels>, sink.tiles(), stencil_threads,
              sink.after_count ? stencil_bytes * Operator::tile_rows : 0, source, sink, op);
    };
    if constexpr (TW_IS_U8)
        with_channels(source.channels(), run);
    else
        run(Constant<0>());
}
