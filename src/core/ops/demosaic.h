#ifndef TWINFRAME_DEMOSAIC_H
#define TWINFRAME_DEMOSAIC_H

#include "sample.h"

typedef struct tw_demosaic_args {
    int red_x, red_y; /* where red lies in the top-left 2x2 */
} tw_demosaic_args;

TW_TYPED sample tw_mean_of_4(TW_VALUE sum) {
    return TW_IS_FLOAT ? (sample)((float)sum * 0.25F) : (sample)(((int)sum + 2) >> 2);
}

/* Each row is given from the pixel's left neighbour. */
TW_TYPED void tw_demosaic_pixel(const sample *above, const sample *row, const sample *below, bool in_red_row,
                                bool is_green, sample *rgb) {
    const TW_VALUE beside = row[0] + row[2], stacked = above[1] + below[1];
    const sample own = is_green ? TW_OF(tw_mean_of_4)(2 * beside) : row[1];
    const sample other =
        TW_OF(tw_mean_of_4)(is_green ? 2 * stacked : (above[0] + above[2]) + (below[0] + below[2]));
    rgb[0] = in_red_row ? own : other;
    rgb[1] = is_green ? row[1] : TW_OF(tw_mean_of_4)(beside + stacked);
    rgb[2] = in_red_row ? other : own;
}

#endif
