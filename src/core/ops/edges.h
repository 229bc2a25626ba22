#ifndef TWINFRAME_EDGES_H
#define TWINFRAME_EDGES_H

#include "sample.h"

/* A 3x3 window is three rows, each given from its left sample, with `step` samples from pixel to pixel. */
TW_TYPED TW_VALUE tw_sobel_x(const sample *above, const sample *row, const sample *below, int step) {
    const sample *above_right = above + step + step, *right = row + step + step,
                 *below_right = below + step + step;
    return (*above_right - *above) + (*below_right - *below) + 2 * (*right - *row);
}

TW_TYPED TW_VALUE tw_sobel_y(const sample *above, const sample *below, int step) {
    return (below[0] - above[0]) + (below[step + step] - above[step + step]) +
           2 * (below[step] - above[step]);
}

typedef enum tw_gradient { TW_SOBEL_X, TW_SOBEL_Y, TW_SOBEL_MAGNITUDE, TW_LAPLACIAN } tw_gradient;

typedef struct tw_gradient_args {
    tw_gradient kind;
} tw_gradient_args;

TW_TYPED sample tw_gradient_sample(tw_gradient kind, const sample *above, const sample *row,
                                   const sample *below, int step) {
    TW_VALUE sum = 0;
    if (kind == TW_LAPLACIAN)
        sum = TW_OF(tw_absolute)((above[step] + below[step]) + (row[0] + row[step + step]) - 4 * row[step]);
    if (kind == TW_SOBEL_X || kind == TW_SOBEL_MAGNITUDE)
        sum = TW_OF(tw_absolute)(tw_sobel_x(above, row, below, step));
    if (kind == TW_SOBEL_Y || kind == TW_SOBEL_MAGNITUDE)
        sum += TW_OF(tw_absolute)(tw_sobel_y(above, below, step));
    return TW_OF(tw_limit)(sum);
}

/* inputs[1] holds the kernel. Taps are summed in raster order with fmaf. */
typedef struct tw_convolve_args {
    int radius;
    float small_kernel[25]; /* a copy up to 5x5, for a GPU kernel's parameters */
} tw_convolve_args;

/* Canny is two steps. `ridges` finds the gradient's local maxima, and writes each row as two rows of bits:
 * those above `low`, then those above `high`. `hysteresis` grows the second through the first, in place,
 * and writes it out as bytes. */
typedef struct tw_ridges_args {
    float low, high;
    int width;
} tw_ridges_args;

/* Bytes in one row of bits, whose unused ones are 0. */
#define TW_BIT_ROW_BYTES(width) (((width) + 127) / 128 * 16)

/* tan(22.5 degrees) in 15 bits, as OpenCV rounds it. */
#define TW_TAN_22_5 (13573.0F / 32768)

typedef struct tw_slope {
    float x, y, magnitude;
} tw_slope;

/* Of the channel where it is steepest. */
TW_TYPED tw_slope tw_steepest(const sample *above, const sample *row, const sample *below, int channels) {
    tw_slope best = {0, 0, 0};
    for (int c = 0; c < channels; c++) {
        const float x = (float)tw_sobel_x(above + c, row + c, below + c, channels);
        const float y = (float)tw_sobel_y(above + c, below + c, channels), magnitude = fabsf(x) + fabsf(y);
        const bool steeper = c == 0 || magnitude > best.magnitude;
        best.x = steeper ? x : best.x;
        best.y = steeper ? y : best.y;
        best.magnitude = steeper ? magnitude : best.magnitude;
    }
    return best;
}

/* The rows hold magnitudes, which are 0 outside the image. Returns the magnitude on a ridge, else -1. */
TW_INLINE float tw_ridge_height(float x, float y, const float *above, const float *row, const float *below) {
    const float m = row[1], limit = fabsf(x) * TW_TAN_22_5;
    const int across = (m > row[0]) & (m >= row[2]), down = (m > above[1]) & (m >= below[1]);
    const int falling = (m > above[0]) & (m > below[2]), rising = (m > above[2]) & (m > below[0]);
    const int is_across = fabsf(y)<limit, is_down = fabsf(y) - 2 * fabsf(x)> limit,
              is_rising = (x < 0) != (y < 0);
    const int diagonal = (is_rising & rising) | (~is_rising & falling);
    return (is_across & across) | (is_down & down) | (~(is_across | is_down) & diagonal) ? m : -1;
}

#endif
