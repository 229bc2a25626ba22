#include "ops/demosaic.h"

/* `mask` is 255 or 0. */
TW_INLINE sample choose(uint8_t mask, sample set, sample clear) {
    return TW_IS_U8 ? (sample)(((int)set & mask) | ((int)clear & ~mask)) : mask ? set : clear;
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
                /* Both kinds of pixel are made and one is chosen, which keeps the loop free of branches. */
                sample green[3], rest[3];
                tw_demosaic_pixel(above + left + x, row + left + x, below + left + x, true, true, green);
                tw_demosaic_pixel(above + left + x, row + left + x, below + left + x, true, false, rest);
                own[x] = choose(is_green[x], green[0], rest[0]);
                apart[1][x] = choose(is_green[x], green[1], rest[1]);
                other[x] = choose(is_green[x], green[2], rest[2]);
            }
            merge_channels(apart, 3, out + 3 * (left + 1), count);
        }
        pad_row(out + 3, 3 * sizeof *out, width - 2, 1, TW_REPLICATE);
    }
}
