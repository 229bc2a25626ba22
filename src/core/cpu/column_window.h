/* Van Herk's method down the columns: rows are cut into blocks one shorter than the window, and a window is
 * the tail of one block and the head of the next. Nothing is subtracted, so a NaN stays within its windows.
 */
#ifndef TWINFRAME_CPU_COLUMN_WINDOW_H
#define TWINFRAME_CPU_COLUMN_WINDOW_H

#include "rows.h"

typedef struct column_window {
    tw_border border;
    int radius;
    size_t pitch; /* in bytes */
    char *tails, *heads;
} column_window;

static inline column_window take_column_window(tw_work *work, size_t item_bytes, tw_border border,
                                               int radius) {
    const size_t pitch = tw_align((size_t)samples_in_row(&work->in[0]) * item_bytes, CACHE_LINE);
    char *tails = tw_take(work, 2 * (size_t)radius, pitch);
    return (column_window){border, radius, pitch, tails, tw_take(work, 2, pitch)};
}

/* Defines a function that gives output row y's columns, each folded by `fold(a, b)` in `type` and then passed
 * through `finish(x, scale)`. */
#define TW_COLUMN_WINDOW(name, type, fold, finish)                                                           \
    static void name(const column_window *w, const tw_work *work, int y, double scale, type out[]) {         \
        typedef type item;                                                                                   \
        const tw_plane *in = &work->in[0];                                                                   \
        const int count = samples_in_row(in), length = 2 * w->radius, phase = y % length,                    \
                  top = y - phase - w->radius;                                                               \
        const bool starts = starts_strip(work, y);                                                           \
        for (int k = length - 1; (starts || phase == 0) && k >= phase; k--) {                                \
            const sample *row = bordered_row(in, top + k, w->border),                                        \
                         *ahead = bordered_row(in, top + k - 1, w->border);                                  \
            item *tail = (void *)(w->tails + (size_t)k * w->pitch);                                          \
            const item *after = (const void *)((char *)tail + w->pitch);                                     \
            if (k == length - 1)                                                                             \
                TW_SWEEP(count, ahead, tail[i] = row[i]);                                                    \
            else                                                                                             \
                TW_SWEEP(count, ahead, tail[i] = fold(after[i], row[i]));                                    \
        }                                                                                                    \
        for (int k = starts ? 0 : phase; k <= phase; k++) {                                                  \
            const sample *row = bordered_row(in, top + length + k, w->border),                               \
                         *ahead = tw_row(&work->out, y);                                                     \
            const item *tail = (const void *)(w->tails + (size_t)phase * w->pitch),                          \
                       *before = (const void *)(w->heads + (size_t)(1 - k % 2) * w->pitch);                  \
            item *head = (void *)(w->heads + (size_t)(k % 2) * w->pitch);                                    \
            if (k == 0)                                                                                      \
                TW_SWEEP(count, ahead, const item own = row[i]; head[i] = own;                               \
                         out[i] = finish(fold(tail[i], own), scale));                                        \
            else                                                                                             \
                TW_SWEEP(count, ahead, const item own = fold(before[i], row[i]); head[i] = own;              \
                         out[i] = finish(fold(tail[i], own), scale));                                        \
        }                                                                                                    \
        (void)scale;                                                                                         \
    }

#endif
