/* The few row loops for which compilers write poor vector code. Each is plain C, with an x86 form before it
 * that gives the same bytes. No output may overlap an input. */
#ifndef TWINFRAME_CPU_VECTORS_H
#define TWINFRAME_CPU_VECTORS_H

#include "sweep.h"

#include <twinframe/image.h>

#ifdef __AVX2__
#include "x86/registers.h"
#endif

#define TW_SAMPLE_TYPE (TW_IS_U8 ? TW_U8 : TW_IS_FLOAT ? TW_F32 : TW_U16)

static void look_up(const sample *table, const sample *in, sample *out, int count) {
    int i = 0;
#if defined(__AVX2__) && TW_SAMPLE_BITS == 8
    /* Each half of the table is eight shuffles of 16 entries. A shuffle gives 0 for a level below its own
     * entries, and holds their difference from the 16 before, so that the results telescope. */
    packed changes[16];
    for (int k = 0; k < 16; k++) {
        const __m128i *entries = (const void *)(table + 16 * k);
        changes[k] = TW_IN_EACH_16(_mm_loadu_si128(entries) ^
                                   (k % 8 ? _mm_loadu_si128(entries - 1) : _mm_setzero_si128()));
    }
    TW_EACH_BLOCK(i, count, PACKED_BYTES) {
        const packed levels = load_packed(in + i);
        packed index = levels & TW_X86(set1_epi8)(127), dark = {0}, light = {0};
        for (int k = 0; k < 8; k++, index = TW_X86(sub_epi8)(index, TW_X86(set1_epi8)(16))) {
            dark ^= TW_X86(shuffle_epi8)(changes[k], index);
            light ^= TW_X86(shuffle_epi8)(changes[8 + k], index);
        }
        store_packed(out + i, TW_BY_SIGN(dark, light, levels));
    }
#endif
    for (; i + 8 <= count; i += 8) {
        /* Read first: an output might be the next entry, for all the compiler knows. */
        sample found[8];
        for (int k = 0; k < 8; k++)
            found[k] = table[(size_t)in[i + k]];
        for (int k = 0; k < 8; k++)
            out[i + k] = found[k];
    }
    for (; i < count; i++)
        out[i] = table[(size_t)in[i]];
}

/* For doubles that must stay in registers from step to step. C's operators work on either form. */
#ifdef __AVX2__
typedef __m256d doubles;
enum { DOUBLE_LANES = 4 };
#else
typedef double doubles;
enum { DOUBLE_LANES = 1 };
#endif

TW_INLINE doubles load_doubles(const double *from) {
#ifdef __AVX2__
    return _mm256_loadu_pd(from);
#else
    return *from;
#endif
}

TW_INLINE void store_doubles(double *to, doubles x) {
#ifdef __AVX2__
    _mm256_storeu_pd(to, x);
#else
    *to = x;
#endif
}

TW_INLINE void store_as_floats(float *to, doubles x) {
#ifdef __AVX2__
    _mm_storeu_ps(to, _mm256_cvtpd_ps(x));
#else
    *to = (float)x;
#endif
}

/* An ordinary store first reads the line that it fills, which is a third of a point operator's traffic.
 * These do not. They need a row that starts a cache line, and end_streaming before another thread reads it.
 */
static inline bool can_stream_to(const void *row) {
#ifdef __AVX2__
    return (uintptr_t)row % CACHE_LINE == 0;
#else
    (void)row;
    return false;
#endif
}

TW_INLINE void stream_block(sample *out, const sample block[BLOCK]) {
#ifdef __AVX2__
    for (int k = 0; k < BLOCK; k += 32 / (int)sizeof *out)
        _mm256_stream_si256((void *)(out + k), load_32(block + k));
#else
    memcpy(out, block, sizeof *out * BLOCK);
#endif
}

static inline void end_streaming(void) {
#ifdef __AVX2__
    _mm_sfence();
#endif
}

/* Sets out[i] to the expression for each `i` below `count`. */
#define TW_FILL_ROW(work, out, count, ...)                                                                   \
    do {                                                                                                     \
        ptrdiff_t block = 0;                                                                                 \
        for (const bool streams = (work)->streams && can_stream_to(out);                                     \
             streams && block + BLOCK <= (count); block += BLOCK) {                                          \
            sample streamed[BLOCK];                                                                          \
            for (ptrdiff_t k = 0; k < BLOCK; k++) {                                                          \
                const ptrdiff_t i = block + k;                                                               \
                streamed[k] = (__VA_ARGS__);                                                                 \
            }                                                                                                \
            stream_block((out) + block, streamed);                                                           \
        }                                                                                                    \
        TW_INDEPENDENT                                                                                       \
        for (ptrdiff_t i = block; i < (count); i++)                                                          \
            (out)[i] = (__VA_ARGS__);                                                                        \
    } while (0)

/* From a table of floats or of 32-bit integers. */
static inline void look_up_words(const void *table, const int *indices, void *out, int count) {
    int i = 0;
#ifdef __AVX2__
    TW_EACH_BLOCK(i, count, 16) {
        for (int k = 0; k < 16; k += 8)
            store_32((uint32_t *)out + i + k, gather_8(table, indices + i + k, 4));
    }
#endif
    for (; i < count; i++)
        memcpy((uint32_t *)out + i, (const uint32_t *)table + indices[i], sizeof(uint32_t));
}

/* Each total is the one a pixel before it plus its own change, and may wrap; `totals` has a pixel before its
 * first. It reads and writes up to seven values past the ends. */
TW_INLINE void accumulate(const uint32_t *changes, int channels, uint32_t *totals, int count) {
    int i = 0;
#ifdef __AVX2__
    for (__m256i carried = _mm256_set1_epi32((int)totals[-1]); channels == 1 && i < count; i += 8) {
        __m256i sums = load_32(changes + i);
        sums = _mm256_add_epi32(sums, _mm256_slli_si256(sums, 4));
        sums = _mm256_add_epi32(sums, _mm256_slli_si256(sums, 8));
        const __m256i ends = _mm256_shuffle_epi32(sums, 0xFF),
                      swapped = _mm256_permute2x128_si256(ends, ends, 0x01);
        sums = _mm256_add_epi32(sums, _mm256_blend_epi32(_mm256_setzero_si256(), swapped, 0xF0));
        store_32(totals + i, _mm256_add_epi32(sums, carried));
        carried = _mm256_add_epi32(carried, _mm256_add_epi32(ends, swapped));
    }
    /* RGB is summed four wide, and the next pixel overwrites the extra one. */
    for (__m128i sums = _mm_loadu_si128((const void *)(totals - channels)); i < count; i += 2 * channels)
        for (int k = i; k < i + 2 * channels; k += channels) {
            sums = _mm_add_epi32(sums, _mm_loadu_si128((const void *)(changes + k)));
            _mm_storeu_si128((void *)(totals + k), sums);
        }
#endif
    for (; i < count; i++)
        totals[i] = totals[i - channels] + changes[i];
}

/* A bit for each that is negative. */
TW_INLINE int signs_of_8(const int values[8]) {
#ifdef __AVX2__
    return _mm256_movemask_ps(_mm256_castsi256_ps(load_32(values)));
#else
    int signs = 0;
    for (int k = 0; k < 8; k++)
        signs |= (values[k] < 0) << k;
    return signs;
#endif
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

TW_INLINE int count_bits(uint64_t bits) {
#ifdef __AVX2__
    return (int)_mm_popcnt_u64(bits);
#else
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
#endif
}

/* Each bit becomes a byte, of 0 or 255. */
static inline void unpack_bits(const uint8_t *bits, uint8_t *out, int count) {
    const uint64_t own_bit = 0x8040201008040201U, ones = 0x0101010101010101U;
    int i = 0;
#ifdef __AVX2__
    for (const __m256i own = _mm256_set1_epi64x((int64_t)own_bit); i + 32 <= count; i += 32) {
        int four;
        memcpy(&four, bits + i / 8, sizeof four);
        const __m256i spread =
            _mm256_shuffle_epi8(_mm256_set1_epi32(four), _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones));
        store_32(out + i, _mm256_cmpeq_epi8(spread & own, own));
    }
#endif
    for (; i + 8 <= count; i += 8) {
        const uint64_t eight = (((bits[i / 8] * ones & own_bit) + 127 * ones) >> 7 & ones) * 255;
        memcpy(out + i, &eight, sizeof eight);
    }
    for (; i < count; i++)
        out[i] = bits[i / 8] >> i % 8 & 1 ? 255 : 0;
}

#endif
