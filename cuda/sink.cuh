// Where a kernel's results go: through the sample steps that are fused after it, and out in whole chunks.
#pragma once

#include "kernel.cuh"
#include "ops/point.h"

#define TW_SAMPLE_STEP(name, images)                                                                         \
    struct name##_step {                                                                                     \
        using Args = tw_##name##_args;                                                                       \
        static_assert(sizeof(Args) <= sizeof(tw_after::args));                                               \
        static constexpr bool reads_two = (images) == 2;                                                     \
        template <typename sample>                                                                           \
        static TW_DEVICE_CODE sample apply(const Args &args, sample a, sample b) {                           \
            return tw_##name##_sample(&args, a, b);                                                          \
        }                                                                                                    \
    };
TW_SAMPLE_KERNELS(TW_SAMPLE_STEP)

struct lookup_step {
    using Args = const char *;
    static constexpr bool reads_two = false;
    template <typename sample>
    static TW_DEVICE_CODE sample apply(Args table, sample a, sample) {
        return TW_IS_FLOAT ? a : reinterpret_cast<const sample *>(table)[unsigned(a)];
    }
};

template <class Step>
TW_DEVICE_CODE typename Step::Args step_args(const tw_after &step) {
    if constexpr (std::is_same_v<Step, lookup_step>)
        return step.other.data;
    else
        return *reinterpret_cast<const typename Step::Args *>(step.args);
}

// One word of samples. Where an instruction treats four bytes at once, it is used.
template <class Step, typename sample>
TW_DEVICE_CODE uint32_t apply_to_word(const typename Step::Args &args, uint32_t a, uint32_t b) {
    using Word = Samples<sample, 4 / sizeof(sample)>;
    if constexpr (TW_IS_U8 && std::is_same_v<Step, threshold_step>)
        return __vcmpgtu4(a, uint32_t(args.level) * 0x01010101) ^ (args.inverse ? all_lanes : 0);
    else if constexpr (TW_IS_U8 && std::is_same_v<Step, add_step>)
        return __vaddus4(a, b);
    else if constexpr (TW_IS_U8 && std::is_same_v<Step, subtract_step>)
        return __vsubus4(a, b);
    else if constexpr (TW_IS_U8 && std::is_same_v<Step, absdiff_step>)
        return __vabsdiffu4(a, b);
    else if constexpr (TW_IS_U8 && std::is_same_v<Step, exceeds_step>) {
        // Each 16-bit half is biased so that its top bit is the answer.
        const uint32_t bias = uint32_t(0x7FFF - tw_clamp(int(args.margin), -256, 255)) * 0x00010001,
                       low = 0x00FF00FF;
        return spread_signs(((a & low) + bias) - (b & low), ((a >> 8 & low) + bias) - (b >> 8 & low), 0xFBD9);
    } else if constexpr (!TW_IS_FLOAT && std::is_same_v<Step, invert_step>)
        return ~a;
    else if constexpr (std::is_same_v<Step, blend_step>) {
        // As floats, which the word gives and takes more cheaply than the step would.
        float sums[Word::per_word];
        TW_UNROLL
        for (int i = 0; i < Word::per_word; i++)
            sums[i] = Step::apply(args, Word{{a}}.as_float(i), Word{{b}}.as_float(i));
        return Word::saturated(sums).words[0];
    } else {
        sample results[Word::per_word];
        TW_UNROLL
        for (int i = 0; i < Word::per_word; i++)
            results[i] = Step::apply(args, Word{{a}}[i], Word{{b}}[i]);
        return Word::of(results).words[0];
    }
}

template <typename sample>
TW_DEVICE_CODE uint4 with_alpha_of(uint4 result, uint4 source) {
    const auto keep = [](uint32_t word, uint32_t alpha, bool is_odd, bool is_last) {
        return TW_IS_U8      ? __byte_perm(word, alpha, 0x7210)
               : TW_IS_FLOAT ? (is_last ? alpha : word)
               : is_odd      ? __byte_perm(word, alpha, 0x7610)
                             : word;
    };
    return {keep(result.x, source.x, false, false), keep(result.y, source.y, true, false),
            keep(result.z, source.z, false, false), keep(result.w, source.w, true, true)};
}

// `compact` trades a little speed for a quarter of the code.
template <class Step, typename sample, bool compact = false>
TW_DEVICE_CODE uint4 apply_to_chunk(const tw_after &step, uint4 a, uint4 b) {
    const typename Step::Args args = step_args<Step>(step);
#pragma unroll(compact ? 1 : 4)
    for (int i = 0; i < 4; i++) {
        a = {a.y, a.z, a.w, apply_to_word<Step, sample>(args, a.x, b.x)};
        b = {b.y, b.z, b.w, b.x};
    }
    return a;
}

// A kernel that has its source at hand may run the first step after it by itself, if that takes the source as
// its other image. This then takes the step off the launch.
inline bool take_step_with_source(tw_launch &launch, tw_kernel kernel, bool source_first) {
    const tw_after &step = launch.after[0];
    if (launch.after_count == 0 || step.kernel != kernel || step.keeps_alpha ||
        step.other.data != launch.in[0].data || step.other_first != source_first)
        return false;
    std::rotate(launch.after, launch.after + 1, launch.after + launch.after_count);
    launch.after_count--;
    return true;
}

// A block makes one tile of the output. Tiles are numbered along the rows.
struct Sink {
    tw_plane out;
    int top, bottom;
    int tile_bytes, tile_rows, tiles_across;
    uint64_t inverse_across; // times 2^42
    int after_count;
    tw_after after[TW_MOST_AFTER];

    Sink(const tw_launch &launch, int bytes, int rows)
        : out(launch.out), top(launch.top), bottom(launch.bottom), tile_bytes(bytes), tile_rows(rows),
          tiles_across(divide_up(row_bytes_of(launch.out), bytes)),
          inverse_across((uint64_t(1) << 42) / tiles_across + 1), after_count(launch.after_count) {
        std::copy_n(launch.after, TW_MOST_AFTER, after);
    }

    int tiles() const { return tiles_across * divide_up(bottom - top, tile_rows); }
    // A small frame takes as long as one tile does, so its tiles are cut lower until they fill the GPU.
    void spread(const tw_launch &launch, int step, int fewest_rows) {
        while (tile_rows - step >= fewest_rows && tiles() < 2 * launch.device->multiprocessors)
            tile_rows -= step;
    }
    TW_DEVICE_CODE int tile_row() const {
        return int(__umul64hi(uint64_t(blockIdx.x) << 22, inverse_across));
    }
    TW_DEVICE_CODE int tile_column() const { return int(blockIdx.x) - tile_row() * tiles_across; }
    TW_DEVICE_CODE int tile_top() const { return top + tile_row() * tile_rows; }
};

TW_DEVICE_CODE uint4 other_chunk(const tw_after &step, int x, int y) {
    const bool reads_two = step.other.data && step.kernel != TW_KERNEL_lookup;
    return reads_two ? *reinterpret_cast<const uint4 *>(row_of(step.other, y) + x) : uint4{};
}

// Choosing the steps at run time keeps the kernels few and the build quick. `other` is the first step's.
template <typename sample>
static __device__ __noinline__ uint4 run_after(const Sink &sink, uint4 own, uint4 other, int x, int y) {
#pragma unroll 1
    for (int i = 0; i < sink.after_count; i++) {
        const tw_after &step = sink.after[i];
        other = i ? other_chunk(step, x, y) : other;
        const uint4 a = step.other_first ? other : own, b = step.other_first ? own : other;
        switch (step.kernel) {
#define TW_CASE(name, ...)                                                                                   \
    case TW_KERNEL_##name:                                                                                   \
        own = apply_to_chunk<name##_step, sample, std::is_same_v<name##_step, levels_step>>(step, a, b);     \
        break;
            TW_SAMPLE_KERNELS(TW_CASE)
        default:
            own = apply_to_chunk<lookup_step, sample>(step, a, b);
        }
        if (step.keeps_alpha)
            own = with_alpha_of<sample>(own, a);
    }
    return own;
}

template <typename sample>
TW_DEVICE_CODE void store_chunk(const Sink &sink, uint4 chunk, int x, int y) {
    *reinterpret_cast<uint4 *>(row_of(sink.out, y) + x) =
        sink.after_count ? run_after<sample>(sink, chunk, other_chunk(sink.after[0], x, y), x, y) : chunk;
}

// One thread's share of a tile in shared memory: every `rows_a_turn`-th chunk of a column, from `row` on.
struct Flush {
    const Sink &sink;
    const char *stage;
    int pitch, x, top, row, rows, rows_a_turn;

    // A second image's chunk is fetched one turn ahead.
    template <typename sample>
    TW_DEVICE_CODE void through_any() {
        uint4 ahead = sink.after_count && row < rows ? other_chunk(sink.after[0], x, top + row) : uint4{};
        __syncthreads();
#pragma unroll 1
        for (; row < rows; row += rows_a_turn) {
            uint4 chunk = *reinterpret_cast<const uint4 *>(stage + row * pitch);
            if (sink.after_count) {
                const uint4 other = ahead;
                if (row + rows_a_turn < rows)
                    ahead = other_chunk(sink.after[0], x, top + row + rows_a_turn);
                chunk = run_after<sample>(sink, chunk, other, x, top + row);
            }
            *reinterpret_cast<uint4 *>(row_of(sink.out, top + row) + x) = chunk;
        }
    }

    // The 8-bit steps that most often follow a window take so few instructions that the call would outweigh
    // them.
    template <class Step, bool other_first>
    TW_DEVICE_CODE void through() {
        const tw_after &step = sink.after[0];
        const auto other_at = [&](int i) {
            return Step::reads_two && i < rows
                       ? *reinterpret_cast<const uint4 *>(row_of(step.other, top + i) + x)
                       : uint4{};
        };
        uint4 ahead = other_at(row);
        __syncthreads();
#pragma unroll 1
        for (; row < rows; row += rows_a_turn) {
            const uint4 own = *reinterpret_cast<const uint4 *>(stage + row * pitch), other = ahead;
            ahead = other_at(row + rows_a_turn);
            *reinterpret_cast<uint4 *>(row_of(sink.out, top + row) + x) =
                apply_to_chunk<Step, uint8_t>(step, other_first ? other : own, other_first ? own : other);
        }
    }
};

// Stores the block's tile from shared memory, once every thread has put its results there. A row has no
// more chunks than the block has threads.
template <typename sample>
TW_DEVICE_CODE void flush_tile(const Sink &sink, const char *stage, int pitch, int tile_bytes, int tile_rows,
                               int threads) {
    const int left = sink.tile_column() * tile_bytes, top = sink.tile_top(), chunks = tile_bytes / 16;
    const int rows = min(tile_rows, sink.bottom - top), rows_a_turn = threads / unsigned(chunks);
    const int x = threadIdx.x % unsigned(chunks) * 16, row = threadIdx.x / unsigned(chunks);
    const bool takes_part = left + x < row_bytes_of(sink.out) && row < rows_a_turn;
    Flush flush{sink, stage + x, pitch, left + x, top, takes_part ? row : rows, rows, rows_a_turn};
    const tw_after &step = sink.after[0];
    if (TW_IS_U8 && sink.after_count == 1 && !step.keeps_alpha) {
        if (step.kernel == TW_KERNEL_threshold)
            return flush.through<threshold_step, false>();
        if (step.kernel == TW_KERNEL_subtract)
            return step.other_first ? flush.through<subtract_step, true>()
                                    : flush.through<subtract_step, false>();
        if (step.kernel == TW_KERNEL_exceeds && step.other_first)
            return flush.through<exceeds_step, true>();
        if (step.kernel == TW_KERNEL_blend && step.other_first)
            return flush.through<blend_step, true>();
    }
    flush.through_any<sample>();
}
