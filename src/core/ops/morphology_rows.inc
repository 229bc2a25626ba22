/* Minima and maxima over a shape. A rectangle costs about the same at any size. */
#include "cpu/column_window.h"
#include "ops/morphology.h"

#define TW_SMALLER(a, b) tw_extreme(false, a, b)
#define TW_LARGER(a, b) tw_extreme(true, a, b)
#define TW_UNSCALED(x, scale) (x)
TW_COLUMN_WINDOW(column_minima, sample, TW_SMALLER, TW_UNSCALED)
TW_COLUMN_WINDOW(column_maxima, sample, TW_LARGER, TW_UNSCALED)

enum { MOST_FOLDED = 5 };

typedef struct folded_rows {
    bool dilates;
    int count;
    const sample *rows[MOST_FOLDED];
} folded_rows;

TW_INLINE sample extreme_at(bool dilates, int taps, const folded_rows *in, ptrdiff_t i) {
    sample extreme = in->rows[0][i];
    for (int k = 1; k < taps; k++)
        extreme = tw_extreme(dilates, extreme, in->rows[k][i]);
    return extreme;
}

TW_INLINE void fold_rows_as(bool dilates, folded_rows in, sample *out, int count, const void *ahead) {
    in.rows[1] = in.rows[in.count > 1];
    if (in.count <= 2)
        TW_SWEEP(count, ahead, out[i] = extreme_at(dilates, 2, &in, i));
    else if (in.count == 3)
        TW_SWEEP(count, ahead, out[i] = extreme_at(dilates, 3, &in, i));
    else if (in.count == 4)
        TW_SWEEP(count, ahead, out[i] = extreme_at(dilates, 4, &in, i));
    else
        TW_SWEEP(count, ahead, out[i] = extreme_at(dilates, 5, &in, i));
}

static void fold_rows(const folded_rows *in, sample *out, int count, const void *ahead) {
    if (in->dilates)
        fold_rows_as(true, *in, out, count, ahead);
    else
        fold_rows_as(false, *in, out, count, ahead);
}

/* Each pass reads the current row and writes the next of two in turn. */
typedef struct passes {
    const sample *current;
    sample *next, *after_next;
} passes;

static passes take_passes(tw_work *work, size_t count) {
    sample *first = tw_take(work, count, sizeof *first);
    return (passes){nullptr, first, tw_take(work, count, sizeof *first)};
}

static void fold_into_next(const folded_rows *in, passes *rows, int count, const void *ahead) {
    fold_rows(in, rows->next, count, ahead);
    *rows = (passes){rows->next, rows->after_next, rows->next};
}

/* Gives at most `most` rows whose extremes are those of `size` pixels from each sample of the current row.
 * Each pass on the way makes spans four times as long, and the last two spans overlap. */
static folded_rows spans_along_row(bool dilates, passes *rows, int channels, int size, int most, int count) {
    for (int span = 1;; span = tw_min(4 * span, size)) {
        folded_rows spans = {dilates, (size + span - 1) / span};
        const bool is_last = spans.count <= most;
        spans.count = is_last ? spans.count : 4;
        for (int k = 0; k < spans.count; k++)
            spans.rows[k] = rows->current + tw_min(k * span, size - span) * channels;
        if (is_last)
            return spans;
        fold_into_next(&spans, rows, count + tw_max(size - 4 * span, 0) * channels, rows->current);
    }
}

static void rectangle_rows(tw_work *work) {
    const tw_rectangle_args args = *(const tw_rectangle_args *)work->step->args;
    const tw_plane *in = &work->in[0];
    const int count = samples_in_row(in), reach = args.radius_x * in->channels,
              margin = (int)tw_align((size_t)reach, BLOCK), height = 2 * args.radius_y + 1;
    const column_window window = take_column_window(work, sizeof(sample), TW_REPLICATE, args.radius_y);
    passes rows = take_passes(work, (size_t)count + 2 * (size_t)margin);
    for (int y = work->top; y < work->bottom; y++) {
        sample *columns = rows.after_next + margin, *out = tw_row(&work->out, y);
        if (height <= MOST_FOLDED) {
            folded_rows down = {args.dilates, height};
            for (int k = 0; k < height; k++)
                down.rows[k] = bordered_row(in, y + k - args.radius_y, TW_REPLICATE);
            fold_rows(&down, columns, count, out);
        } else {
            (args.dilates ? column_maxima : column_minima)(&window, work, y, 1, columns);
        }
        pad_row(columns, sizeof *columns, in->channels, in->width, args.radius_x, TW_REPLICATE);
        rows.current = columns - reach;
        const folded_rows across =
            spans_along_row(args.dilates, &rows, in->channels, 2 * args.radius_x + 1, MOST_FOLDED, count);
        fold_rows(&across, out, count, row_ahead(work, y));
    }
}

/* From the widest row outward: widen what has been gathered by the step in width, then take in two rows. The
 * last two are one pixel wide. */
static void shape_rows(tw_work *work) {
    const tw_shape_args *args = work->step->args;
    const int channels = work->in[0].channels, count = samples_in_row(&work->in[0]), radius = args->radius;
    const padded_rows rows = take_padded_rows(work, radius, radius, TW_REPLICATE);
    passes gathered = take_passes(work, rows.pitch);
    for (int y = work->top; y < work->bottom; y++) {
        advance_padded_rows(&rows, work, y);
        sample *out = tw_row(&work->out, y);
        gathered.current = padded_row(&rows, y);
        for (int dy = 1; dy <= radius; dy++) {
            const int half = args->half_widths[dy], step = args->half_widths[dy - 1] - half;
            const int needed = count + 2 * half * channels, skipped = (radius - half) * channels;
            folded_rows taps =
                spans_along_row(args->dilates, &gathered, channels, 2 * step + 1, MOST_FOLDED - 2, needed);
            taps.rows[taps.count++] = padded_row(&rows, y - dy) + skipped;
            taps.rows[taps.count++] = padded_row(&rows, y + dy) + skipped;
            if (dy < radius)
                fold_into_next(&taps, &gathered, needed, out);
            else
                fold_rows(&taps, out, count, row_ahead(work, y));
        }
    }
}
