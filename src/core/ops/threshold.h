#ifndef TWINFRAME_THRESHOLD_H
#define TWINFRAME_THRESHOLD_H

#include "color.h"
#include "tone.h"

/* Levels in args are exact in the image's type, so that comparisons stay in it. */
typedef struct tw_threshold_args {
    float level;
    bool inverse;
} tw_threshold_args;

TW_SAMPLE_FUNCTION(threshold) {
    (void)b;
    const sample above = args->inverse ? (sample)0 : TW_FULL;
    return a > (sample)args->level ? above : (sample)(TW_FULL - above);
}

typedef struct tw_exceeds_args {
    float margin;
} tw_exceeds_args;

TW_SAMPLE_FUNCTION(exceeds) {
    return a - b > (TW_VALUE)args->margin ? TW_FULL : (sample)0;
}

typedef struct tw_in_range_args {
    float low[4], high[4];
    uint8_t inside; /* the output there; elsewhere its complement */
} tw_in_range_args;

TW_PIXEL_FUNCTION(in_range, uint8_t) {
    (void)mask;
    uint8_t outside = 0;
    for (int c = 0; c < channels; c++)
        outside |=
            (uint8_t)((in[c] >= (sample)args->low[c] ? 0 : 255) | (in[c] <= (sample)args->high[c] ? 0 : 255));
    out[0] = (uint8_t)(args->inside ^ outside);
}

#endif
