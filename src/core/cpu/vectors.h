/* The few row loops for which compilers write poor vector code. Each is plain C, with an AVX2 form before it
 * that gives the same bytes. No output may overlap an input. */
#ifndef TWINFRAME_CPU_VECTORS_H
#define TWINFRAME_CPU_VECTORS_H

#include "ops/sample.h"

#include <twinframe/image.h>

#ifdef __AVX2__
#include <immintrin.h>

/* Covers `count` items in blocks, of which the last overlaps the one before. It leaves `i` at `count`, or at
 * 0 when there is less than a block. */
#define TW_EACH_BLOCK(i, count, block)                                                                       \
    for (; (count) >= (block) && (i) < (count) && ((i) = tw_min(i, (count) - (block)), true); (i) += (block))

/* A byte shuffle for both halves, whose byte j is `source(j, ...)`; -1 clears it. */
#define TW_FOUR_SOURCES(source, j, ...)                                                                      \
    (char)source(j, __VA_ARGS__), (char)source((j) + 1, __VA_ARGS__), (char)source((j) + 2, __VA_ARGS__),    \
        (char)source((j) + 3, __VA_ARGS__)
#define TW_SHUFFLE(bytes, ...)                                                                               \
    _mm256_shuffle_epi8(bytes, _mm256_broadcastsi128_si256(_mm_setr_epi8(                                    \
                                   TW_SOURCES_FROM(0, __VA_ARGS__), TW_SOURCES_FROM(4, __VA_ARGS__),         \
                                   TW_SOURCES_FROM(8, __VA_ARGS__), TW_SOURCES_FROM(12, __VA_ARGS__))))
#define TW_SOURCES_FROM(j, source, ...) TW_FOUR_SOURCES(source, j, __VA_ARGS__)

TW_INLINE __m256i load_32(const void *from) {
    return _mm256_loadu_si256(from);
}
TW_INLINE void store_32(void *to, __m256i bytes) {
    _mm256_storeu_si256(to, bytes);
}

/* Saturates 32 integers to bytes, in order. */
TW_INLINE __m256i narrow_to_bytes(const __m256i four[4]) {
    const __m256i bytes =
        _mm256_packus_epi16(_mm256_packs_epi32(four[0], four[1]), _mm256_packs_epi32(four[2], four[3]));
    return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

TW_INLINE __m256 load_8_floats(tw_type type, const void *row, int i) {
    if (type == TW_F32)
        return _mm256_loadu_ps((const float *)row + i);
    return _mm256_cvtepi32_ps(
        type == TW_U8 ? _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)((const uint8_t *)row + i)))
                      : _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)((const uint16_t *)row + i))));
}

TW_INLINE void store_32_floats(tw_type type, void *row, int i, const __m256 four[4]) {
    __m256i whole[4];
    for (int k = 0; k < 4; k++) {
        if (type == TW_F32)
            _mm256_storeu_ps((float *)row + i + 8 * k, four[k]);
        /* NaN passes the minimum and becomes the lowest integer, which packs to 0. */
        whole[k] = _mm256_cvtps_epi32(_mm256_min_ps(_mm256_set1_ps(65535), four[k]));
    }
    if (type == TW_U8)
        store_32((uint8_t *)row + i, narrow_to_bytes(whole));
    for (int k = 0; type == TW_U16 && k < 4; k += 2)
        store_32((uint16_t *)row + i + 8 * k,
                 _mm256_permute4x64_epi64(_mm256_packus_epi32(whole[k], whole[k + 1]), 0xD8));
}
#endif

#define TW_SAMPLE_TYPE (TW_IS_U8 ? TW_U8 : TW_IS_FLOAT ? TW_F32 : TW_U16)

/* A sum that starts at `bias` and takes in each row in turn, with fmaf. A bias of -0 changes nothing. */
typedef struct weighted_rows {
    const void *const *rows;
    const float *weights;
    int taps;
    float bias;
} weighted_rows;

/* Few enough sums to stay in registers through all the taps. */
enum { WEIGHED_AT_ONCE = 64 };

TW_INLINE void weigh_rows(weighted_rows sum, tw_type from, tw_type to, void *out, int count) {
    int i = 0;
#ifdef __AVX2__
    TW_EACH_BLOCK(i, count, WEIGHED_AT_ONCE) {
        __m256 sums[8];
        for (int k = 0; k < 8; k++)
            sums[k] = _mm256_set1_ps(sum.bias);
        for (int t = 0; t < sum.taps; t++)
            for (int k = 0; k < 8; k++)
                sums[k] = _mm256_fmadd_ps(load_8_floats(from, sum.rows[t], i + 8 * k),
                                          _mm256_set1_ps(sum.weights[t]), sums[k]);
        store_32_floats(to, out, i, sums);
        store_32_floats(to, out, i + 32, sums + 4);
    }
#endif
    for (; i < count; i += WEIGHED_AT_ONCE) {
        const int lanes = tw_min(count - i, WEIGHED_AT_ONCE);
        float sums[WEIGHED_AT_ONCE];
        for (int k = 0; k < WEIGHED_AT_ONCE; k++)
            sums[k] = sum.bias;
        for (int t = 0; t < sum.taps; t++)
            for (int k = 0; k < lanes; k++)
                sums[k] = fmaf(from == TW_F32 ? ((const float *)sum.rows[t])[i + k]
                                              : (float)((const sample *)sum.rows[t])[i + k],
                               sum.weights[t], sums[k]);
        for (int k = 0; k < lanes; k++)
            if (to == TW_U8)
                ((uint8_t *)out)[i + k] = (uint8_t)tw_round(tw_clamp_float(sums[k], 0, 255));
            else if (to == TW_U16)
                ((uint16_t *)out)[i + k] = (uint16_t)tw_round(tw_clamp_float(sums[k], 0, 65535));
            else
                ((float *)out)[i + k] = sums[k];
    }
}

static void weigh_samples(weighted_rows sum, sample *out, int count) {
    weigh_rows(sum, TW_SAMPLE_TYPE, TW_SAMPLE_TYPE, out, count);
}
static void weigh_into_floats(weighted_rows sum, float *out, int count) {
    weigh_rows(sum, TW_SAMPLE_TYPE, TW_F32, out, count);
}
static void weigh_floats(weighted_rows sum, sample *out, int count) {
    weigh_rows(sum, TW_F32, TW_SAMPLE_TYPE, out, count);
}

/* One row, times `*scale`, plus `offset`. */
static inline weighted_rows scaled_row(const void *const *row, const float *scale, float offset) {
    return (weighted_rows){row, scale, 1, offset};
}

static inline void widen_samples(const sample *samples, float *out, int count) {
    int i = 0;
#ifdef __AVX2__
    TW_EACH_BLOCK(i, count, 32) {
        for (int k = 0; k < 32; k += 8)
            _mm256_storeu_ps(out + i + k, load_8_floats(TW_SAMPLE_TYPE, samples + i, k));
    }
#endif
    for (; i < count; i++)
        out[i] = (float)samples[i];
}

static inline void saturate_floats(const void *in, sample *out, int count) {
    weigh_floats(scaled_row(&in, &(float){1}, -0.0F), out, count);
}

/* Pixels are taken apart this many at a time, which stay in L1. */
enum { CHUNK = 512 };
typedef sample channel_chunk[CHUNK + 32];

#ifdef __AVX2__
/* Each half of three registers holds a block of 16 bytes, of packed pixels or of one channel. */
TW_INLINE int split_source(int j, int channel, int block) {
    const int size = sizeof(sample), packed = (j / size * 3 + channel) * size + j % size;
    return packed / 16 == block ? packed % 16 : -1;
}
TW_INLINE int merge_source(int j, int channel, int block) {
    const int size = sizeof(sample), packed = (16 * block + j) / size;
    return packed % 3 == channel ? packed / 3 * size + j % size : -1;
}
#define TW_SPLIT(in, c)                                                                                      \
    (TW_SHUFFLE((in)[0], split_source, c, 0) | TW_SHUFFLE((in)[1], split_source, c, 1) |                     \
     TW_SHUFFLE((in)[2], split_source, c, 2))
#define TW_MERGE(in, block)                                                                                  \
    (TW_SHUFFLE((in)[0], merge_source, 0, block) | TW_SHUFFLE((in)[1], merge_source, 1, block) |             \
     TW_SHUFFLE((in)[2], merge_source, 2, block))
#endif

static void split_channels(const sample *restrict in, int channels, channel_chunk *restrict out, int count) {
    int x = 0;
#ifdef __AVX2__
    if (channels == 3)
        TW_EACH_BLOCK(x, count, 32 / (int)sizeof(sample)) {
            const __m128i *blocks = (const void *)(in + 3 * x);
            __m256i packed[3];
            for (int k = 0; k < 3; k++)
                packed[k] = _mm256_loadu2_m128i(blocks + 3 + k, blocks + k);
            store_32(out[0] + x, TW_SPLIT(packed, 0));
            store_32(out[1] + x, TW_SPLIT(packed, 1));
            store_32(out[2] + x, TW_SPLIT(packed, 2));
        }
#endif
    for (; channels == 3 && x < count; x++)
        for (int c = 0; c < 3; c++)
            out[c][x] = in[3 * x + c];
    for (; channels == 4 && x < count; x++)
        for (int c = 0; c < 4; c++)
            out[c][x] = in[4 * x + c];
}

static void merge_channels(channel_chunk *restrict in, int channels, sample *restrict out, int count) {
    int x = 0;
#ifdef __AVX2__
    if (channels == 3)
        TW_EACH_BLOCK(x, count, 32 / (int)sizeof(sample)) {
            const __m256i apart[3] = {load_32(in[0] + x), load_32(in[1] + x), load_32(in[2] + x)};
            const __m256i a = TW_MERGE(apart, 0), b = TW_MERGE(apart, 1), c = TW_MERGE(apart, 2);
            char *blocks = (char *)(out + 3 * x);
            store_32(blocks, _mm256_permute2x128_si256(a, b, 0x20));
            store_32(blocks + 32, _mm256_permute2x128_si256(c, a, 0x30));
            store_32(blocks + 64, _mm256_permute2x128_si256(b, c, 0x31));
        }
#endif
    for (; channels == 3 && x < count; x++)
        for (int c = 0; c < 3; c++)
            out[3 * x + c] = in[c][x];
    for (; channels == 4 && x < count; x++)
        for (int c = 0; c < 4; c++)
            out[4 * x + c] = in[c][x];
}

static void reverse_pixels(const char *in, int pixel_bytes, char *out, int count) {
    const int bytes = count * pixel_bytes;
    int i = 0;
#ifdef __AVX2__
    char sources[16];
    for (int j = 0; j < 16; j++)
        sources[j] = (char)(16 - (j / pixel_bytes + 1) * pixel_bytes + j % pixel_bytes);
    const __m128i order = _mm_loadu_si128((const void *)sources);
    /* The next store overwrites any part of a pixel. */
    for (const int step = 16 / pixel_bytes * pixel_bytes; i + 16 <= bytes; i += step)
        _mm_storeu_si128((void *)(out + i),
                         _mm_shuffle_epi8(_mm_loadu_si128((const void *)(in + bytes - i - 16)), order));
#endif
    for (; i < bytes; i += pixel_bytes)
        for (int j = 0; j < pixel_bytes; j++)
            out[i + j] = in[bytes - i - pixel_bytes + j];
}

static void look_up(const sample *table, const sample *in, sample *out, int count) {
    int i = 0;
#if defined(__AVX2__) && TW_SAMPLE_BITS == 8
    /* Each half of the table is eight shuffles of 16 entries. A shuffle gives 0 for a level below its own
     * entries, and holds their difference from the 16 before, so that the results telescope. */
    __m256i changes[16];
    for (int k = 0; k < 16; k++) {
        const __m128i *entries = (const void *)(table + 16 * k);
        changes[k] = _mm256_broadcastsi128_si256(
            _mm_loadu_si128(entries) ^ (k % 8 ? _mm_loadu_si128(entries - 1) : _mm_setzero_si128()));
    }
    TW_EACH_BLOCK(i, count, 32) {
        const __m256i levels = load_32(in + i);
        __m256i index = levels & _mm256_set1_epi8(127), dark = _mm256_setzero_si256(), light = dark;
        for (int k = 0; k < 8; k++, index = _mm256_sub_epi8(index, _mm256_set1_epi8(16))) {
            dark ^= _mm256_shuffle_epi8(changes[k], index);
            light ^= _mm256_shuffle_epi8(changes[8 + k], index);
        }
        store_32(out + i, _mm256_blendv_epi8(dark, light, levels));
    }
#endif
    for (; i < count; i++)
        out[i] = table[(int)in[i]];
}

/* In place, each value gains all those before it that are a multiple of `step` away. Sums may wrap. */
TW_INLINE void accumulate(uint32_t *values, int step, int count) {
    int i = 0;
#ifdef __AVX2__
    const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    const __m256i last_alike = _mm256_add_epi32(
        _mm256_set1_epi32(8 - step),
        _mm256_setr_epi32(0, 1 % step, 2 % step, 3 % step, 4 % step, 5 % step, 6 % step, 7 % step));
    for (__m256i carried = _mm256_setzero_si256(); i + 8 <= count; i += 8) {
        __m256i sums = load_32(values + i);
        if (step == 1) {
            /* Shifts within the halves are cheaper than permutations. */
            sums = _mm256_add_epi32(sums, _mm256_slli_si256(sums, 4));
            sums = _mm256_add_epi32(sums, _mm256_slli_si256(sums, 8));
            const __m256i ends = _mm256_shuffle_epi32(sums, 0xFF);
            sums = _mm256_add_epi32(sums, _mm256_permute2x128_si256(ends, ends, 0x08));
        }
        for (int span = step; step > 1 && span < 8; span *= 2) {
            const __m256i earlier = _mm256_sub_epi32(lanes, _mm256_set1_epi32(span));
            sums = _mm256_add_epi32(sums, _mm256_andnot_si256(_mm256_srai_epi32(earlier, 31),
                                                              _mm256_permutevar8x32_epi32(sums, earlier)));
        }
        store_32(values + i, _mm256_add_epi32(sums, carried));
        /* Where the step divides 8 the carry keeps its lanes, and no block waits for a permutation. */
        carried = _mm256_add_epi32(8 % step ? _mm256_permutevar8x32_epi32(carried, last_alike) : carried,
                                   _mm256_permutevar8x32_epi32(sums, last_alike));
    }
#endif
    for (i = tw_max(i, step); i < count; i++)
        values[i] += values[i - step];
}

/* Bit `bit` of each of 32 bytes. */
TW_INLINE void pack_bits(const uint8_t *bytes, int bit, uint8_t out[4]) {
#ifdef __AVX2__
    const int bits = _mm256_movemask_epi8(_mm256_slli_epi16(load_32(bytes), 7 - bit));
    memcpy(out, &bits, sizeof bits);
#else
    for (int k = 0; k < 4; k++) {
        uint64_t eight;
        memcpy(&eight, bytes + 8 * k, sizeof eight);
        out[k] = (uint8_t)((eight >> bit & 0x0101010101010101U) * 0x0102040810204080U >> 56);
    }
#endif
}

#endif
