#include "ops/demosaic.h"

/* tw_demosaic_pixel for a red row. For u8 it is restated in 16 bits, with `is_green` as a mask. */
TW_INLINE void interpolate(const sample *above, const sample *row, const sample *below, uint8_t is_green,
                           sample rgb[3]) {
#if TW_SAMPLE_BITS == 8
    const uint8_t beside = (uint8_t)((row[0] + row[2] + 1) >> 1),
                  stacked = (uint8_t)((above[1] + below[1] + 1) >> 1);
    const uint8_t cross = (uint8_t)((row[0] + row[2] + above[1] + below[1] + 2) >> 2),
                  corners = (uint8_t)((above[0] + above[2] + below[0] + below[2] + 2) >> 2);
    const uint8_t green[3] = {beside, row[1], stacked}, other[3] = {row[1], cross, corners};
    for (int c = 0; c < 3; c++)
        rgb[c] = (uint8_t)(other[c] ^ ((other[c] ^ green[c]) & is_green));
#else
    tw_demosaic_pixel(above, row, below, true, is_green, rgb);
#endif
}

static void demosaic_rows(tw_work *work) {
    const tw_demosaic_args args = *(const tw_demosaic_args *)work->step->args;
    const tw_plane *in = &work->in[0];
    const int width = in->width;
    uint8_t parities[CHUNK + 1];
    for (int x = 0; x <= CHUNK; x++)
        parities[x] = x % 2 ? 255 : 0;
    for (int y = work->top; y < work->bottom; y++) {
        const int inner_y = tw_clamp(y, 1, in->height - 2);
        const sample *above = tw_row(in, inner_y - 1), *row = tw_row(in, inner_y),
                     *below = tw_row(in, inner_y + 1);
        const bool in_red_row = (inner_y & 1) == args.red_y;
        const uint8_t *is_green = parities + (args.red_x ^ in_red_row);
        sample *out = tw_row(&work->out, y);
        for (int left = 0; left < width - 2; left += CHUNK) {
            const int count = tw_min(CHUNK, width - 2 - left);
            channel_chunk apart[4];
            sample *own = apart[in_red_row ? 0 : 2], *other = apart[in_red_row ? 2 : 0];
            TW_INDEPENDENT
            for (int x = 0; x < count; x++) {
                sample rgb[3];
                interpolate(above + left + x, row + left + x, below + left + x, is_green[x], rgb);
                own[x] = rgb[0];
                apart[1][x] = rgb[1];
                other[x] = rgb[2];
            }
            merge_channels(apart, 3, out + 3 * (left + 1), count);
        }
        pad_row(out + 3, 3 * sizeof *out, width - 2, 1, TW_REPLICATE);
    }
}
