#include "cpu/x86/resize_taps.h"
#include "ops/geometry.h"

/* From pixel `left` on. */
TW_INLINE void resize_across(const tw_plane *table, int channels, int taps, int left, const float *columns,
                             float *sums, const sample *ahead) {
    const int *firsts = (const int *)table->data, width = table->width;
    const float *weights = tw_row(table, 1);
    const size_t pitch = table->stride / sizeof *weights;
    /* RGB is summed four wide, and the next pixel overwrites the extra one. */
    const int lanes = channels == 1 ? 1 : 4;
    int x = left;
#ifdef __AVX2__
    x += weigh_runs(columns, channels, firsts + x, weights + x, pitch, taps, sums + x * channels, width - x,
                    ahead);
#endif
    (void)ahead;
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

#ifdef TW_HAVE_BYTE_PRODUCTS
/* A linear resize that passes over most columns need not weigh them all. Gives how many pixels it made. */
TW_INLINE int sample_sparsely(const tw_work *work, int channels, weighted_rows down,
                              const sample *other_ahead, float *sums) {
    const tw_plane *across = &work->in[1];
    if (channels > 1 && across->height == 3 && down.taps <= 2 && work->in[0].width >= 2 * across->width)
        /* The last pixel's load would pass the row's end. */
        return weigh_corners((const void *[]){down.rows[0], down.rows[down.taps - 1]},
                             (float[]){down.weights[0], down.taps == 2 ? down.weights[1] : 0}, channels,
                             (const int *)across->data, tw_row(across, 1), across->stride / sizeof(float),
                             sums, across->width - 1, (const uint8_t *[]){down.ahead, other_ahead});
    return 0;
}
#endif

#if TW_SAMPLE_BITS < 32
#if TW_SAMPLE_BITS == 8
typedef uint16_t sample_pair;
#else
typedef uint32_t sample_pair;
#endif

/* Weights of a half leave floats exact, so in integers this is the same mean, with ties to even. */
TW_INLINE sample mean_of_square(const sample *upper, const sample *lower) {
    sample_pair a, b;
    memcpy(&a, upper, sizeof a);
    memcpy(&b, lower, sizeof b);
    const sample_pair sum =
        (sample_pair)((a & TW_FULL) + (a >> TW_SAMPLE_BITS) + (b & TW_FULL) + (b >> TW_SAMPLE_BITS));
    return (sample)((sample_pair)(sum + 1 + (sum >> 2 & 1)) >> 2);
}

TW_INLINE void halve_row(const tw_work *work, int channels, int y) {
    const tw_plane *in = &work->in[0];
    alignas(64) channel_chunk apart[2][4], made[4];
    for (int left = 0; left < work->out.width; left += CHUNK / 2) {
        const int count = tw_min(CHUNK / 2, work->out.width - left);
        const sample *rows[2], *ahead[2];
        for (int k = 0; k < 2; k++) {
            rows[k] = (const sample *)tw_row(in, 2 * y + k) + 2 * left * channels;
            ahead[k] =
                (const sample *)tw_row(in, tw_min(2 * y + 2 + k, in->height - 1)) + 2 * left * channels;
            split_channels(rows[k], channels, apart[k], 2 * count);
        }
        sample *out = (sample *)tw_row(&work->out, y) + left * channels;
        for (int c = 0; c < channels; c++) {
            const sample *upper = channels == 1 ? rows[0] : apart[0][c],
                         *lower = channels == 1 ? rows[1] : apart[1][c];
            sample *own = channels == 1 ? out : made[c];
            TW_SWEEP_FETCHING(count,
                              for (int k = 0; k < 2; k++)
                                  fetch_samples(ahead[k], 2 * (c * count + block), 2 * BLOCK),
                              own[i] = mean_of_square(upper + 2 * i, lower + 2 * i));
        }
        merge_channels(made, channels, out, count);
    }
}
#endif

static void resize_rows(tw_work *work) {
    const tw_plane *in = &work->in[0], *across = &work->in[1], *down = &work->in[2];
#if TW_SAMPLE_BITS < 32
    /* With two taps each way, a table has three rows. */
    if (in->width == 2 * work->out.width && in->height == 2 * work->out.height && across->height == 3 &&
        down->height == 3 && in->width > 2 && in->height > 2) {
        for (int y = work->top; y < work->bottom; y++)
            TW_BY_CHANNELS(in->channels, halve_row(work, channels, y));
        return;
    }
#endif
    const int source_count = samples_in_row(in), count = samples_in_row(&work->out),
              taps = across->height - 1;
    float *columns = tw_take(work, (size_t)source_count + 8, sizeof *columns),
          *sums = tw_take(work, (size_t)count + 1, sizeof *sums),
          *weights = tw_take(work, (size_t)down->height, sizeof *weights);
    const void **rows = tw_take(work, (size_t)down->height, sizeof *rows);
    sample *zeros = tw_take(work, TW_IS_FLOAT ? (size_t)source_count : 0, sizeof *zeros);
    for (int y = work->top; y < work->bottom; y++) {
        if (starts_strip(work, y)) {
            memset(columns + source_count, 0, 8 * sizeof *columns);
            memset(zeros, 0, TW_IS_FLOAT ? sizeof *zeros * (size_t)source_count : 0);
        }
        const int next = tw_min(y + 1, work->out.height - 1),
                  used = list_rows_to_weigh(work, y, zeros, rows, weights);
        const int first = ((const int *)down->data)[next], last = down->height - 2;
        const bool needs_last = ((const float *)tw_row(down, 1 + last))[next] != 0;
        const weighted_rows sum = {rows, weights, used, 0, tw_row(in, first + (needs_last ? last : 0))};
        int made = 0;
#ifdef TW_HAVE_BYTE_PRODUCTS
        TW_BY_CHANNELS(in->channels, made = sample_sparsely(work, channels, sum, tw_row(in, first), sums));
#endif
        const int skipped = made ? ((const int *)across->data)[made] * in->channels : 0;
        for (int t = 0; t < used; t++)
            rows[t] = (const sample *)rows[t] + skipped;
        weigh_into_floats(sum, columns + skipped, source_count - skipped);
        if (taps == 2)
            TW_BY_CHANNELS(in->channels,
                           resize_across(across, channels, 2, made, columns, sums, tw_row(in, first)));
        else
            TW_BY_CHANNELS(in->channels,
                           resize_across(across, channels, taps, made, columns, sums, tw_row(in, first)));
        saturate_floats(sums, tw_row(&work->out, y), count, tw_row(&work->out, next));
    }
}
