#include "ops/geometry.h"

TW_INLINE void resize_across(const tw_plane *table, int channels, int taps, const float *columns,
                             float *sums) {
    const int *firsts = (const int *)table->data, width = table->width;
    const float *weights = tw_row(table, 1);
    const size_t pitch = table->stride / sizeof *weights;
    /* RGB is summed four wide, and the next pixel overwrites the extra one. */
    const int lanes = channels == 1 ? 1 : 4;
    int x = 0;
#ifdef __AVX2__
    x = weigh_runs(columns, channels, firsts, weights, pitch, taps, sums, width);
#endif
    for (; x < width; x++) {
        float sum[4] = {0};
        for (int t = 0; t < taps; t++)
            for (int c = 0; c < lanes; c++)
                sum[c] = tw_resize_tap(sum[c], weights[(size_t)t * pitch + (size_t)x],
                                       columns[(firsts[x] + t) * channels + c]);
        memcpy(sums + x * channels, sum, sizeof(float) * (size_t)lanes);
    }
}

/* As in tw_resize_tap, a row of no weight counts as zeros; for integers it need not be read. */
static int list_rows_to_weigh(const tw_work *work, int y, const sample *zeros, const void **rows,
                              float *weights) {
    const tw_plane *down = &work->in[2];
    int used = 0;
    for (int t = 0; t < down->height - 1; t++) {
        weights[used] = ((const float *)tw_row(down, 1 + t))[y];
        rows[used] = weights[used] == 0 ? zeros : tw_row(&work->in[0], ((const int *)down->data)[y] + t);
        used += TW_IS_FLOAT || weights[used] != 0;
    }
    return used;
}

static void resize_rows(tw_work *work) {
    const tw_plane *in = &work->in[0], *across = &work->in[1], *down = &work->in[2];
    const int source_count = samples_in_row(in), count = samples_in_row(&work->out),
              taps = across->height - 1;
    float *columns = tw_take(work, (size_t)source_count + 3, sizeof *columns),
          *sums = tw_take(work, (size_t)count + 1, sizeof *sums),
          *weights = tw_take(work, (size_t)down->height, sizeof *weights);
    const void **rows = tw_take(work, (size_t)down->height, sizeof *rows);
    sample *zeros = tw_take(work, TW_IS_FLOAT ? (size_t)source_count : 0, sizeof *zeros);
    for (int y = work->top; y < work->bottom; y++) {
        if (starts_strip(work, y)) {
            memset(columns + source_count, 0, 3 * sizeof *columns);
            memset(zeros, 0, TW_IS_FLOAT ? sizeof *zeros * (size_t)source_count : 0);
        }
        const int next = tw_min(y + 1, work->out.height - 1),
                  used = list_rows_to_weigh(work, y, zeros, rows, weights);
        const int first = ((const int *)down->data)[next], last = down->height - 2;
        const bool needs_last = ((const float *)tw_row(down, 1 + last))[next] != 0;
        weigh_into_floats(
            (weighted_rows){rows, weights, used, 0, tw_row(in, first + (needs_last ? last : 0))}, columns,
            source_count);
        if (taps == 2)
            TW_BY_CHANNELS(in->channels, resize_across(across, channels, 2, columns, sums));
        else
            TW_BY_CHANNELS(in->channels, resize_across(across, channels, taps, columns, sums));
        saturate_floats(sums, tw_row(&work->out, y), count, tw_row(&work->out, next));
    }
}
