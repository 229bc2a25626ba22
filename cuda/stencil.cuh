// The loop for small windows. A thread slides down a narrow strip of a tile with everything in registers.
//
// An operator has a `radius`, a type `Partial`, and two calls for one lane:
//     Partial across(at)          at(k) is the lane k pixels to the right in one row
//     lane down(partials, odd)    from 2 * radius + 1 rows; `odd` alternates, so two outputs can share work
// 8-bit work is bound by instructions, so there a lane is two samples. Deep types take one.
#pragma once

#include "sink.cuh"
#include "source.cuh"

// Two samples, in 16 bits each.
struct Pair {
    uint32_t both;
};
// The same for u8 samples that are only compared. Each is the high byte of its half, where whatever lies
// below cannot change the order, and so need not be cleared.
struct HighPair {
    uint32_t both;
};

template <class Two>
concept AnyPair = std::is_same_v<Two, Pair> || std::is_same_v<Two, HighPair>;

template <AnyPair Two>
TW_DEVICE_CODE Two tw_lower(Two a, Two b) {
    return {__vminu2(a.both, b.both)};
}
template <AnyPair Two>
TW_DEVICE_CODE Two tw_upper(Two a, Two b) {
    return {__vmaxu2(a.both, b.both)};
}
template <AnyPair Two>
TW_DEVICE_CODE Two tw_extreme(bool largest, Two a, Two b) {
    return largest ? tw_upper(a, b) : tw_lower(a, b);
}

// Four neighbouring bytes from the lanes that hold the even and the odd ones.
TW_DEVICE_CODE uint32_t word_of(Pair even, Pair odd) {
    return __byte_perm(even.both, odd.both, 0x6240);
}
TW_DEVICE_CODE uint32_t word_of(HighPair even, HighPair odd) {
    return __byte_perm(even.both, odd.both, 0x7351);
}
TW_DEVICE_CODE uint32_t word_of(float2 even, float2 odd) {
    const float values[4] = {even.x, odd.x, even.y, odd.y};
    return Samples<uint8_t, 4>::saturated(values).words[0];
}

constexpr int stencil_bytes = 256, stencil_threads = 128;
// A step that is fused behind another window leaves eight bytes of that one's tile to each side.
constexpr int second_bytes = stencil_bytes - 16;

template <typename sample, int radius, int bytes = TW_IS_U8 ? 8 : 4>
struct StencilOperator {
    static constexpr int reach = radius, strip_bytes = bytes, strip_rows = 64 / bytes;
    static constexpr int tile_rows = stencil_threads * strip_bytes / stencil_bytes * strip_rows;
    // Asks the compiler to leave registers for so many blocks; 0 leaves it free.
    static constexpr int resident_blocks = 0;
    // Is XORed onto u8 words on their way in and out.
    TW_DEVICE_CODE uint32_t flip() const { return 0; }
    // Whether across() also takes the Partial of the row above.
    static constexpr bool carries = false;
    // May change a strip's results, whose windows' centres are at `centre`.
    template <class Strip>
    TW_DEVICE_CODE void finish(Strip &, const char * /*centre*/) const {}
};

// Bytes `first` and `first + 2`. The compiler shares these among the taps that meet the same bytes.
TW_DEVICE_CODE Pair pair_at(const uint32_t *words, int first) {
    const auto spread = [&](int word) { return __byte_perm(words[word], 0, first % 2 ? 0x4341 : 0x4240); };
    return {first % 4 < 2 ? spread(first / 4)
                          : __byte_perm(spread(first / 4), spread(first / 4 + 1), 0x5432)};
}

// What an 8-bit operator's across() reads: a Pair for each tap, or one of its two samples.
template <int channels>
struct ByteTaps {
    const uint32_t *words;
    int centre;

    TW_DEVICE_CODE Pair operator()(int k) const { return pair_at(words, centre + k * channels); }
    TW_DEVICE_CODE uint8_t one(int k, int half) const {
        const int byte = centre + k * channels + 2 * half;
        return Samples<uint8_t, 4>{{words[byte / 4]}}[byte % 4];
    }
};

// A lane that is only compared, and tap k as one.
template <typename sample>
using Compared = std::conditional_t<TW_IS_U8, HighPair, sample>;

template <class At>
TW_DEVICE_CODE auto compared(At at, int k) {
    return at(k);
}
template <int channels>
TW_DEVICE_CODE HighPair compared(ByteTaps<channels> at, int k) {
    const int first = at.centre + k * channels;
    const uint32_t word = at.words[first / 4];
    return {first % 4 == 0   ? word << 8
            : first % 4 == 1 ? word
                             : __byte_perm(word, at.words[first / 4 + 1], first % 4 == 2 ? 0x4321 : 0x5432)};
}

// Makes `rows` rows of one strip, whose window starts at `in`, and stores the first `wanted_rows`.
// A deep type's taps are `step` samples apart, and `channels` may be 0 where only run time knows that.
template <typename sample, int channels, int rows, class Operator>
TW_DEVICE_CODE void slide_strip(const Operator &op, const char *in, int pitch, int step, char *out,
                                unsigned out_stride, int wanted_rows) {
    constexpr int radius = Operator::reach, lanes = TW_IS_U8 ? 4 : Operator::strip_bytes / sizeof(sample);
    typename Operator::Partial partials[lanes][rows + 2 * radius];
    TW_UNROLL
    for (int row = 0; row < rows + 2 * radius; row++, in += pitch) {
        const int done = row - 2 * radius;
        Samples<sample, Operator::strip_bytes / sizeof(sample)> result;
        const auto go_across = [&](int lane, auto at) {
            if constexpr (Operator::carries)
                partials[lane][row] =
                    op.across(at, row ? partials[lane][row - 1] : typename Operator::Partial{});
            else
                partials[lane][row] = op.across(at);
        };
        if constexpr (TW_IS_U8) {
            static_assert(radius * channels <= 8);
            uint32_t words[6];
            TW_UNROLL
            for (int i = 0; i < 3; i++) {
                const uint2 loaded = reinterpret_cast<const uint2 *>(in)[i - 1];
                words[2 * i] = loaded.x ^ op.flip();
                words[2 * i + 1] = loaded.y ^ op.flip();
            }
            decltype(op.down(partials[0], false)) pairs[lanes];
            TW_UNROLL
            for (int lane = 0; lane < lanes; lane++) {
                go_across(lane, ByteTaps<channels>{words, 8 + lane / 2 * 4 + lane % 2});
                if (done >= 0)
                    pairs[lane] = op.down(partials[lane] + done, done % 2);
            }
            TW_UNROLL
            for (int i = 0; done >= 0 && i < 2; i++)
                result.words[i] = word_of(pairs[2 * i], pairs[2 * i + 1]) ^ op.flip();
        } else {
            sample values[lanes];
            TW_UNROLL
            for (int lane = 0; lane < lanes; lane++) {
                go_across(lane, [&](int k) { return reinterpret_cast<const sample *>(in)[lane + k * step]; });
                if (done >= 0)
                    values[lane] = op.down(partials[lane] + done, done % 2);
            }
            if (done >= 0)
                result = result.of(values);
        }
        if (done >= 0)
            op.finish(result, in - radius * pitch);
        if (done >= 0 && done < wanted_rows)
            *reinterpret_cast<decltype(result) *>(out + size_t(done) * out_stride) = result;
    }
}

// Makes the sink's tile from the pixels in shared memory whose first window starts at `in`. Results go
// straight out, or through `stage` to the steps that are fused after this one.
template <typename sample, int channels, int tile_bytes, int threads, class Operator>
TW_DEVICE_CODE void slide_tile(const Operator &op, const char *in, int pitch, int step, const Sink &sink,
                               char *stage) {
    constexpr int strips = stencil_bytes / Operator::strip_bytes;
    const int left = sink.tile_column() * tile_bytes, top = sink.tile_top();
    const int x = threadIdx.x % strips * Operator::strip_bytes,
              y = threadIdx.x / strips * Operator::strip_rows;
    const int wanted_rows =
        x < tile_bytes && left + x < row_bytes_of(sink.out) ? min(sink.bottom - top, sink.tile_rows) - y : 0;
    if (y < sink.tile_rows)
        slide_strip<sample, channels, Operator::strip_rows>(
            op, in + y * pitch + x, pitch, step,
            sink.after_count ? stage + y * stencil_bytes + x : row_of(sink.out, top + y) + left + x,
            sink.after_count ? stencil_bytes : unsigned(sink.out.stride), wanted_rows);
    if (sink.after_count)
        flush_tile<sample>(sink, stage, stencil_bytes, tile_bytes, sink.tile_rows, threads);
}

template <class Operator, typename sample, int channels>
__global__ void __launch_bounds__(stencil_threads, Operator::resident_blocks)
    slide_stencil(TW_PARAMETER Source source, TW_PARAMETER Sink sink, TW_PARAMETER Operator op) {
    constexpr int radius = Operator::reach, rows = Operator::tile_rows + 2 * radius;
    constexpr int halo = round_up(radius * (channels ? channels : 4) * sizeof(sample), 16),
                  pitch = stencil_bytes + 2 * halo;
    alignas(16) __shared__ char tile[rows * pitch];
    const int step = channels ? channels : source.in.channels;
    await_predecessor();
    TileLoader<sample, pitch, stencil_threads>{source, tile, sink.tile_column() * stencil_bytes - halo,
                                               sink.tile_top() - radius, rows}
        .template load<TW_IS_U8 && channels == 1>(step, radius);
    slide_tile<sample, channels, stencil_bytes, stencil_threads>(op, tile + halo, pitch, step, sink,
                                                                 shared_memory());
}

// A deep type's kernel serves any number of channels, unless `only_channels` names one.
template <typename sample, int only_channels = 0, class Operator>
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
        run(Constant<only_channels>());
}
