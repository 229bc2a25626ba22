#ifndef TWINFRAME_MORPHOLOGY_H
#define TWINFRAME_MORPHOLOGY_H

#include "sample.h"

/* Pixels outside the image take no part. For these shapes a replicated border does just that. */
typedef struct tw_rectangle_args {
    int radius_x, radius_y;
    bool dilates;
} tw_rectangle_args;

enum { TW_MAX_SHAPE_RADIUS = 31 };

typedef struct tw_shape_args {
    int radius;
    bool dilates;
    uint8_t half_widths[TW_MAX_SHAPE_RADIUS + 1]; /* by distance from the centre row; they never grow */
} tw_shape_args;

/* Passes over NaN. */
TW_TYPED sample tw_extreme(bool largest, sample a, sample b) {
#ifdef __CUDACC__
    if (TW_IS_FLOAT)
        return (sample)(largest ? fmaxf((float)a, (float)b) : fminf((float)a, (float)b));
#endif
    const sample extreme = largest ? (a > b ? a : b) : (a < b ? a : b);
    return TW_IS_FLOAT && isnan((float)b) ? a : extreme;
}

#endif
