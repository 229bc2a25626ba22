/* Means of a square, at about the same cost for any size. */
#include "cpu/column_window.h"
#include "ops/smooth.h"

#if TW_SAMPLE_BITS == 32
TW_INLINE double add_doubles(double a, double b) {
    return a + b;
}
TW_COLUMN_WINDOW(column_means, double, add_doubles, tw_box_mean)

/* Van Herk's method along the row. Its items are sums of four pixels, so that each step fills registers. A
 * size is so many fours, and `rest` more. It reads up to eight pixels past the last window. */
TW_INLINE void long_box_means(const double *columns, int channels, int fours, int rest, double scale,
                              float *means, int count, const float *ahead) {
    const int lanes = 4 * channels, width = lanes / DOUBLE_LANES, length = fours * lanes;
    doubles tails[(2 * TW_MAX_RADIUS + 1) / 4][16 / DOUBLE_LANES];
    /* The first block only starts the tails. */
    for (int first = -length; first < count; first += length) {
        doubles head[16 / DOUBLE_LANES], tail[16 / DOUBLE_LANES];
        for (int k = 0; k < width; k++)
            head[k] = tail[k] = (doubles){0};
        for (int j = fours - 1; first >= 0 && j >= 0; j--)
            for (int k = 0; k < width; k++)
                tails[j][k] = tail[k] += tails[j][k];
        for (ptrdiff_t j = 0, i = first; j < fours && i < count; j++, i += lanes) {
            float last[16], *out = i >= 0 && i + lanes <= count ? means + i : last;
            fetch_samples(ahead, i < 0 ? 0 : i, 1);
            for (int k = 0; k < width; k++) {
                const double *next = columns + i + length + k * DOUBLE_LANES;
                const doubles one = load_doubles(next),
                              three = one + load_doubles(next + channels) + load_doubles(next + 2 * channels);
                if (first >= 0)
                    store_as_floats(out + k * DOUBLE_LANES,
                                    (tails[j][k] + (head[k] + (rest == 3 ? three : one))) * scale);
                head[k] += tails[j][k] = three + load_doubles(next + 3 * channels);
            }
            if (i >= 0 && out == last)
                memcpy(means + i, last, sizeof *last * (size_t)(count - i));
        }
    }
}

static void box_rows(tw_work *work) {
    const tw_box_args args = *(const tw_box_args *)work->step->args;
    const tw_plane *in = &work->in[0];
    const int count = samples_in_row(in), step = in->channels, reach = args.radius * step,
              margin = (int)tw_align((size_t)reach + 32, 8);
    const column_window window = take_column_window(work, sizeof(double), args.border, args.radius);
    double *padded = tw_take(work, (size_t)count + 2 * (size_t)margin, sizeof *padded);

    for (int y = work->top; y < work->bottom; y++) {
        double *columns = padded + margin;
        float *out = tw_row(&work->out, y);
        const float *ahead = row_ahead(work, y);
        if (args.radius == 1) {
            const float *above = bordered_row(in, y - 1, args.border), *row = tw_row(in, y),
                        *below = bordered_row(in, y + 1, args.border);
            TW_SWEEP(count, out, columns[i] = tw_box_mean((double)above[i] + row[i] + below[i], args.scale));
        } else {
            column_means(&window, work, y, args.scale, columns);
        }
        pad_row(columns, sizeof *columns, step, in->width, args.radius, args.border);
        if (args.radius == 1)
            TW_SWEEP(count, ahead,
                     out[i] = tw_box_mean(columns[i - step] + columns[i] + columns[i + step], args.scale));
        else if (args.radius == 2)
            TW_SWEEP(count, ahead,
                     out[i] = tw_box_mean((columns[i - reach] + columns[i - step]) + columns[i] +
                                              (columns[i + step] + columns[i + reach]),
                                          args.scale));
        else if (args.radius % 2)
            TW_BY_CHANNELS(step, long_box_means(columns - reach, channels, args.radius / 2, 3, args.scale,
                                                out, count, ahead));
        else
            TW_BY_CHANNELS(step, long_box_means(columns - reach, channels, args.radius / 2, 1, args.scale,
                                                out, count, ahead));
    }
}
#else
/* It holds a column's sum, and a whole window's up to this size. */
#if TW_SAMPLE_BITS == 8
typedef uint16_t box_column;
#else
typedef uint32_t box_column;
#endif
enum { LONGEST_SHORT_BOX = 15 };

/* tw_box_mean, restated in the sum's own width. */
typedef struct box_divisor {
    int area;
    float twice_scale;
    uint16_t reciprocal, rounding, shift_factor;
} box_divisor;

static box_divisor divisor_of(int size) {
    const int area = size * size;
    int shift = 0;
    while (2 << shift <= area)
        shift++;
    return (box_divisor){area, 2.0F / (float)area,
                         (uint16_t)((((int64_t)1 << (16 + shift)) + area / 2) / area),
                         (uint16_t)(1 << (shift - 1)), (uint16_t)(256 >> shift)};
}

TW_INLINE sample column_wide_mean(box_column sum, box_divisor by) {
    if (TW_IS_U8) {
        /* Exact for every sum of each short size. */
        const uint16_t shifted = (uint16_t)((uint16_t)((uint32_t)sum * by.reciprocal >> 16) + by.rounding);
        return (sample)((uint16_t)(shifted * by.shift_factor) >> 8);
    }
    /* The estimate is the mean or one less. */
    const int estimate = (int)((float)(int)(sum >> 1) * by.twice_scale);
    return (sample)(estimate + ((int)(sum - (uint32_t)estimate * (uint32_t)by.area) > by.area / 2));
}

/* Any short size is three or five taps, on the columns or on their sums of three. */
static void short_box_means(const box_column *columns, int step, int size, box_column *threes, sample *out,
                            int count, const sample *ahead) {
    const box_divisor by = divisor_of(size);
    const box_column *taps[5];
    const int triples = size > 5 ? size / 3 : 0, tap_count = size - 2 * triples;
    if (triples)
        TW_SWEEP(count + 3 * (triples - 1) * step, out,
                 threes[i] = (box_column)(columns[i] + columns[i + step] + columns[i + 2 * step]));
    for (int k = 0; k < 5; k++)
        taps[k] = k < triples ? threes + 3 * k * step : columns + tw_min(k + 2 * triples, size - 1) * step;
    const box_column *a = taps[0], *b = taps[1], *c = taps[2], *d = taps[3], *e = taps[4];
    if (tap_count == 3)
        TW_SWEEP(count, ahead, out[i] = column_wide_mean((box_column)(a[i] + b[i] + c[i]), by));
    else
        TW_SWEEP(count, ahead, out[i] = column_wide_mean((box_column)(a[i] + b[i] + c[i] + d[i] + e[i]), by));
}

/* A window's sum follows from the one a pixel before it. Both scratch rows have room for a pixel before. */
static void long_box_means(const tw_box_args *args, const box_column *columns, int step, uint32_t *changes,
                           uint32_t *sums, sample *out, int count, const sample *ahead) {
    const int size = 2 * args->radius + 1, span = size * step;
    TW_BY_CHANNELS(
        step, for (int c = 0; c < channels; c++) {
            uint32_t sum = 0;
            for (int k = 0; k < size; k++)
                sum += columns[k * channels + c];
            sums[c] = sum;
        });
    TW_SWEEP(count - step, out, changes[i] = (uint32_t)columns[i + span] - columns[i]);
    TW_BY_CHANNELS(step, accumulate(changes, channels, sums + channels, count - channels));
    const box_divisor by = divisor_of(size);
    const double scale = args->scale;
    TW_SWEEP(count, ahead,
             out[i] = TW_IS_U8 ? tw_box_mean(sums[i], scale) : column_wide_mean((box_column)sums[i], by));
}

static void box_rows(tw_work *work) {
    const tw_box_args args = *(const tw_box_args *)work->step->args;
    const tw_plane *in = &work->in[0];
    const int count = samples_in_row(in), step = in->channels, reach = args.radius * step,
              margin = (int)tw_align((size_t)reach, 32), size = 2 * args.radius + 1;
    const size_t pitch = tw_align((size_t)count + 2 * (size_t)margin, 32);
    box_column *both = tw_take(work, 2 * pitch, sizeof *both);
    uint32_t *changes = tw_take(work, pitch, sizeof *changes), *sums = tw_take(work, pitch, sizeof *sums);
    for (int y = work->top; y < work->bottom; y++) {
        box_column *columns = both + (size_t)(y % 2) * pitch + margin;
        sample *out = tw_row(&work->out, y);
        if (starts_strip(work, y)) {
            memset(columns, 0, sizeof *columns * (size_t)count);
            for (int k = -args.radius; k <= args.radius; k++) {
                const sample *row = bordered_row(in, y + k, args.border);
                TW_INDEPENDENT
                for (int i = 0; i < count; i++)
                    columns[i] = (box_column)(columns[i] + row[i]);
            }
        } else {
            const box_column *before = both + (size_t)(1 - y % 2) * pitch + margin;
            const sample *leaving = bordered_row(in, y - args.radius - 1, args.border),
                         *entering = bordered_row(in, y + args.radius, args.border);
            TW_SWEEP(count, out, columns[i] = (box_column)(before[i] + entering[i] - leaving[i]));
        }
        pad_row(columns, sizeof *columns, step, in->width, args.radius, args.border);
        if (size <= LONGEST_SHORT_BOX)
            short_box_means(columns - reach, step, size, (box_column *)changes, out, count,
                            row_ahead(work, y));
        else
            long_box_means(&args, columns - reach, step, changes, sums, out, count, row_ahead(work, y));
    }
}
#endif
