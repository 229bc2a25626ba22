/* Weighted sums of a pixel's channels. Each does as much of a row as it can and returns how much. */
#ifndef TWINFRAME_CPU_X86_CHANNEL_SUMS_H
#define TWINFRAME_CPU_X86_CHANNEL_SUMS_H

#include "cpu/vectors.h"

#ifdef TW_HAVE_BYTE_PRODUCTS
/* Channels `first` and the next of four pixels, as words. */
TW_INLINE int channel_pair_source(int j, int channels, int first) {
    return j % 2 || first + j / 2 % 2 > 2 ? -1 : j / 4 * channels + first + j / 2 % 2;
}

/* The rounded sum of a pixel's first three channels, by weights of 15 bits. */
TW_INLINE int weigh_channels(const uint8_t *in, int channels, const int weights[3], uint8_t *out, int width) {
    const __m256i first_two = word_pairs(weights[0], weights[1]), third = word_pairs(weights[2], 0);
    int x = 0;
    /* A load of four RGB pixels reaches into two more. */
    TW_EACH_BLOCK(x, width - 2, 32) {
        __m256i sums[4];
        for (int k = 0; k < 4; k++) {
            const uint8_t *first = in + (x + 8 * k) * channels;
            const __m256i pixels =
                _mm256_loadu2_m128i((const void *)(first + 4 * channels), (const void *)first);
            const __m256i sum = _mm256_add_epi32(
                _mm256_madd_epi16(TW_SHUFFLE(pixels, channel_pair_source, channels, 0), first_two),
                _mm256_madd_epi16(TW_SHUFFLE(pixels, channel_pair_source, channels, 2), third));
            sums[k] = _mm256_srli_epi32(_mm256_add_epi32(sum, _mm256_set1_epi32(1 << 14)), 15);
        }
        store_32(out + x, narrow_to_bytes(sums));
    }
    return x;
}

#endif

#ifdef __AVX2__
/* Each pixel's first three channels by a matrix, whose last column is the offset. A fourth is kept. */
TW_INLINE int transform_pixels(const float rows[3][4], int channels, const float *in, float *out, int width) {
    __m128 columns[4];
    for (int k = 0; k < 4; k++)
        columns[k] = _mm_setr_ps(rows[0][k], rows[1][k], rows[2][k], 0);
    /* RGB is stored four wide, and the next pixel overwrites the extra one. */
    const int count = channels == 3 ? width - 1 : width;
    for (const float *end = in + count * channels; in < end; in += channels, out += channels) {
        __m128 sum = columns[3];
        for (int k = 0; k < 3; k++)
            sum = _mm_fmadd_ps(_mm_set1_ps(in[k]), columns[k], sum);
        _mm_storeu_ps(out, channels == 4 ? _mm_blend_ps(sum, _mm_loadu_ps(in), 8) : sum);
    }
    return count;
}

#endif

#endif
