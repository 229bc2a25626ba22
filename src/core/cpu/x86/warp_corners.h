/* Bilinear samples at scattered places. */
#ifndef TWINFRAME_CPU_X86_WARP_CORNERS_H
#define TWINFRAME_CPU_X86_WARP_CORNERS_H

#include "cpu/vectors.h"

#ifdef TW_HAVE_BYTE_PRODUCTS
/* From 8 bytes of an upper row and 8 of a lower, each channel's four corners. */
TW_INLINE int corner_source(int j, int channels) {
    return j / 4 + j % 2 * channels + j / 2 % 2 * 8;
}
TW_INLINE int packed_source(int j, int channels) {
    return j / channels * 4 + j % channels;
}

TW_INLINE __m128i load_corners(const char *upper, size_t stride) {
    return _mm_castps_si128(
        _mm_loadh_pi(_mm_castsi128_ps(_mm_loadl_epi64((const void *)upper)), (const void *)(upper + stride)));
}

TW_INLINE __m256i mix_corners(__m256i corners, __m256i across, __m256i down) {
    const __m256i sum = _mm256_madd_epi16(_mm256_maddubs_epi16(corners, across), down);
    return _mm256_srli_epi32(_mm256_add_epi32(sum, _mm256_set1_epi32(512)), 10);
}

/* Eight pixels of tw_warp_mix, whose upper left corners lie `offsets` bytes from `upper` and three pixels or
 * more from the right edge. */
TW_INLINE void mix_8_pixels(const char *upper, size_t stride, int channels, const int *offsets, const int *xs,
                            const int *ys, uint8_t *out) {
    const __m256i x = load_32(xs), y = load_32(ys);
    /* 32 - f beside f, as two pairs of bytes and as one pair of words. */
    const __m256i right = x & _mm256_set1_epi32(31), below = y & _mm256_set1_epi32(31);
    const __m256i across =
        _mm256_add_epi32(_mm256_mullo_epi32(right, word_pairs(255, 255)), word_pairs(32, 32));
    const __m256i down = _mm256_slli_epi32(below, 16) | _mm256_sub_epi32(_mm256_set1_epi32(32), below);
    if (channels == 1) {
        const __m256i corners = _mm256_blend_epi16(
            gather_8(upper, offsets, 1), _mm256_slli_epi32(gather_8(upper + stride, offsets, 1), 16), 0xAA);
        const __m256i mixed = mix_corners(corners, across, down);
        _mm_storel_epi64((void *)out,
                         _mm256_castsi256_si128(narrow_to_bytes((__m256i[]){mixed, mixed, mixed, mixed})));
        return;
    }
    __m256i mixed[4];
    for (int k = 0; k < 4; k++) {
        const __m256i rows = _mm256_setr_m128i(load_corners(upper + offsets[k], stride),
                                               load_corners(upper + offsets[k + 4], stride));
        const __m256i own = _mm256_set1_epi32(0x03020100 + 0x04040404 * k);
        mixed[k] = mix_corners(TW_SHUFFLE(rows, corner_source, channels), _mm256_shuffle_epi8(across, own),
                               _mm256_shuffle_epi8(down, own));
    }
    __m256i pixels =
        _mm256_packus_epi16(_mm256_packs_epi32(mixed[0], mixed[1]), _mm256_packs_epi32(mixed[2], mixed[3]));
    if (channels == 3)
        pixels = _mm256_permutevar8x32_epi32(TW_SHUFFLE(pixels, packed_source, 3),
                                             _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 7, 7));
    _mm_storeu_si128((void *)out, _mm256_castsi256_si128(pixels));
    const __m128i rest = _mm256_extracti128_si256(pixels, 1);
    memcpy(out + 16, &rest, channels == 3 ? 8 : 16);
}
#elif defined(__AVX2__)
/* Eight lanes of TW_VALUE, on which C's operators work. */
typedef TW_VALUE value_lanes __attribute__((vector_size(32)));

TW_INLINE value_lanes mix_values(const value_lanes corners[4], value_lanes right, value_lanes down) {
    const value_lanes sum = (corners[0] * (32 - right) + corners[1] * right) * (32 - down) +
                            (corners[2] * (32 - right) + corners[3] * right) * down;
#if TW_SAMPLE_BITS == 32
    return sum * (1.0F / 1024);
#else
    return (sum + 512) >> 10;
#endif
}

TW_INLINE value_lanes fractions_of(const int *positions) {
    const __m256i whole = _mm256_and_si256(load_32(positions), _mm256_set1_epi32(31));
    return TW_IS_FLOAT ? (value_lanes)_mm256_cvtepi32_ps(whole) : (value_lanes)whole;
}

/* Four samples from each of two places. */
TW_INLINE value_lanes load_two_fours(const char *first, const char *second) {
    return (value_lanes)(TW_IS_FLOAT ? _mm256_loadu2_m128i((const void *)second, (const void *)first)
                                     : _mm256_cvtepu16_epi32(
                                           _mm_unpacklo_epi64(_mm_loadl_epi64((const void *)first),
                                                              _mm_loadl_epi64((const void *)second))));
}

TW_INLINE void store_values(sample *out, value_lanes made, int half, int count) {
    __m128i four = half ? _mm256_extracti128_si256((__m256i)made, 1) : _mm256_castsi256_si128((__m256i)made);
    four = TW_IS_FLOAT ? four : _mm_packus_epi32(four, four);
    memcpy(out, &four, sizeof *out * (size_t)count);
}

/* As for u8. */
TW_INLINE void mix_8_pixels(const char *upper, size_t stride, int channels, const int *offsets, const int *xs,
                            const int *ys, sample *out) {
    const value_lanes right = fractions_of(xs), down = fractions_of(ys);
    value_lanes corners[4];
    if (channels == 1) {
        for (int k = 0; k < 4; k++) {
            const __m256i words =
                gather_8(upper + k / 2 * stride + (TW_IS_FLOAT ? k % 2 * 4 : 0), offsets, 1);
            corners[k] = (value_lanes)(TW_IS_FLOAT ? words
                                       : k % 2     ? _mm256_srli_epi32(words, 16)
                                                   : _mm256_and_si256(words, _mm256_set1_epi32(65535)));
        }
        for (int half = 0; half < 2; half++)
            store_values(out + 4 * half, mix_values(corners, right, down), half, 4);
        return;
    }
    /* Pixels i and i + 4 share a register. RGB is stored four wide, and the next pixel overwrites the extra.
     */
    value_lanes mixed[4];
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 4; k++) {
            const char *corner = upper + k / 2 * stride + k % 2 * channels * sizeof *out;
            corners[k] = load_two_fours(corner + offsets[i], corner + offsets[i + 4]);
        }
        const __m256i own = _mm256_set1_epi32(i);
        mixed[i] = mix_values(corners, (value_lanes)_mm256_permutevar_ps((__m256)right, own),
                              (value_lanes)_mm256_permutevar_ps((__m256)down, own));
    }
    for (int i = 0; i < 8; i++)
        store_values(out + i * channels, mixed[i % 4], i / 4, i < 7 ? 4 : channels);
}
#endif

#endif
