/* Sums of products that compilers do not find: of neighbours within a register, or of scattered pairs. Each
 * does as much of a row as it can and returns how much, and the kernel's own loop does the rest. */
#ifndef TWINFRAME_CPU_PRODUCTS_H
#define TWINFRAME_CPU_PRODUCTS_H

#include "kernels.h"
#include "vectors.h"

#if defined(__AVX2__) && TW_SAMPLE_BITS == 8
#define TW_HAVE_BYTE_PRODUCTS

TW_INLINE __m256i word_pairs(int low, int high) {
    return _mm256_set1_epi32(low | high << 16);
}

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

/* Each of four channels of the first pixel in 8 bytes, or the second, in a word of its own. */
TW_INLINE int pixel_source(int j, int channels, int second) {
    return j % 4 ? -1 : j / 4 + second * channels;
}

/* Two taps each way in floats, straight from the pixels that they need. `across` holds each pixel's first
 * weight, and `pitch` further its second. It reads 8 bytes from each of `firsts`, and writes one float past
 * `out`. */
TW_INLINE int weigh_corners(const void *const rows[2], const float down[2], int channels, const int *firsts,
                            const float *across, size_t pitch, float *out, int width,
                            const uint8_t *const ahead[2]) {
    const __m256 by_row[2] = {_mm256_set1_ps(down[0]), _mm256_set1_ps(down[1])};
    int x = 0;
    for (; x + 2 <= width; x += 2) {
        const ptrdiff_t one = (ptrdiff_t)firsts[x] * channels, other = (ptrdiff_t)firsts[x + 1] * channels;
        __m256 left = _mm256_setzero_ps(), right = left;
        for (int k = 0; k < 2; k++) {
            const uint8_t *row = rows[k];
            fetch_samples(ahead[k], one, 1);
            const __m256i pairs = _mm256_blend_epi32(
                _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)(row + one))),
                _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)(row + other))), 0xF0);
            left = _mm256_fmadd_ps(_mm256_cvtepi32_ps(TW_SHUFFLE(pairs, pixel_source, channels, 0)),
                                   by_row[k], left);
            right = _mm256_fmadd_ps(_mm256_cvtepi32_ps(TW_SHUFFLE(pairs, pixel_source, channels, 1)),
                                    by_row[k], right);
        }
        __m256 weights[2];
        for (size_t t = 0; t < 2; t++)
            weights[t] = _mm256_blend_ps(_mm256_set1_ps(across[t * pitch + x]),
                                         _mm256_set1_ps(across[t * pitch + x + 1]), 0xF0);
        _mm256_storeu2_m128(out + (x + 1) * channels, out + x * channels,
                            _mm256_fmadd_ps(right, weights[1], left * weights[0]));
    }
    return x;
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
    memcpy(out + 16, &rest, 8 * (size_t)channels - 16);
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

TW_INLINE __m256 add_tap(__m256 sum, __m256 weight, __m256 x) {
    /* A padding tap must not bring in a NaN. */
    if (TW_IS_FLOAT)
        x = _mm256_and_ps(x, _mm256_cmp_ps(weight, _mm256_setzero_ps(), _CMP_NEQ_UQ));
    return _mm256_fmadd_ps(x, weight, sum);
}

/* For each pixel, the sum of `taps` pixels from its first, by its own weights, whose rows are `pitch` apart.
 * It reads up to seven floats past `in`, and writes one past `out`. Meanwhile it fetches the same pixels of
 * the row `ahead`. */
TW_INLINE int weigh_runs(const float *in, int channels, const int *firsts, const float *weights, size_t pitch,
                         int taps, float *out, int width, const sample *ahead) {
    int x = 0;
    for (; channels == 1 && x + 8 <= width; x += 8) {
        fetch_samples(ahead, firsts[x], 1);
        __m256 sum = _mm256_setzero_ps();
        /* Where the image grows, one register holds what all eight need of a tap. */
        const bool is_near = firsts[x + 7] - firsts[x] < 8;
        for (int t = 0; is_near && t < taps; t++)
            sum = add_tap(sum, _mm256_loadu_ps(weights + (size_t)t * pitch + x),
                          _mm256_permutevar8x32_ps(
                              _mm256_loadu_ps(in + firsts[x] + t),
                              _mm256_sub_epi32(load_32(firsts + x), _mm256_set1_epi32(firsts[x]))));
        for (int t = 0; !is_near && t < taps; t += 4) {
            __m256 runs[4];
            for (int k = 0; k < 4; k++)
                runs[k] = _mm256_loadu2_m128(in + firsts[x + 4 + k] + t, in + firsts[x + k] + t);
            const __m256 a = _mm256_unpacklo_ps(runs[0], runs[1]), b = _mm256_unpacklo_ps(runs[2], runs[3]),
                         c = _mm256_unpackhi_ps(runs[0], runs[1]), d = _mm256_unpackhi_ps(runs[2], runs[3]);
            const __m256 by_tap[4] = {_mm256_shuffle_ps(a, b, 0x44), _mm256_shuffle_ps(a, b, 0xEE),
                                      _mm256_shuffle_ps(c, d, 0x44), _mm256_shuffle_ps(c, d, 0xEE)};
            for (int k = 0; k < 4; k++)
                if (t + k < taps)
                    sum = add_tap(sum, _mm256_loadu_ps(weights + (size_t)(t + k) * pitch + x), by_tap[k]);
        }
        _mm256_storeu_ps(out + x, sum);
    }
    for (; channels > 1 && x + 4 <= width; x += 4) {
        fetch_samples(ahead, firsts[x] * channels, 1);
        fetch_samples(ahead, firsts[x + 2] * channels, 1);
        __m256 sums[2] = {_mm256_setzero_ps(), _mm256_setzero_ps()};
        for (int t = 0; t < taps; t++) {
            const __m256 four = _mm256_broadcast_ps((const void *)(weights + (size_t)t * pitch + x));
            for (int k = 0; k < 2; k++) {
                const __m256i own = _mm256_setr_m128i(_mm_set1_epi32(2 * k), _mm_set1_epi32(2 * k + 1));
                sums[k] = add_tap(sums[k], _mm256_permutevar_ps(four, own),
                                  _mm256_loadu2_m128(in + firsts[x + 2 * k + 1] * channels + t * channels,
                                                     in + firsts[x + 2 * k] * channels + t * channels));
            }
        }
        for (int k = 0; k < 2; k++)
            _mm256_storeu2_m128(out + (x + 2 * k + 1) * channels, out + (x + 2 * k) * channels, sums[k]);
    }
    return x;
}
#endif

#endif
