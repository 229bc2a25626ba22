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
    if constexpr (TW_IS_U8 && std::is_same_v<Step, threshold_step>)
        return __vcmpgtu4(a, uint32_t(args.level) * 0x01010101) ^ (args.inverse ? all_lanes : 0);
    else if constexpr (TW_IS_U8 && std::is_same_v<Step, add_step>)
        return __vaddus4(a, b);
    else if constexpr (TW_IS_U8 && std::is_same_v<Step, subtract_step>)
        return __vsubus4(a, b);
    else if constexpr (TW_IS_U8 && std::is_same_v<Step, absdiff_step>)
        return __vabsdiffu4(a, b);
    else if constexpr (!TW_IS_FLOAT && std::is_same_v<Step, invert_step>)
        return ~a;
    else {
        using Word = Samples<sample, 4 / sizeof(sample)>;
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

template <class Step, typename sample>
TW_DEVICE_CODE uint4 apply_to_chunk(const tw_after &step, uint4 a, uint4 b) {
    const typename Step::Args args = step_args<Step>(step);
    return {apply_to_word<Step, sample>(args, a.x, b.x), apply_to_word<Step, sample>(args, a.y, b.y),
            apply_to_word<Step, sample>(args, a.z, b.z), apply_to_word<Step, sample>(args, a.w, b.w)};
}

// A block makes one tile of the output. Tiles are numbered along the rows.
struct Sink {
    tw_plane out;
    int top, bottom;
    int tile_bytes, tile_rows, tiles_across;
    int after_count;
    tw_after after[TW_MOST_AFTER];

    Sink(const tw_launch &launch, int bytes, int rows)
        : out(launch.out), top(launch.top), bottom(launch.bottom), tile_bytes(bytes), tile_rows(rows),
          tiles_across(divide_up(row_bytes_of(launch.out), bytes)), after_count(launch.after_count) {
        std::copy_n(launch.after, TW_MOST_AFTER, after);
    }

    int tiles() const { return tiles_across * divide_up(bottom - top, tile_rows); }
    TW_DEVICE_CODE int tile_column() const { return int(blockIdx.x % unsigned(tiles_across)); }
    TW_DEVICE_CODE int tile_top() const { return top + int(blockIdx.x / unsigned(tiles_across)) * tile_rows; }
};

// One copy a file serves all its kernels: choosing at run time keeps the build quick.
template <typename sample>
static __device__ __noinline__ uint4 run_after(const Sink &sink, uint4 own, int x, int y) {
#pragma unroll 1
    for (int i = 0; i < sink.after_count; i++) {
        const tw_after &step = sink.after[i];
        const bool reads_two = step.other.data && step.kernel != TW_KERNEL_lookup;
        const uint4 other = reads_two ? *reinterpret_cast<const uint4 *>(row_of(step.other, y) + x) : own;
        const uint4 a = step.other_first ? other : own, b = step.other_first ? own : other;
        switch (step.kernel) {
#define TW_CASE(name, ...)                                                                                   \
    case TW_KERNEL_##name:                                                                                   \
        own = apply_to_chunk<name##_step, sample>(step, a, b);                                               \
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
        sink.after_count ? run_after<sample>(sink, chunk, x, y) : chunk;
}

// Stores the block's tile from shared memory, once every thread has put its results there.
template <typename sample>
TW_DEVICE_CODE void flush_tile(const Sink &sink, const char *stage, int pitch, int tile_bytes, int tile_rows,
                               int threads) {
    __syncthreads();
    const int left = sink.tile_column() * tile_bytes, top = sink.tile_top(),
              row_bytes = row_bytes_of(sink.out);
    const unsigned chunks = tile_bytes / 16;
#pragma unroll 2
    for (unsigned i = threadIdx.x; i < chunks * tile_rows; i += threads) {
        const int row = int(i / chunks), x = int(i % chunks) * 16;
        if (left + x < row_bytes && top + row < sink.bottom)
            store_chunk<sample>(sink, *reinterpret_cast<const uint4 *>(stage + row * pitch + x), left + x,
                                top + row);
    }
}
