#include "ops/demosaic.h"

/* tw_demosaic_pixel for a red row. For integers it is restated without wider sums, and with `is_green` as a
 * mask. */
#if TW_SAMPLE_BITS < 32
TW_INLINE sample mean_of_2(sample a, sample b) {
    return (sample)((a + b + 1) >> 1);
}

/* The mean of two means is one too high where either was rounded up and their sum is odd. */
TW_INLINE sample mean_of_4(sample a, sample b, sample c, sample d) {
    const sample first = mean_of_2(a, b), second = mean_of_2(c, d);
    return (sample)(mean_of_2(first, second) - (((a ^ b) | (c ^ d)) & (first ^ second) & 1));
}

TW_INLINE void interpolate(const sample *above, const sample *row, const sample *below, sample is_green,
                           sample rgb[3]) {
    const sample green[3] = {mean_of_2(row[0], row[2]), row[1], mean_of_2(above[1], below[1])},
                 other[3] = {row[1], mean_of_4(row[0], row[2], above[1], below[1]),
                             mean_of_4(above[0], above[2], below[0], below[2])};
    for (int c = 0; c < 3; c++)
        rgb[c] = (sample)(other[c] ^ ((other[c] ^ green[c]) & is_green));
}
#else
#define interpolate(above, row, below, is_green, rgb)                                                        \
    tw_demosaic_pixel(above, row, below, true, (is_green) != 0, rgb)
#endif

static void demosaic_rows(tw_work *work) {
    const tw_demosaic_args args = *(const tw_demosaic_args *)work->step->args;
    const tw_plane *in = &work->in[0];
    const int width = in->width;
    sample parities[CHUNK + 1];
    for (int x = 0; x <= CHUNK; x++)
        parities[x] = x % 2 ? TW_FULL : 0;
    for (int y = work->top; y < work->bottom; y++) {
        const int inner_y = tw_clamp(y, 1, in->height - 2);
        const sample *above = tw_row(in, inner_y - 1), *row = tw_row(in, inner_y),
                     *below = tw_row(in, inner_y + 1);
        const bool in_red_row = (inner_y & 1) == args.red_y;
        const sample *is_green = parities + (args.red_x ^ in_red_row);
        sample *out = tw_row(&work->out, y);
        for (int left = 0; left < width - 2; left += CHUNK) {
            const int count = tw_min(CHUNK, width - 2 - left);
            channel_chunk apart[4];
            sample *own = apart[in_red_row ? 0 : 2], *other = apart[in_red_row ? 2 : 0];
            const sample *ahead = row_ahead(work, y) + left;
            TW_SWEEP_FETCHING(count, fetch_samples(ahead, block, BLOCK);
                              fetch_samples(out, 3 * (left + block), 3 * BLOCK), {
                                  sample rgb[3];
                                  interpolate(above + left + i, row + left + i, below + left + i, is_green[i],
                                              rgb);
                                  own[i] = rgb[0];
                                  apart[1][i] = rgb[1];
                                  other[i] = rgb[2];
                              });
            merge_channels(apart, 3, out + 3 * (left + 1), count);
        }
        pad_row(out + 3, sizeof *out, 3, width - 2, 1, TW_REPLICATE);
    }
}
