/* Sums along a row, by each output pixel's own weights. Each does as much as it can and returns how much. */
#ifndef TWINFRAME_CPU_X86_RESIZE_TAPS_H
#define TWINFRAME_CPU_X86_RESIZE_TAPS_H

#include "cpu/vectors.h"

#ifdef TW_HAVE_BYTE_PRODUCTS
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

#endif

#ifdef __AVX2__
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
