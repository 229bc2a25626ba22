#ifndef TWINFRAME_SMOOTH_H
#define TWINFRAME_SMOOTH_H

#include "sample.h"

enum { TW_MAX_RADIUS = 127 };

/* Weights by distance from the centre. u8 uses `fixed`, whose whole kernel sums to 256, and is exact in any
 * order. The others use `real`, down the columns first and then along the rows, each pass from the centre
 * outward through tw_gaussian_tap. */
typedef struct tw_gaussian_args {
    int radius;
    uint8_t fixed[TW_MAX_RADIUS + 1];
    float real[TW_MAX_RADIUS + 1];
} tw_gaussian_args;

TW_INLINE float tw_gaussian_tap(float sum, float weight, float before, float after) {
    return fmaf(before + after, weight, sum);
}

TW_INLINE uint8_t tw_gaussian_fixed_result(uint32_t sum) {
    return (uint8_t)((sum + 32768) >> 16);
}

typedef struct tw_box_args {
    int radius;
    tw_border border;
    double scale; /* 1 / area; for f32, 1 / size, which each pass applies */
} tw_box_args;

/* 255 x 255 samples of u16 just fit 32 bits. Floats take the mean down the columns and then along the rows,
 * each summed in double, where the order leaves no trace: `adaptive-threshold` would turn one into full
 * scale. */
#ifdef __CUDACC__
#define TW_SUM std::conditional_t<TW_IS_FLOAT, double, uint32_t>
#elif TW_SAMPLE_BITS == 32
#define TW_SUM double
#else
#define TW_SUM uint32_t
#endif

TW_TYPED sample tw_box_mean(TW_SUM sum, double scale) {
    if (TW_IS_FLOAT)
        return (sample)(sum * scale);
    /* In single precision, as OpenCV has it. */
    if (TW_IS_U8)
        return TW_OF(tw_nearest)((float)(int)sum * (float)scale);
    /* The area is odd, so the mean is never a tie. */
    return (sample)(int)((double)sum * scale + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
}

#endif
