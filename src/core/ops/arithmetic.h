#ifndef TWINFRAME_ARITHMETIC_H
#define TWINFRAME_ARITHMETIC_H

#include "color.h"
#include "tone.h"

typedef tw_no_args tw_add_args, tw_subtract_args, tw_absdiff_args;

/* Integers saturate through a minimum or maximum in their own width, which vectorises without widening. */
TW_SAMPLE_FUNCTION(add) {
    (void)args;
    const sample room = (sample)(TW_FULL - a);
    return (sample)(a + (TW_IS_FLOAT || b < room ? b : room));
}

TW_SAMPLE_FUNCTION(subtract) {
    (void)args;
    return (sample)((TW_IS_FLOAT || a > b ? a : b) - b);
}

TW_SAMPLE_FUNCTION(absdiff) {
    (void)args;
    const sample larger = a > b ? a : b, smaller = a > b ? b : a;
    return (sample)(larger - smaller);
}

typedef struct tw_blend_args {
    float first, second; /* weights */
} tw_blend_args;

TW_SAMPLE_FUNCTION(blend) {
    return TW_OF(tw_saturate)(fmaf((float)a, args->first, (float)b * args->second));
}

typedef struct tw_paint_args {
    float color[4];
    bool where_set; /* or where the mask is 0 */
} tw_paint_args;

TW_PIXEL_FUNCTION(paint, sample) {
    for (int c = 0; c < channels; c++) {
        const sample kept = in[c], paint = (sample)args->color[c];
        out[c] = (mask != 0) == args->where_set ? paint : kept;
    }
}

/* How much light the flat frame saw; NaN counts as none. */
TW_TYPED TW_VALUE tw_flat_span(sample dark, sample flat) {
    return flat > dark ? flat - dark : 0;
}

/* Before it is saturated. Differences of integer samples are exact as floats. */
TW_INLINE float tw_flat_field_value(float above_dark, float span, float mean_span) {
    const float corrected = above_dark * mean_span / (span > 0 ? span : 1);
    return span > 0 ? corrected : 0;
}

TW_TYPED sample tw_flat_field_sample(sample x, sample dark, sample flat, float mean_span) {
    return TW_OF(tw_saturate)(
        tw_flat_field_value((float)(x - dark), (float)tw_flat_span(dark, flat), mean_span));
}

#endif
