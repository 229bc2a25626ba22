/* Canny's hysteresis, 64 pixels at a time. */
#include "cpu/kernels.h"
#include "edges.h"

typedef struct flood {
    const tw_plane *bits, *out;
    int strips;
    int words;       /* in a row */
    int top, bottom; /* it neither reads nor writes other rows */
    int *stack, depth;
    uint8_t *stacked;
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

/* Byte k of entry n is 255 where n has bit k. */
#define TW_BYTES_OF(n)                                                                                       \
    (((((n)*0x0101010101010101U & 0x8040201008040201U) + 0x7F7F7F7F7F7F7F7FU) >> 7 & 0x0101010101010101U) *  \
     255)
#define TW_4_ENTRIES(n) TW_BYTES_OF(n), TW_BYTES_OF((n) + 1), TW_BYTES_OF((n) + 2), TW_BYTES_OF((n) + 3)
#define TW_16_ENTRIES(n) TW_4_ENTRIES(n), TW_4_ENTRIES((n) + 4), TW_4_ENTRIES((n) + 8), TW_4_ENTRIES((n) + 12)
#define TW_64_ENTRIES(n)                                                                                     \
    TW_16_ENTRIES(n), TW_16_ENTRIES((n) + 16), TW_16_ENTRIES((n) + 32), TW_16_ENTRIES((n) + 48)
static const uint64_t unpacked_bits[256] = {TW_64_ENTRIES(0), TW_64_ENTRIES(64), TW_64_ENTRIES(128),
                                            TW_64_ENTRIES(192)};

static void write_row(const uint8_t *bits, uint8_t *out, int width) {
    for (int i = 0; i < width / 8; i++)
        memcpy(out + 8 * i, &unpacked_bits[bits[i]], sizeof *unpacked_bits);
    for (int x = width / 8 * 8; x < width; x++)
        out[x] = bits[x / 8] >> x % 8 & 1 ? 255 : 0;
}

static void write_rows(void *context, tw_part rows) {
    const flood *whole = context;
    for (int y = rows.first; y < rows.end; y++)
        write_row((const uint8_t *)edges(whole, y), tw_row(whole->out, y), whole->out->width);
}

static int strip_top(const flood *whole, int strip) {
    return (int)((int64_t)strip * whole->bottom / whole->strips);
}

static void flood_strips(void *context, tw_part strips) {
    flood own = *(const flood *)context;
    own.top = strip_top(context, strips.first);
    own.bottom = strip_top(context, strips.end);
    own.stack += own.top * own.words;
    memset(own.stacked + own.top * own.words, 0, (size_t)(own.bottom - own.top) * (size_t)own.words);
    for (int y = own.top; y < own.bottom; y++)
        flood_from_row(&own, y);
}

void tw_hysteresis_frame(tw_work *work) {
    const int height = work->out.height, words = TW_BIT_ROW_BYTES(work->out.width) / 8;
    flood whole = {&work->in[0], &work->out, tw_min(work->threads, (height + 31) / 32), words, 0, height};
    whole.stack = tw_take(work, (size_t)words * (size_t)height, sizeof *whole.stack);
    whole.stacked = tw_take(work, (size_t)words * (size_t)height, 1);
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
