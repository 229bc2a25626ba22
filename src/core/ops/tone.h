#ifndef TWINFRAME_TONE_H
#define TWINFRAME_TONE_H

#include "sample.h"

/* A sample function takes its args, a sample, and the second image's sample if it reads one. */
#define TW_SAMPLE_FUNCTION(name)                                                                             \
    TW_TYPED sample tw_##name##_sample(const tw_##name##_args *args, sample a, sample b)

typedef tw_no_args tw_copy_args, tw_invert_args;

TW_SAMPLE_FUNCTION(copy) {
    (void)args, (void)b;
    return a;
}

TW_SAMPLE_FUNCTION(invert) {
    (void)args, (void)b;
    return (sample)(TW_FULL - a);
}

typedef struct tw_levels_args {
    float black, inverse_range, exponent;
} tw_levels_args;

TW_SAMPLE_FUNCTION(levels) {
    (void)b;
    float level = tw_clamp_float(((float)a - args->black) * args->inverse_range, 0, 1);
    if (args->exponent != 1) {
        const float curved = tw_exp2(tw_log2(level) * args->exponent);
        level = level > 0 ? curved : 0;
    }
    return TW_OF(tw_nearest)(level * (float)TW_FULL);
}

typedef struct tw_convert_args {
    float scale, offset;
} tw_convert_args;

/* Before it is saturated to the output's type. */
TW_INLINE float tw_convert_value(tw_convert_args args, float x) {
    return fmaf(x, args.scale, args.offset);
}

typedef struct tw_tensor_args {
    int source_channel[4];
    tw_convert_args planes[4];
} tw_tensor_args;

#endif
