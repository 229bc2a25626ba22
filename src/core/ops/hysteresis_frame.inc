/* Canny's hysteresis, 64 pixels at a time. */
#include "ops/edges.h"

#include <limits.h>

typedef struct flood {
    const tw_plane *bits, *out;
    int strips;
    int words;       /* in a row */
    int top, bottom; /* it neither reads nor writes other rows */
    int *stack, depth;
    uint8_t *stacked;
    uint64_t *near_by; /* a row of words, with one more at each end */
} flood;

static const uint64_t *candidates(const flood *f, int y) {
    return tw_row(f->bits, y);
}
static uint64_t *edges(const flood *f, int y) {
    return (uint64_t *)tw_row(f->bits, y) + f->words;
}
static uint64_t unlit(const flood *f, int y, int i) {
    return candidates(f, y)[i] & ~edges(f, y)[i];
}

/* Lights the word's candidates that touch an edge; if any did, its neighbours are due another look. */
static void spread(flood *f, int y, int i) {
    const int first_row = tw_max(y - 1, f->top), end_row = tw_min(y + 2, f->bottom);
    const uint64_t dark = unlit(f, y, i);
    uint64_t touched = 0;
    for (int row = first_row; row < end_row; row++) {
        const uint64_t *lit = edges(f, row) + i;
        touched |= *lit | *lit << 1 | *lit >> 1 | (i > 0 ? lit[-1] >> 63 : 0) |
                   (i + 1 < f->words ? lit[1] << 63 : 0);
    }
    uint64_t fresh = touched & dark;
    if (!fresh)
        return;
    for (uint64_t before = 0; fresh != before; fresh |= (fresh << 1 | fresh >> 1) & dark)
        before = fresh;
    edges(f, y)[i] |= fresh;

    const uint64_t reached[3] = {fresh << 63, fresh | fresh << 1 | fresh >> 1, fresh >> 63};
    for (int row = first_row; row < end_row; row++)
        for (int word = tw_max(i - 1, 0); word <= tw_min(i + 1, f->words - 1); word++) {
            const int index = row * f->words + word;
            if ((unlit(f, row, word) & reached[word - i + 1]) && !f->stacked[index]) {
                f->stacked[index] = 1;
                f->stack[f->depth++] = index;
            }
        }
}

static void flood_from_row(flood *f, int y) {
    for (int i = 0; i < f->words; i++) {
        if (unlit(f, y, i))
            spread(f, y, i);
        while (f->depth > 0) {
            const int index = f->stack[--f->depth];
            f->stacked[index] = 0;
            spread(f, index / f->words, index % f->words);
        }
    }
}

/* Lights the row's candidates that touch its own edges or those of the row `before`, and those up to seven
 * pixels further along. It has no branches, and gives how many words changed. */
static int spread_into_row(const flood *f, int y, int before) {
    const int words = f->words;
    const uint64_t *restrict open = candidates(f, y), *lit_before = edges(f, before);
    uint64_t *lit = edges(f, y), *restrict near_by = f->near_by, changed = 0;
    for (int i = 0; i < words; i++)
        near_by[i + 1] = lit[i] | lit_before[i];
    for (int i = 0; i < words; i++) {
        const uint64_t own = near_by[i + 1];
        uint64_t fresh = (own | own << 1 | own >> 1 | near_by[i] >> 63 | near_by[i + 2] << 63) & open[i];
        /* `starts` has the first pixel of each run of `span` candidates. */
        uint64_t starts = open[i];
        for (int span = 1; span < 8; starts &= starts >> span, span *= 2)
            fresh |= (fresh >> span & starts) | ((fresh & starts >> 1) << span);
        const uint64_t gained = fresh & ~lit[i];
        changed += (gained | -gained) >> 63;
        lit[i] |= fresh;
    }
    return (int)changed;
}

/* Sweeps down and up light most of a dense picture far faster than following each edge would. */
static void sweep_while_it_pays(const flood *f) {
    const int rows = f->bottom - f->top;
    f->near_by[0] = f->near_by[f->words + 1] = 0;
    for (int sweep = 0, changed = INT_MAX; sweep < 12 && changed > rows * f->words / 48; sweep++) {
        changed = 0;
        for (int k = 1, way = sweep % 2 ? -1 : 1; k < rows; k++) {
            const int y = way > 0 ? f->top + k : f->bottom - 1 - k;
            changed += spread_into_row(f, y, y - way);
        }
    }
}

static void write_rows(void *context, tw_part rows) {
    const flood *whole = context;
    for (int y = rows.first; y < rows.end; y++)
        unpack_bits((const uint8_t *)edges(whole, y), tw_row(whole->out, y), whole->out->width);
}

static int strip_top(const flood *whole, int strip) {
    return (int)((int64_t)strip * whole->bottom / whole->strips);
}

static void flood_strips(void *context, tw_part strips) {
    flood own = *(const flood *)context;
    own.top = strip_top(context, strips.first);
    own.bottom = strip_top(context, strips.end);
    own.stack += own.top * own.words;
    own.near_by += (size_t)strips.first * (size_t)(own.words + 16);
    sweep_while_it_pays(&own);
    memset(own.stacked + own.top * own.words, 0, (size_t)(own.bottom - own.top) * (size_t)own.words);
    for (int y = own.top; y < own.bottom; y++)
        flood_from_row(&own, y);
}

static void hysteresis_frame(tw_work *work) {
    const int height = work->out.height, words = TW_BIT_ROW_BYTES(work->out.width) / 8;
    flood whole = {&work->in[0], &work->out, tw_min(work->threads, (height + 31) / 32), words, 0, height};
    whole.stack = tw_take(work, (size_t)words * (size_t)height, sizeof *whole.stack);
    whole.stacked = tw_take(work, (size_t)words * (size_t)height, 1);
    whole.near_by = tw_take(work, (size_t)whole.strips * (size_t)(words + 16), sizeof *whole.near_by);
    if (tw_is_sizing(work))
        return;
    tw_share(work, whole.strips, flood_strips, &whole);
    /* What is left to light starts where two strips meet. */
    for (int strip = 1; strip < whole.strips; strip++) {
        flood_from_row(&whole, strip_top(&whole, strip) - 1);
        flood_from_row(&whole, strip_top(&whole, strip));
    }
    tw_share(work, height, write_rows, &whole);
}
