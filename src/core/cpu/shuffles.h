/* Row loops that only move samples: channels apart and together, pixels reversed, rows into columns. As in
 * vectors.h, each is plain C with an x86 form before it. */
#ifndef TWINFRAME_CPU_SHUFFLES_H
#define TWINFRAME_CPU_SHUFFLES_H

#include "vectors.h"

/* Pixels are taken apart this many at a time, which stay in L1. */
enum { CHUNK = TW_IS_FLOAT ? 128 : 512 };
typedef sample channel_chunk[CHUNK + 64];

#ifdef __AVX2__
/* Each half of three registers holds a block of 16 bytes, of packed pixels or of one channel. */
TW_INLINE int split_source(int j, int channel, int block) {
    const int size = sizeof(sample), together = (j / size * 3 + channel) * size + j % size;
    return together / 16 == block ? together % 16 : -1;
}
TW_INLINE int merge_source(int j, int channel, int block) {
    const int size = sizeof(sample), together = (16 * block + j) / size;
    return together % 3 == channel ? together / 3 * size + j % size : -1;
}
#define TW_SPLIT(in, c)                                                                                      \
    (TW_SHUFFLE((in)[0], split_source, c, 0) | TW_SHUFFLE((in)[1], split_source, c, 1) |                     \
     TW_SHUFFLE((in)[2], split_source, c, 2))
#define TW_MERGE(in, block)                                                                                  \
    (TW_SHUFFLE((in)[0], merge_source, 0, block) | TW_SHUFFLE((in)[1], merge_source, 1, block) |             \
     TW_SHUFFLE((in)[2], merge_source, 2, block))
#endif

#ifdef __AVX2__
/* Interleaves items of 1, 2, 4 or 8 bytes from the first halves, or the second, of each 16. */
TW_INLINE __m256i interleave(int size, bool second, __m256i a, __m256i b) {
    if (size == 1)
        return second ? _mm256_unpackhi_epi8(a, b) : _mm256_unpacklo_epi8(a, b);
    if (size == 2)
        return second ? _mm256_unpackhi_epi16(a, b) : _mm256_unpacklo_epi16(a, b);
    if (size == 4)
        return second ? _mm256_unpackhi_epi32(a, b) : _mm256_unpacklo_epi32(a, b);
    return second ? _mm256_unpackhi_epi64(a, b) : _mm256_unpacklo_epi64(a, b);
}

/* One perfect shuffle of the items in `count` rows of 16 bytes. It rotates the bits of an item's index, so
 * as many as a row's items have bits turn columns into rows. */
TW_INLINE void shuffle_rows(__m256i rows[], int count, int size) {
    __m256i mixed[16];
    for (int k = 0; k < count; k++)
        mixed[k] = interleave(size, k % 2, rows[k / 2], rows[k / 2 + count / 2]);
    for (int k = 0; k < count; k++)
        rows[k] = mixed[k];
}
#endif
static inline void split_channels(const sample *restrict in, int channels, channel_chunk *restrict out,
                                  int count) {
    int x = 0;
#ifdef __AVX2__
    if (channels == 3)
        TW_EACH_BLOCK(x, count, 32 / (int)sizeof(sample)) {
            const __m128i *blocks = (const void *)(in + 3 * x);
            __m256i together[3];
            for (int k = 0; k < 3; k++)
                together[k] = _mm256_loadu2_m128i(blocks + 3 + k, blocks + k);
            store_32(out[0] + x, TW_SPLIT(together, 0));
            store_32(out[1] + x, TW_SPLIT(together, 1));
            store_32(out[2] + x, TW_SPLIT(together, 2));
        }
    if (channels == 4)
        TW_EACH_BLOCK(x, count, 32 / (int)sizeof(sample)) {
            const __m128i *blocks = (const void *)(in + 4 * x);
            __m256i rows[4];
            for (int k = 0; k < 4; k++)
                rows[k] = _mm256_loadu2_m128i(blocks + 4 + k, blocks + k);
            for (size_t span = sizeof(sample); span < 16; span *= 2)
                shuffle_rows(rows, 4, sizeof(sample));
            for (int c = 0; c < 4; c++)
                store_32(out[c] + x, rows[c]);
        }
#endif
    for (; channels == 3 && x < count; x++)
        for (int c = 0; c < 3; c++)
            out[c][x] = in[3 * x + c];
    for (; channels == 4 && x < count; x++)
        for (int c = 0; c < 4; c++)
            out[c][x] = in[4 * x + c];
}

static inline void merge_channels(channel_chunk *restrict in, int channels, sample *restrict out, int count) {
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
    if (channels == 4)
        TW_EACH_BLOCK(x, count, 32 / (int)sizeof(sample)) {
            __m256i rows[4] = {load_32(in[0] + x), load_32(in[1] + x), load_32(in[2] + x),
                               load_32(in[3] + x)};
            shuffle_rows(rows, 4, sizeof(sample));
            shuffle_rows(rows, 4, sizeof(sample));
            char *blocks = (char *)(out + 4 * x);
            for (int k = 0; k < 4; k += 2) {
                store_32(blocks + 16 * k, _mm256_permute2x128_si256(rows[k], rows[k + 1], 0x20));
                store_32(blocks + 64 + 16 * k, _mm256_permute2x128_si256(rows[k], rows[k + 1], 0x31));
            }
        }
#endif
    for (; channels == 3 && x < count; x++)
        for (int c = 0; c < 3; c++)
            out[3 * x + c] = in[c][x];
    for (; channels == 4 && x < count; x++)
        for (int c = 0; c < 4; c++)
            out[4 * x + c] = in[c][x];
}

static void reverse_pixels(const char *in, int pixel_bytes, char *out, int count, const char *ahead) {
    const int bytes = count * pixel_bytes;
    int i = 0;
#ifdef __AVX2__
    char sources[16];
    for (int j = 0; j < 16; j++)
        sources[j] = (char)(16 - (j / pixel_bytes + 1) * pixel_bytes + j % pixel_bytes);
    const __m128i order = _mm_loadu_si128((const void *)sources);
    /* The next store overwrites any part of a pixel. */
    for (const int step = 16 / pixel_bytes * pixel_bytes; i + 16 <= bytes; i += step) {
        fetch_samples(ahead + i, 0, 1);
        _mm_storeu_si128((void *)(out + i),
                         _mm_shuffle_epi8(_mm_loadu_si128((const void *)(in + bytes - i - 16)), order));
    }
#endif
    (void)ahead;
    for (; i < bytes; i += pixel_bytes)
        for (int j = 0; j < pixel_bytes; j++)
            out[i + j] = in[bytes - i - pixel_bytes + j];
}

/* Pixel x of output row y is pixel y of input row x. The step between those may be negative. */
TW_INLINE void transpose_pixels(const char *in, ptrdiff_t in_step, int pixel_bytes, char *const out[],
                                int width, int height) {
    int x = 0;
#ifdef __AVX2__
    /* Two squares go at once. */
    const int side = 16 / pixel_bytes;
    if (pixel_bytes <= 8 && 16 % pixel_bytes == 0 && height >= side)
        TW_EACH_BLOCK(x, width, 2 * side) {
            int y = 0;
            TW_EACH_BLOCK(y, height, side) {
                __m256i rows[16];
                const char *first = in + x * in_step + y * pixel_bytes;
                for (int k = 0; k < side; k++)
                    rows[k] = _mm256_loadu2_m128i((const void *)(first + (side + k) * in_step),
                                                  (const void *)(first + k * in_step));
                for (int span = 1; span < side; span *= 2)
                    shuffle_rows(rows, side, pixel_bytes);
                for (int k = 0; k < side; k++)
                    store_32(out[y + k] + x * pixel_bytes, rows[k]);
            }
        }
#endif
    for (int y = 0; x < width && y < height; y++) {
        const char *from = in + x * in_step + y * pixel_bytes;
        char *to = out[y] + x * pixel_bytes, *const last = out[y] + (width - 1) * pixel_bytes;
        /* Three channels move as four, where there is a pixel after them to read and to overwrite. */
        for (; pixel_bytes % 3 == 0 && y + 1 < height && to < last; to += pixel_bytes, from += in_step)
            memcpy(to, from, (size_t)pixel_bytes / 3 * 4);
        for (; to <= last; to += pixel_bytes, from += in_step)
            memcpy(to, from, (size_t)pixel_bytes);
    }
}

#endif
