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

/* transform_pixels: each pixel's first three channels by a matrix, whose last column is the offset. A fourth
 * is kept. */
#if defined(__AVX2__) && TW_SAMPLE_BITS == 32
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
#elif defined(__AVX2__)
/* Each 16 bytes work on four pixels, which come from one register or, as 16 bits, from two. */
enum { PIXEL_REGISTERS = sizeof(sample), PIXELS_IN_16 = 4 / PIXEL_REGISTERS };

TW_INLINE int widened_source(int j, int channels, int channel, int which) {
    const int size = sizeof(sample), pixel = j / 4 - which * PIXELS_IN_16;
    return pixel >= 0 && pixel < PIXELS_IN_16 && j % 4 < size ? (pixel * channels + channel) * size + j % 4
                                                              : -1;
}
/* From planes of four samples, of which the shuffled register holds those from channel `first` on. */
TW_INLINE int woven_source(int j, int channels, int first, int which) {
    const int size = sizeof(sample), pixel = j / size / channels, channel = j / size % channels;
    const int source = ((channel - first) * 4 + which * PIXELS_IN_16 + pixel) * size + j % size;
    return pixel < PIXELS_IN_16 && channel < 3 && source >= 0 && source < 16 ? source : -1;
}
TW_INLINE int alpha_source(int j, int channels) {
    return j / (int)sizeof(sample) % channels == 3 ? j : -1;
}

TW_INLINE int transform_pixels(const float rows[3][4], int channels, const sample *in, sample *out,
                               int width) {
    floats matrix[3][4];
#pragma GCC unroll 12
    for (int k = 0; k < 12; k++)
        matrix[k / 4][k % 4] = TW_X86(set1_ps)(rows[k / 4][k % 4]);
    const int step = FLOAT_LANES / PIXEL_REGISTERS * channels;
    int x = 0;
    /* RGB fills three quarters of a register, and the next store overwrites the rest. */
    for (; x + FLOAT_LANES + (channels == 3 ? FLOAT_LANES / 2 : 0) <= width; x += FLOAT_LANES) {
        packed pixels[2] = {0}, whole[3];
        floats planes[3];
        for (int r = 0; r < PIXEL_REGISTERS; r++) {
            pixels[r] = load_packed(in + x * channels + r * step);
            pixels[r] = channels == 3 ? TW_SPREAD_TWELVES(pixels[r]) : pixels[r];
        }
        for (int c = 0; c < 3; c++) {
            packed wide = TW_SHUFFLE_PACKED(pixels[0], widened_source, channels, c, 0);
            if (!TW_IS_U8)
                wide |= TW_SHUFFLE_PACKED(pixels[1], widened_source, channels, c, 1);
            planes[c] = TW_X86(cvtepi32_ps)(wide);
        }
        for (int c = 0; c < 3; c++) {
            floats sum = matrix[c][3];
            for (int k = 0; k < 3; k++)
                sum = TW_X86(fmadd_ps)(planes[k], matrix[c][k], sum);
            whole[c] = round_for_packing(sum);
        }
        const packed first = TW_IS_U8 ? TW_X86(packus_epi16)(TW_X86(packs_epi32)(whole[0], whole[1]),
                                                             TW_X86(packs_epi32)(whole[2], whole[2]))
                                      : TW_X86(packus_epi32)(whole[0], whole[1]);
        for (int r = 0; r < PIXEL_REGISTERS; r++) {
            packed made = TW_SHUFFLE_PACKED(first, woven_source, channels, 0, r);
            if (!TW_IS_U8)
                made |=
                    TW_SHUFFLE_PACKED(TW_X86(packus_epi32)(whole[2], whole[2]), woven_source, channels, 2, r);
            if (channels == 3)
                made = TW_CLOSE_TWELVES(made);
            else
                made |= TW_SHUFFLE_PACKED(pixels[r], alpha_source, channels);
            store_packed(out + x * channels + r * step, made);
        }
    }
    return x;
}
#endif

#endif
