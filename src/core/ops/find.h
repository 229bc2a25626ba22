#ifndef TWINFRAME_FIND_H
#define TWINFRAME_FIND_H

#include "sample.h"

typedef struct tw_blobs_args {
    int min_area;
} tw_blobs_args;

enum { TW_BLOB_COLUMNS = 7, TW_PEAK_COLUMNS = 5 };

typedef struct tw_blob {
    int left, top, right, bottom, area; /* right and bottom are inside */
    unsigned long long sum_x, sum_y;
} tw_blob;

/* Of the pixels from `first` to `last` in row `y`. */
TW_INLINE tw_blob tw_blob_of_run(int first, int last, int y) {
    const unsigned long long count = (unsigned long long)last - (unsigned long long)first + 1;
    const tw_blob blob = {
        first, y, last, y, (int)count, count * (unsigned)(first + last) / 2, count * (unsigned)y};
    return blob;
}

TW_INLINE void tw_blob_cells(const tw_blob *blob, double cells[TW_BLOB_COLUMNS]) {
    cells[0] = blob->left;
    cells[1] = blob->top;
    cells[2] = blob->right - blob->left + 1;
    cells[3] = blob->bottom - blob->top + 1;
    cells[4] = blob->area;
    cells[5] = (double)blob->sum_x / blob->area;
    cells[6] = (double)blob->sum_y / blob->area;
}

/* `match` reads the image and, as inputs[1], the template. */
TW_TYPED double tw_match_value(sample x) {
    return TW_IS_FLOAT && !isfinite((float)x) ? 0 : (double)x;
}

/* The sum of squared deviations from each channel's mean, or 0 where rounding alone could explain it. */
TW_TYPED double tw_match_spread(double sum_of_squares, double squared_channel_sums, double area) {
    const double spread = sum_of_squares - squared_channel_sums / area;
    return spread > (TW_IS_FLOAT ? 1e-13 * sum_of_squares : 0.25 + 4e-16 * sum_of_squares) ? spread : 0;
}

TW_INLINE float tw_match_score(double covariance, double window_spread, double template_spread) {
    const double spreads = window_spread * template_spread;
    return spreads > 0 ? tw_clamp_float((float)(covariance / sqrt(spreads)), -1, 1) : 0;
}

/* `peaks` reads the scores and, as inputs[1], the highest score around each. */
typedef struct tw_peaks_args {
    float threshold;
    int width, height; /* of the template */
} tw_peaks_args;

/* `above` is NULL in the top row. Of equal neighbours only the first counts. */
TW_INLINE bool tw_is_peak(const tw_peaks_args *args, const float *above, const float *row,
                          const float *highest, int x, int width) {
    const float score = row[x];
    if (score < args->threshold || score < highest[x] || (x > 0 && row[x - 1] >= score))
        return false;
    return !above ||
           (above[tw_max(x - 1, 0)] < score && above[x] < score && above[tw_min(x + 1, width - 1)] < score);
}

TW_INLINE void tw_peak_cells(const tw_peaks_args *args, int x, int y, float score,
                             double cells[TW_PEAK_COLUMNS]) {
    cells[0] = x;
    cells[1] = y;
    cells[2] = args->width;
    cells[3] = args->height;
    cells[4] = score;
}

#endif
