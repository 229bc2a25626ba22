#ifndef TWINFRAME_DENOISE_H
#define TWINFRAME_DENOISE_H

#include "morphology.h"

/* inputs[1] holds the window's spatial weights, and for u8 inputs[2] the weight of each colour distance.
 * Taps are summed column by column. */
typedef struct tw_bilateral_args {
    int radius;
    float color_exponent; /* log2 of the weight at distance 1 */
    uint8_t half_widths[TW_MAX_SHAPE_RADIUS + 1];
} tw_bilateral_args;

TW_TYPED float tw_bilateral_weight(float space, float distance, float color_exponent,
                                   const float *color_weights) {
    return space * (TW_IS_U8 ? color_weights[(int)distance] : tw_exp2(distance * distance * color_exponent));
}

enum { TW_MAX_PATCH = 21, TW_MAX_SEARCH = 63 };
/* Deep types scale their costs so that a patch's weight vanishes at this sum. */
enum { TW_NLMEANS_CUTOFF = 1 << 22 };

/* A patch's distance is an integer in every type, so sliding sums are exact in any order. inputs[1] holds
 * the integer weights. Offsets are summed in raster order. */
typedef struct tw_nlmeans_args {
    int patch_radius, search_radius;
    int shift, last_weight; /* distance >> shift indexes the weights, up to last_weight */
    float gain;             /* u16 and f32: of a difference, before it is squared */
} tw_nlmeans_args;

TW_TYPED TW_VALUE tw_nlmeans_square(const tw_nlmeans_args *args, TW_VALUE a, TW_VALUE b) {
    if (TW_IS_U8)
        return (a - b) * (a - b);
    const float scaled = (float)(a - b) * args->gain, square = scaled * scaled;
    /* NaN is as far as can be. */
    return (TW_VALUE)(int)(square < (float)TW_NLMEANS_CUTOFF ? square : (float)TW_NLMEANS_CUTOFF);
}

/* Of one pixel, from its channels' squares. */
TW_TYPED uint32_t tw_nlmeans_cost(TW_VALUE squares) {
    return (uint32_t)(TW_IS_U8 ? (int)squares : tw_min((int)squares, TW_NLMEANS_CUTOFF));
}

TW_INLINE int tw_nlmeans_entry(const tw_nlmeans_args *args, uint32_t distance) {
    return tw_min((int)(distance >> args->shift), args->last_weight);
}

TW_INLINE int tw_nlmeans_weight(const tw_nlmeans_args *args, const int *weights, uint32_t distance) {
    return weights[tw_nlmeans_entry(args, distance)];
}

/* u8 sums exactly, as OpenCV does; the others sum in float. */
#ifdef __CUDACC__
#define TW_ESTIMATE std::conditional_t<TW_IS_U8, int, float>
#elif TW_SAMPLE_BITS > 8
#define TW_ESTIMATE float
#else
#define TW_ESTIMATE int
#endif

TW_TYPED TW_ESTIMATE tw_nlmeans_add(TW_ESTIMATE sum, int weight, TW_VALUE x) {
    if (TW_IS_U8)
        return sum + (TW_ESTIMATE)(weight * (int)x);
    return (TW_ESTIMATE)fmaf((float)weight, weight ? (float)x : 0, (float)sum);
}

TW_TYPED sample tw_nlmeans_result(TW_ESTIMATE sum, int total_weight, TW_VALUE centre) {
    if (TW_IS_U8) {
        const uint32_t level = ((uint32_t)sum + (uint32_t)total_weight / 2) / (uint32_t)total_weight;
        return (sample)level;
    }
    return total_weight ? TW_OF(tw_saturate)((float)sum / (float)total_weight) : (sample)centre;
}

#endif
