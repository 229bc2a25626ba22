#include "ops/demosaic.h"

static void demosaic_rows(tw_work *work) {
    const tw_demosaic_args args = *(const tw_demosaic_args *)work->step->args;
    const tw_plane *in = &work->in[0];
    const int width = in->width;
    for (int y = work->top; y < work->bottom; y++) {
        const int inner_y = tw_clamp(y, 1, in->height - 2);
        const sample *above = tw_row(in, inner_y - 1), *row = tw_row(in, inner_y),
                     *below = tw_row(in, inner_y + 1);
        const bool in_red_row = (inner_y & 1) == args.red_y;
        const uint8_t green_parity = (uint8_t)(args.red_x ^ in_red_row);
        sample *out = tw_row(&work->out, y);
        TW_INDEPENDENT
        for (int x = 1; x < width - 1; x++)
            tw_demosaic_pixel(above + x - 1, row + x - 1, below + x - 1, in_red_row,
                              (uint8_t)(x & 1) == green_parity, out + 3 * x);
        pad_row(out + 3, 3 * sizeof *out, width - 2, 1, TW_REPLICATE);
    }
}
