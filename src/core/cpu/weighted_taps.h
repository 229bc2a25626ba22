/* Weighted sums of rows, kept in registers through all the taps. As in vectors.h, each is plain C with an x86
 * form before it. */
#ifndef TWINFRAME_CPU_WEIGHTED_TAPS_H
#define TWINFRAME_CPU_WEIGHTED_TAPS_H

#include "ops/smooth.h"
#include "vectors.h"

/* A sum that starts at `bias` and takes in each row in turn, with fmaf. A bias of -0 changes nothing. */
typedef struct weighted_rows {
    const void *const *rows;
    const float *weights;
    int taps;
    float bias;
    const void *ahead; /* a row of samples to fetch meanwhile, or NULL */
} weighted_rows;

/* Few enough sums to stay in registers through all the taps. */
enum { WEIGHED_AT_ONCE = 64 };

TW_INLINE float tap_at(const void *row, tw_type type, int i) {
    return type == TW_F32 ? ((const float *)row)[i] : (float)((const sample *)row)[i];
}

/* When it is `mirrored`, rows[-t] is added to rows[t] first, as in tw_gaussian_tap. */
TW_INLINE void weigh_rows(weighted_rows sum, bool mirrored, tw_type from, tw_type to, void *out, int count) {
    int i = 0;
#ifdef __AVX2__
    TW_EACH_BLOCK(i, count, 8 * FLOAT_LANES) {
        if (sum.ahead)
            fetch_samples(sum.ahead, i, 8 * FLOAT_LANES);
        floats sums[8];
        for (int k = 0; k < 8; k++)
            sums[k] = TW_X86(set1_ps)(sum.bias);
        for (int t = 0; t < (mirrored ? 1 : sum.taps); t++)
            for (int k = 0; k < 8; k++)
                sums[k] = TW_X86(fmadd_ps)(load_floats(from, sum.rows[t], (ptrdiff_t)i + FLOAT_LANES * k),
                                           TW_X86(set1_ps)(sum.weights[t]), sums[k]);
        for (int t = 1; mirrored && t < sum.taps; t++)
            for (int k = 0; k < 8; k++)
                sums[k] = TW_X86(fmadd_ps)(load_floats(from, sum.rows[-t], (ptrdiff_t)i + FLOAT_LANES * k) +
                                               load_floats(from, sum.rows[t], (ptrdiff_t)i + FLOAT_LANES * k),
                                           TW_X86(set1_ps)(sum.weights[t]), sums[k]);
        store_floats(to, out, i, sums);
        store_floats(to, out, i + 4 * FLOAT_LANES, sums + 4);
    }
#endif
    for (; i < count; i += WEIGHED_AT_ONCE) {
        const int lanes = tw_min(count - i, WEIGHED_AT_ONCE);
        float sums[WEIGHED_AT_ONCE];
        for (int k = 0; k < WEIGHED_AT_ONCE; k++)
            sums[k] = sum.bias;
        for (int t = 0; t < sum.taps; t++)
            for (int k = 0; k < lanes; k++)
                sums[k] = mirrored && t > 0
                              ? tw_gaussian_tap(sums[k], sum.weights[t], tap_at(sum.rows[-t], from, i + k),
                                                tap_at(sum.rows[t], from, i + k))
                              : fmaf(tap_at(sum.rows[t], from, i + k), sum.weights[t], sums[k]);
        for (int k = 0; k < lanes; k++)
            if (to == TW_U8)
                ((uint8_t *)out)[i + k] = (uint8_t)tw_round(tw_clamp_float(sums[k], 0, 255));
            else if (to == TW_U16)
                ((uint16_t *)out)[i + k] = (uint16_t)tw_round(tw_clamp_float(sums[k], 0, 65535));
            else
                ((float *)out)[i + k] = sums[k];
    }
}

static inline void weigh_samples(weighted_rows sum, sample *out, int count) {
    weigh_rows(sum, false, TW_SAMPLE_TYPE, TW_SAMPLE_TYPE, out, count);
}
static inline void weigh_into_floats(weighted_rows sum, float *out, int count) {
    weigh_rows(sum, false, TW_SAMPLE_TYPE, TW_F32, out, count);
}
static inline void weigh_floats(weighted_rows sum, sample *out, int count) {
    weigh_rows(sum, false, TW_F32, TW_SAMPLE_TYPE, out, count);
}

/* One row, times `*scale`, plus `offset`. */
static inline weighted_rows scaled_row(const void *const *row, const float *scale, float offset) {
    return (weighted_rows){row, scale, 1, offset};
}

static inline void widen_samples(const sample *samples, float *out, int count, const sample *ahead) {
    int i = 0;
#ifdef __AVX2__
    TW_EACH_BLOCK(i, count, BLOCK) {
        fetch_samples(ahead, i, BLOCK);
        for (int k = 0; k < BLOCK; k += FLOAT_LANES)
            TW_X86(storeu_ps)(out + i + k, load_floats(TW_SAMPLE_TYPE, samples + i, k));
    }
#endif
    (void)ahead;
    for (; i < count; i++)
        out[i] = (float)samples[i];
}

static inline void saturate_floats(const void *in, sample *out, int count, const void *ahead) {
    weigh_floats((weighted_rows){&in, &(float){1}, 1, -0.0F, ahead}, out, count);
}

#if TW_SAMPLE_BITS == 8
/* Rows of bytes by symmetric weights that add up to 256, two rows to an instruction. That saturates, so it
 * takes a large weight in several goes. */
typedef struct byte_taps {
    int count;
    struct {
        int distance;
        uint32_t weights; /* of the row before and the row after, twice over */
    } pairs[128 + 4];
} byte_taps;

static inline void list_byte_taps(const uint8_t *weights, int radius, byte_taps *taps) {
    taps->count = 0;
    for (int k = 0; k <= radius; k++)
        for (int left = k ? 2 * weights[k] : weights[0]; left > 0; left -= 128) {
            const uint32_t both = (uint32_t)tw_min(left, 128);
            taps->pairs[taps->count].distance = k;
            taps->pairs[taps->count++].weights = (both / 2 | (both - both / 2) << 8) * 0x10001;
        }
}

/* Sums start at `bias`. */
static inline void weigh_bytes(const byte_taps *taps, const uint8_t *const *centre, uint16_t bias,
                               uint16_t *out, int count, const void *ahead) {
    int i = 0;
#ifdef __AVX2__
    TW_EACH_BLOCK(i, count, 2 * PACKED_BYTES) {
        fetch_samples(ahead, i, 2 * PACKED_BYTES);
        packed sums[4];
        for (int k = 0; k < 4; k++)
            sums[k] = TW_X86(set1_epi16)((short)bias);
        for (int t = 0; t < taps->count; t++) {
            const packed weights = TW_X86(set1_epi32)((int)taps->pairs[t].weights);
            for (int k = 0; k < 2; k++) {
                const packed before = load_packed(centre[-taps->pairs[t].distance] + i + k * PACKED_BYTES),
                             after = load_packed(centre[taps->pairs[t].distance] + i + k * PACKED_BYTES);
                sums[2 * k] = TW_X86(add_epi16)(
                    sums[2 * k], TW_X86(maddubs_epi16)(TW_X86(unpacklo_epi8)(before, after), weights));
                sums[2 * k + 1] = TW_X86(add_epi16)(
                    sums[2 * k + 1], TW_X86(maddubs_epi16)(TW_X86(unpackhi_epi8)(before, after), weights));
            }
        }
        for (int k = 0; k < 4; k += 2) {
            store_packed(out + i + k * PACKED_BYTES / 2, TW_FIRST_UNPACKED(sums[k], sums[k + 1]));
            store_packed(out + i + (k + 1) * PACKED_BYTES / 2, TW_SECOND_UNPACKED(sums[k], sums[k + 1]));
        }
    }
#endif
    (void)ahead;
    for (int k = i; k < count; k++)
        out[k] = bias;
    for (int t = 0; i < count && t < taps->count; t++) {
        const uint8_t *before = centre[-taps->pairs[t].distance], *after = centre[taps->pairs[t].distance];
        const uint16_t first = taps->pairs[t].weights & 255, second = taps->pairs[t].weights >> 24;
        TW_INDEPENDENT
        for (int k = i; k < count; k++)
            out[k] = (uint16_t)(out[k] + first * before[k] + second * after[k]);
    }
}

/* The instruction takes signed words, so each has this added, and wraps. */
enum { WORD_BIAS = 32768 };

/* The rounded sum of such words, `step` apart, by such weights, in 16 fewer bits. */
static inline void weigh_words(const uint16_t *centre, int step, const uint8_t *weights, int radius,
                               uint8_t *out, int count, const void *ahead) {
    int i = 0;
#ifdef __AVX2__
    enum { WORDS = PACKED_BYTES / 2 };
    uint32_t doubled[TW_MAX_RADIUS + 1];
    for (int t = 0; t <= radius; t++)
        doubled[t] = weights[t] * (t ? 0x10001U : 1);
    TW_EACH_BLOCK(i, count, 4 * WORDS) {
        fetch_samples(ahead, i, 4 * WORDS);
        packed sums[8];
        for (int k = 0; k < 8; k++)
            sums[k] = TW_X86(set1_epi32)(WORD_BIAS * 256 + 32768);
        const uint16_t *left = centre + i, *right = left;
        for (int t = 0; t <= radius; t++, left -= step, right += step) {
            const packed weight = TW_X86(set1_epi32)((int)doubled[t]);
            for (int k = 0; k < 4; k++) {
                const packed before = load_packed(left + k * WORDS), after = load_packed(right + k * WORDS);
                sums[2 * k] = TW_X86(add_epi32)(
                    sums[2 * k], TW_X86(madd_epi16)(TW_X86(unpacklo_epi16)(before, after), weight));
                sums[2 * k + 1] = TW_X86(add_epi32)(
                    sums[2 * k + 1], TW_X86(madd_epi16)(TW_X86(unpackhi_epi16)(before, after), weight));
            }
        }
        for (int k = 0; k < 8; k++)
            sums[k] = TW_X86(srli_epi32)(sums[k], 16);
        for (int k = 0; k < 8; k += 4)
            store_packed(out + i + k * WORDS / 2,
                         TW_PAIR_ORDER(TW_X86(packus_epi16)(TW_X86(packs_epi32)(sums[k], sums[k + 1]),
                                                            TW_X86(packs_epi32)(sums[k + 2], sums[k + 3]))));
    }
#endif
    (void)ahead;
    for (; i < count; i += WEIGHED_AT_ONCE) {
        const int lanes = tw_min(count - i, WEIGHED_AT_ONCE);
        int sums[WEIGHED_AT_ONCE];
        for (int k = 0; k < lanes; k++)
            sums[k] = WORD_BIAS * 256 + (int16_t)centre[i + k] * weights[0];
        for (int t = 1; t <= radius; t++)
            for (int k = 0; k < lanes; k++)
                sums[k] += (int16_t)centre[i + k - t * step] * weights[t] +
                           (int16_t)centre[i + k + t * step] * weights[t];
        for (int k = 0; k < lanes; k++)
            out[i + k] = tw_gaussian_fixed_result((uint32_t)sums[k]);
    }
}

#endif

#endif
