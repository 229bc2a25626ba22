/* Medians of 3 and 5, by sorting networks. Each column is sorted once, and serves all its windows. */
#include "ops/median.h"

TW_INLINE void load_column(const lane *sorted, ptrdiff_t pitch, int size, lane *column) {
    for (int k = 0; k < size; k++)
        column[k] = sorted[k * pitch];
}

TW_INLINE lane median_of_3_columns(const lane *sorted, ptrdiff_t pitch, ptrdiff_t step) {
    lane columns[3][3];
    for (int k = 0; k < 3; k++)
        load_column(sorted + k * step, pitch, 3, columns[k]);
    return tw_median_of_9(columns[0], columns[1], columns[2]);
}

TW_INLINE lane median_of_5_columns(const lane *sorted, ptrdiff_t pitch, ptrdiff_t step) {
    lane a[5], b[5], left[10], right[10], six[6];
    load_column(sorted, pitch, 5, a);
    load_column(sorted + step, pitch, 5, b);
    tw_merge_5(a, b, left);
    load_column(sorted + 2 * step, pitch, 5, a);
    load_column(sorted + 3 * step, pitch, 5, b);
    tw_merge_5(a, b, right);
    tw_middle_6(left, right, six);
    load_column(sorted + 4 * step, pitch, 5, a);
    return tw_median_of_11(six, a);
}

TW_INLINE void sort_column(const sample *const *rows, int size, ptrdiff_t i, lane *sorted, ptrdiff_t pitch) {
    lane column[5];
    for (int k = 0; k < size; k++)
        column[k] = (lane)tw_key_of(rows[k][i]);
    if (size == 3)
        tw_sort_3(column);
    else
        tw_sort_5(column);
    for (int k = 0; k < size; k++)
        sorted[k * pitch + i] = column[k];
}

/* A piece of the row at a time, so that the sorted columns stay in L1. Its pixels have 1, 3 or 4 channels. */
enum { MEDIAN_PIECE = 3072 / sizeof(sample), MEDIAN_PITCH = MEDIAN_PIECE + 3 * BLOCK };

TW_INLINE void network_median_rows(const tw_work *work, int size) {
    const tw_plane *in = &work->in[0];
    const int step = in->channels, count = samples_in_row(in), reach = size / 2 * step;
    alignas(64) lane sorted[5 * MEDIAN_PITCH];
    for (int y = work->top; y < work->bottom; y++)
        for (int left = 0; left < count; left += MEDIAN_PIECE) {
            const int made = tw_min(MEDIAN_PIECE, count - left), first = tw_max(left - reach, 0),
                      end = tw_min(left + made + reach, count);
            const sample *rows[5], *ahead = row_ahead(work, y) + left;
            for (int k = 0; k < size; k++)
                rows[k] = bordered_row(in, y + k - size / 2, TW_REPLICATE) + first;
            sample *out = (sample *)tw_row(&work->out, y) + left;
            lane *inner = sorted + BLOCK;
            TW_SWEEP(end - first, out, sort_column(rows, size, i, inner, MEDIAN_PITCH));
            for (int k = 0; k < size && (first == 0 || end == count); k++)
                pad_row(inner + k * MEDIAN_PITCH, sizeof *sorted, step, (end - first) / step, size / 2,
                        TW_REPLICATE);
            const lane *columns = inner + (left - first) - reach;
            TW_SWEEP(made, ahead,
                     out[i] = tw_sample_of(size == 3 ? median_of_3_columns(columns + i, MEDIAN_PITCH, step)
                                                     : median_of_5_columns(columns + i, MEDIAN_PITCH, step)));
        }
}

static void median_rows(tw_work *work) {
    const int radius = ((const tw_median_args *)work->step->args)->radius;
    if (radius == 1)
        network_median_rows(work, 3);
    else if (radius == 2)
        network_median_rows(work, 5);
    else
        large_median_rows(work, radius);
}
