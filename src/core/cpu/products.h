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

/* The rounded sum of words `step` apart, by symmetric weights that add up to 256, in 16 fewer bits. It
 * does all or nothing, and spoils the words if it does: the instruction wants them signed. */
TW_INLINE int weigh_words(uint16_t *centre, int step, const uint8_t *weights, int radius, uint8_t *out,
                          int count) {
    if (count < 32)
        return 0;
    for (int i = -radius * step; i < count + radius * step; i++)
        centre[i] ^= 0x8000;
    int i = 0;
    TW_EACH_BLOCK(i, count, 32) {
        __m256i sums[4];
        for (int k = 0; k < 4; k++)
            sums[k] = _mm256_set1_epi32(32768 * 256 + 32768);
        for (int t = 0; t <= radius; t++) {
            const __m256i weight = word_pairs(weights[t], t ? weights[t] : 0);
            for (int k = 0; k < 4; k += 2) {
                const __m256i before = load_32(centre + i + 8 * k - t * step),
                              after = load_32(centre + i + 8 * k + t * step);
                sums[k] = _mm256_add_epi32(sums[k],
                                           _mm256_madd_epi16(_mm256_unpacklo_epi16(before, after), weight));
                sums[k + 1] = _mm256_add_epi32(
                    sums[k + 1], _mm256_madd_epi16(_mm256_unpackhi_epi16(before, after), weight));
            }
        }
        for (int k = 0; k < 4; k++)
            sums[k] = _mm256_srli_epi32(sums[k], 16);
        const __m256i bytes =
            _mm256_packus_epi16(_mm256_packs_epi32(sums[0], sums[1]), _mm256_packs_epi32(sums[2], sums[3]));
        store_32(out + i, _mm256_permute4x64_epi64(bytes, 0xD8));
    }
    return i;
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

/* Eight bilinear pixels, at positions in 32nds, if all lie well inside an image of less than 2 GB. */
TW_INLINE bool mix_8_pixels(const tw_plane *in, int channels, const int *xs, const int *ys, uint8_t *out) {
    const __m256i x = load_32(xs), y = load_32(ys), left = _mm256_srai_epi32(x, 5),
                  top = _mm256_srai_epi32(y, 5);
    const __m256i room = _mm256_sub_epi32(_mm256_set1_epi32(in->width - (channels == 3 ? 3 : 2)), left) |
                         _mm256_sub_epi32(_mm256_set1_epi32(in->height - 2), top) | left | top;
    if (_mm256_movemask_ps(_mm256_castsi256_ps(room)))
        return false;
    int offsets[8];
    store_32(offsets, _mm256_add_epi32(_mm256_mullo_epi32(top, _mm256_set1_epi32((int)in->stride)),
                                       _mm256_mullo_epi32(left, _mm256_set1_epi32(channels))));
    /* 32 - f beside f, as two pairs of bytes and as one pair of words. */
    const __m256i right = x & _mm256_set1_epi32(31), below = y & _mm256_set1_epi32(31);
    const __m256i across =
        _mm256_add_epi32(_mm256_mullo_epi32(right, word_pairs(255, 255)), word_pairs(32, 32));
    const __m256i down = _mm256_slli_epi32(below, 16) | _mm256_sub_epi32(_mm256_set1_epi32(32), below);
    if (channels == 1) {
        int16_t pairs[16];
        for (int k = 0; k < 16; k++)
            memcpy(&pairs[k], in->data + offsets[k / 2] + k % 2 * in->stride, sizeof *pairs);
        const __m256i corners = _mm256_setr_epi16(pairs[0], pairs[1], pairs[2], pairs[3], pairs[4], pairs[5],
                                                  pairs[6], pairs[7], pairs[8], pairs[9], pairs[10],
                                                  pairs[11], pairs[12], pairs[13], pairs[14], pairs[15]);
        const __m256i mixed = mix_corners(corners, across, down);
        _mm_storel_epi64((void *)out,
                         _mm256_castsi256_si128(narrow_to_bytes((__m256i[]){mixed, mixed, mixed, mixed})));
        return true;
    }
    __m256i mixed[4];
    for (int k = 0; k < 4; k++) {
        const __m256i rows = _mm256_setr_m128i(load_corners(in->data + offsets[k], in->stride),
                                               load_corners(in->data + offsets[k + 4], in->stride));
        const __m256i own = _mm256_set1_epi32(0x03020100 + 0x04040404 * k);
        mixed[k] = mix_corners(TW_SHUFFLE(rows, corner_source, channels), _mm256_shuffle_epi8(across, own),
                               _mm256_shuffle_epi8(down, own));
    }
    __m256i pixels =
        _mm256_packus_epi16(_mm256_packs_epi32(mixed[0], mixed[1]), _mm256_packs_epi32(mixed[2], mixed[3]));
    if (channels == 3)
        pixels = _mm256_permutevar8x32_epi32(TW_SHUFFLE(pixels, packed_source, 3),
                                             _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 7, 7));
    memcpy(out, &pixels, 8 * (size_t)channels);
    return true;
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
 * It reads up to three floats past `in`, and writes one past `out`. */
TW_INLINE int weigh_runs(const float *in, int channels, const int *firsts, const float *weights, size_t pitch,
                         int taps, float *out, int width) {
    int x = 0;
    for (; channels == 1 && x + 8 <= width; x += 8) {
        __m256 sum = _mm256_setzero_ps();
        for (int t = 0; t < taps; t += 4) {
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
