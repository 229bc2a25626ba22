/* Box sums and morphology, at about the same cost for any size. */
#include "ops/morphology.h"
#include "ops/smooth.h"

typedef enum window_fold { FOLD_MIN, FOLD_MAX, FOLD_SUM } window_fold;

/* `out` may be `a`, and `b` may then lie further along it. */
static void fold_rows(window_fold fold, const sample *a, const sample *b, sample *out, int count) {
    if (fold == FOLD_MIN)
        TW_INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = tw_extreme(false, a[i], b[i]);
    else TW_INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = tw_extreme(true, a[i], b[i]);
}

/* Van Herk's method down the columns: rows are cut into blocks as tall as the window, and a window is the
 * tail of one block and the head of the next. Nothing is subtracted, so a NaN stays within its windows. */
typedef struct column_window {
    window_fold fold;
    tw_border border;
    int radius, count;
    size_t pitch;       /* in bytes */
    char *tails, *head; /* of samples; for FOLD_SUM, of TW_SUM */
} column_window;

static column_window take_column_window(tw_work *work, window_fold fold, tw_border border, int radius) {
    const int count = samples_in_row(&work->in[0]);
    const size_t pitch = tw_align((size_t)count * (fold == FOLD_SUM ? sizeof(TW_SUM) : sizeof(sample)), 64);
    char *tails = tw_take(work, 2 * (size_t)radius + 1, pitch);
    return (column_window){fold, border, radius, count, pitch, tails, tw_take(work, 1, pitch)};
}

/* Folds `row` onto `before`, which is NULL for a first row. */
static void take_row(const column_window *w, const void *before, const sample *row, void *after) {
    const int count = w->count;
    if (w->fold == FOLD_SUM)
        TW_INDEPENDENT
    for (int i = 0; i < count; i++)
        ((TW_SUM *)after)[i] = (before ? ((const TW_SUM *)before)[i] : 0) + row[i];
    else if (before) fold_rows(w->fold, before, row, after, count);
    else memcpy(after, row, sizeof *row * (size_t)count);
}

/* `head` is NULL for a window that is one whole block. */
static void join_parts(const column_window *w, const void *tail, const void *head, void *out) {
    const int count = w->count;
    if (w->fold == FOLD_SUM)
        TW_INDEPENDENT
    for (int i = 0; i < count; i++)
        ((TW_SUM *)out)[i] = ((const TW_SUM *)tail)[i] + (head ? ((const TW_SUM *)head)[i] : 0);
    else take_row(w, head, tail, out);
}

static void fold_columns(const column_window *w, const tw_work *work, int y, void *out) {
    const tw_plane *in = &work->in[0];
    const int size = 2 * w->radius + 1, phase = y % size, block = y - phase - w->radius;
    if (size <= 3) {
        const bool reads_in_place = size == 3 && w->fold != FOLD_SUM;
        if (!reads_in_place)
            take_row(w, NULL, tw_row(in, y), out);
        for (int k = -1; size == 3 && k <= 1; k += 2)
            take_row(w, k < 0 && reads_in_place ? tw_row(in, y) : out, bordered_row(in, y + k, w->border),
                     out);
        return;
    }
    const bool starts = y == work->top && !work->resumes;
    for (int i = size - 1; (starts || phase == 0) && i >= phase; i--) {
        char *tail = w->tails + (size_t)i * w->pitch;
        take_row(w, i == size - 1 ? NULL : tail + w->pitch, bordered_row(in, block + i, w->border), tail);
    }
    for (int i = starts ? 1 : tw_max(phase, 1); i <= phase; i++)
        take_row(w, i == 1 ? NULL : w->head, bordered_row(in, block + size - 1 + i, w->border), w->head);
    join_parts(w, w->tails + (size_t)phase * w->pitch, phase ? w->head : NULL, out);
}

/* Gives `count` extremes over `radius` pixels either side, from a row that is that much longer at each end,
 * and which it spoils. Spans double; the last two overlap. */
static void extremes_along_row(window_fold fold, sample *row, int channels, int radius, sample *out,
                               int count) {
    const int size = 2 * radius + 1;
    int span = 1;
    for (; 2 * span < size; span *= 2)
        fold_rows(fold, row, row + span * channels, row, count + (size - 2 * span) * channels);
    fold_rows(fold, row, row + (size - span) * channels, out, count);
}

static void rectangle_rows(tw_work *work) {
    const tw_rectangle_args *args = work->step->args;
    const tw_plane *in = &work->in[0];
    const int count = samples_in_row(in), margin = args->radius_x * in->channels;
    const column_window window =
        take_column_window(work, args->dilates ? FOLD_MAX : FOLD_MIN, TW_REPLICATE, args->radius_y);
    sample *padded = tw_take(work, (size_t)count + 2 * (size_t)margin, sizeof *padded);
    for (int y = work->top; y < work->bottom; y++) {
        fold_columns(&window, work, y, padded + margin);
        pad_row(padded + margin, sizeof *padded * (size_t)in->channels, in->width, args->radius_x,
                TW_REPLICATE);
        extremes_along_row(window.fold, padded, in->channels, args->radius_x, tw_row(&work->out, y), count);
    }
}

/* From the widest row outward: widen what has been gathered by the step in width, then take in two rows. */
static void shape_rows(tw_work *work) {
    const tw_shape_args *args = work->step->args;
    const window_fold fold = args->dilates ? FOLD_MAX : FOLD_MIN;
    const int channels = work->in[0].channels, count = samples_in_row(&work->in[0]), radius = args->radius;
    const padded_rows rows = take_padded_rows(work, radius, radius, TW_REPLICATE);
    sample *gathered = tw_take(work, rows.pitch, sizeof *gathered);
    for (int y = work->top; y < work->bottom; y++) {
        advance_padded_rows(&rows, work, y);
        memcpy(gathered, padded_row(&rows, y), sizeof *gathered * rows.pitch);
        for (int dy = 1; dy <= radius; dy++) {
            const int half = args->half_widths[dy], step = args->half_widths[dy - 1] - half;
            const int needed = count + 2 * half * channels, skipped = (radius - half) * channels;
            if (step)
                extremes_along_row(fold, gathered, channels, step, gathered, needed);
            fold_rows(fold, gathered, padded_row(&rows, y - dy) + skipped, gathered, needed);
            fold_rows(fold, gathered, padded_row(&rows, y + dy) + skipped, gathered, needed);
        }
        extremes_along_row(fold, gathered, channels, args->half_widths[radius], tw_row(&work->out, y), count);
    }
}

TW_WINDOW_SUMS(box_sums_along_row, TW_SUM)

/* `running` holds the sum of all the window's rows but its last. */
static void running_column_sums(const tw_work *work, int y, TW_SUM *running, TW_SUM *out) {
    const tw_box_args *args = work->step->args;
    const tw_plane *in = &work->in[0];
    const int count = samples_in_row(in);
    if (y == work->top && !work->resumes) {
        memset(running, 0, sizeof *running * (size_t)count);
        for (int k = -args->radius; k < args->radius; k++) {
            const sample *row = bordered_row(in, y + k, args->border);
            TW_INDEPENDENT
            for (int i = 0; i < count; i++)
                running[i] += row[i];
        }
    }
    const sample *first = bordered_row(in, y - args->radius, args->border),
                 *last = bordered_row(in, y + args->radius, args->border);
    TW_INDEPENDENT
    for (int i = 0; i < count; i++) {
        out[i] = running[i] + last[i];
        running[i] = out[i] - first[i];
    }
}

TW_INLINE void short_box_means(const uint32_t *columns, int step, int size, double scale, sample *out,
                               int count) {
    TW_INDEPENDENT
    for (int i = 0; i < count; i++) {
        uint32_t sum = 0;
        for (int k = 0; k < size; k++)
            sum += (columns + k * step)[i];
        out[i] = tw_box_mean((TW_SUM)sum, scale);
    }
}

/* `columns` holds the column sums from a pixel before the first window, and is spoilt. Integer sums are the
 * same in any order: a short window's are direct, and a long one's are differences of running totals. */
static void whole_box_means(const tw_box_args *args, uint32_t *columns, int step, sample *out, int count) {
    const double scale = args->scale;
    const int span = (2 * args->radius + 1) * step;
    if (args->radius == 1 || args->radius == 2) {
        if (args->radius == 1)
            short_box_means(columns + step, step, 3, scale, out, count);
        else
            short_box_means(columns + step, step, 5, scale, out, count);
        return;
    }
    memset(columns, 0, sizeof *columns * (size_t)step);
    TW_BY_CHANNELS(step, accumulate(columns, channels, count + span));
    TW_INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = tw_box_mean((TW_SUM)(columns[i + span] - columns[i]), scale);
}

static void box_rows(tw_work *work) {
    const tw_box_args args = *(const tw_box_args *)work->step->args;
    const tw_plane *in = &work->in[0];
    const int count = samples_in_row(in), reach = args.radius * in->channels,
              margin = (int)tw_align((size_t)reach + 4, 16);
    const column_window window =
        take_column_window(work, FOLD_SUM, args.border, TW_IS_FLOAT ? args.radius : 0);
    TW_SUM *running = tw_take(work, (size_t)count, sizeof *running),
           *sums = tw_take(work, (size_t)count, sizeof *sums);
    TW_SUM *padded = tw_take(work, (size_t)count + 2 * (size_t)margin, sizeof *padded);
    for (int y = work->top; y < work->bottom; y++) {
        if (TW_IS_FLOAT) {
            fold_columns(&window, work, y, padded + margin);
            for (int i = margin; i < margin + count; i++)
                padded[i] = tw_box_mean(padded[i], args.scale);
        } else {
            running_column_sums(work, y, running, padded + margin);
        }
        pad_row(padded + margin, sizeof *padded * (size_t)in->channels, in->width, args.radius, args.border);
        sample *out = tw_row(&work->out, y);
        if (!TW_IS_FLOAT) {
            whole_box_means(&args, (uint32_t *)(padded + margin - reach - in->channels), in->channels, out,
                            count);
            continue;
        }
        box_sums_along_row(padded + margin - reach, sums, (size_t)count, (size_t)in->channels,
                           2 * args.radius + 1);
        TW_INDEPENDENT
        for (int i = 0; i < count; i++)
            out[i] = tw_box_mean(sums[i], args.scale);
    }
}
