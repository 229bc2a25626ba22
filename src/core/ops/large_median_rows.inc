/* Medians above 5. */
#include "ops/median.h"

#if TW_SAMPLE_BITS < 32
/* Counting finds the median a bit at a time: it is the highest level that at most half the window lies below.
 * That work grows with the area, but fills whole registers. */
enum { LONGEST_COUNTED = 15, COUNTED_AT_ONCE = 128 / sizeof(sample), TOP_BIT = 1 << (TW_SAMPLE_BITS - 1) };
#if TW_SAMPLE_BITS == 8
typedef int8_t signed_sample;
#else
typedef int16_t signed_sample;
#endif

/* The rows have their top bit flipped, since processors compare signed numbers. */
static void count_out_medians(const sample *const *rows, int step, int size, ptrdiff_t first, sample *out) {
    sample found[COUNTED_AT_ONCE] = {0};
    const sample rank = (sample)(size * size / 2);
    for (sample bit = TOP_BIT; bit; bit /= 2) {
        signed_sample trial[COUNTED_AT_ONCE];
        sample below[COUNTED_AT_ONCE];
        for (int k = 0; k < COUNTED_AT_ONCE; k++) {
            trial[k] = (signed_sample)((found[k] | bit) ^ TOP_BIT);
            below[k] = 0;
        }
        for (int dy = 0; dy < size; dy++)
            for (const sample *tap = rows[dy] + first, *end = tap + size * step; tap < end; tap += step)
                for (int k = 0; k < COUNTED_AT_ONCE; k++)
                    below[k] = (sample)(below[k] - ((signed_sample)tap[k] < trial[k] ? TW_FULL : 0));
        for (int k = 0; k < COUNTED_AT_ONCE; k++)
            found[k] = (sample)(found[k] | (bit & -(below[k] <= rank)));
    }
    memcpy(out, found, sizeof found);
}

static void counted_median_rows(tw_work *work, int radius) {
    const tw_plane *in = &work->in[0];
    const int size = 2 * radius + 1, count = samples_in_row(in);
    const padded_rows rows = take_padded_rows(work, radius, radius, TW_REPLICATE);
    /* The last piece of the last row reads into this. */
    sample *medians = tw_take(work, COUNTED_AT_ONCE, sizeof *medians);
    for (int y = work->top; y < work->bottom; y++) {
        advance_padded_rows(&rows, work, y);
        const sample *window[LONGEST_COUNTED];
        for (int k = 0; k < size; k++) {
            sample *row = padded_row(&rows, y + k - radius);
            for (size_t i = 0; (k == size - 1 || starts_strip(work, y)) && i < rows.pitch; i++)
                row[i] ^= TOP_BIT;
            window[k] = row;
        }
        for (int i = 0; i < count; i += COUNTED_AT_ONCE) {
            count_out_medians(window, in->channels, size, i, medians);
            memcpy((sample *)tw_row(&work->out, y) + i, medians,
                   sizeof *medians * (size_t)tw_min(COUNTED_AT_ONCE, count - i));
        }
    }
}
#endif

#if TW_SAMPLE_BITS == 8
/* Each column has a histogram that slides down, and the window's slides along them, at the same cost for any
 * size. An entry counts the samples up to its level, so the median is how many entries are at most half. */
enum { HISTOGRAM_WIDTH = 384, HISTOGRAM_HEIGHT = 256 };
typedef uint8_t column_counts[256];

TW_TILE_LOADER(load_byte_tile, uint8_t, (uint8_t))

/* Medians change slowly along a row, so only the part of the window's histogram around the last one is kept
 * up to date. */
enum { PART_LEVELS = 32, PARTS = 256 / PART_LEVELS };

typedef struct window_counts {
    alignas(64) int16_t counts[PARTS][PART_LEVELS];
    int firsts[PARTS]; /* the first column that each part counts */
    int part;
} window_counts;

/* How many of the part's entries are at most half, in the window that starts at column `x`. */
TW_INLINE int count_lower_half(window_counts *w, column_counts *columns, int size, int x) {
    int16_t *restrict counts = w->counts[w->part];
    const int first = w->firsts[w->part], offset = w->part * PART_LEVELS;
    if (x - first >= size) {
        memset(counts, 0, sizeof w->counts[0]);
        for (int column = x; column < x + size; column++)
            for (int k = 0; k < PART_LEVELS; k++)
                counts[k] = (int16_t)(counts[k] + (columns[column] + offset)[k]);
    }
    for (int column = first; x - first < size && column < x; column++)
        for (int k = 0; k < PART_LEVELS; k++)
            counts[k] = (int16_t)(counts[k] + (int8_t)((columns[column + size] + offset)[k] -
                                                       (columns[column] + offset)[k]));
    w->firsts[w->part] = x;
    const int16_t rank = (int16_t)(size * size / 2);
    uint8_t is_lower[PART_LEVELS];
    for (int k = 0; k < PART_LEVELS; k++)
        is_lower[k] = counts[k] <= rank ? 255 : 0;
    uint32_t bits;
    pack_bits(is_lower, 7, (uint8_t *)&bits);
    return count_bits(bits);
}

TW_INLINE int median_of_columns(window_counts *w, column_counts *columns, int size, int x) {
    for (int way = 0;; w->part += way) {
        const int lower = count_lower_half(w, columns, size, x), onward = lower == PART_LEVELS        ? 1
                                                                          : lower == 0 && w->part > 0 ? -1
                                                                                                      : 0;
        if (onward == 0 || onward == -way)
            return w->part * PART_LEVELS + lower;
        way = onward;
    }
}

static void histogram_median_tile(const tw_work *work, tile at, int channel, int size, const uint8_t *levels,
                                  column_counts *columns) {
    const int pitch = at.width + size - 1, step = work->out.channels;
    uint8_t ramp[512];
    for (int i = 0; i < 512; i++)
        ramp[i] = i >= 256;
    memset(columns, 0, sizeof *columns * (size_t)pitch);
    window_counts window = {.part = 0};
    for (int y = 1 - size; y < at.height; y++) {
        for (int x = 0; x < pitch; x++) {
            const uint8_t *gained = ramp + 256 - levels[(y + size - 1) * pitch + x],
                          *lost = y > 0 ? ramp + 256 - levels[(y - 1) * pitch + x] : ramp;
            uint8_t *column = columns[x];
            TW_INDEPENDENT
            for (int level = 0; level < 256; level++)
                column[level] = (uint8_t)(column[level] + gained[level] - lost[level]);
        }
        if (y < 0)
            continue;
        for (int part = 0; part < PARTS; part++)
            window.firsts[part] = -size;
        sample *out = (sample *)tw_row(&work->out, at.y + y) + at.x * step + channel;
        for (int x = 0; x < at.width; x++)
            out[x * step] = (uint8_t)median_of_columns(&window, columns, size, x);
    }
}

static void histogram_median_rows(tw_work *work, int radius) {
    const int size = 2 * radius + 1;
    uint8_t *levels = tw_take(work, HISTOGRAM_WIDTH + (size_t)size, HISTOGRAM_HEIGHT + (size_t)size);
    column_counts *columns = tw_take(work, HISTOGRAM_WIDTH + (size_t)size, sizeof *columns);
    for (tile at = {0}; next_tile(work, HISTOGRAM_WIDTH, HISTOGRAM_HEIGHT, &at);)
        for (int c = 0; c < work->out.channels; c++) {
            load_byte_tile(&work->in[0], c, at, radius, TW_REPLICATE, levels, at.width + size - 1);
            histogram_median_tile(work, at, c, size, levels, columns);
        }
}
#else
TW_TILE_LOADER(load_key_tile, uint32_t, tw_key_of)

/* Deep samples have too many levels for a histogram, so a tile's keys become their ranks. Returns the keys
 * in order, each above its position. */
static const uint64_t *rank_keys(uint32_t *keys, int count, uint64_t *entries, uint64_t *spare) {
    for (int i = 0; i < count; i++)
        entries[i] = (uint64_t)keys[i] << 32 | (uint32_t)i;
    for (int shift = 32; shift < 32 + 8 * (int)sizeof(sample); shift += 8) {
        int starts[257] = {0};
        for (int i = 0; i < count; i++)
            starts[(entries[i] >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (int i = 0; i < count; i++)
            spare[starts[entries[i] >> shift & 255]++] = entries[i];
        uint64_t *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    for (int i = 0; i < count; i++)
        keys[(uint32_t)entries[i]] = (uint32_t)i;
    return entries;
}

/* Huang's sliding histogram: `below` of the window's keys are less than `median`. */
typedef struct sliding_median {
    uint16_t *counts;
    uint32_t median;
    int below;
} sliding_median;

TW_INLINE void count_keys(sliding_median *window, const uint32_t *keys, int step, int count, int change) {
    for (int i = 0; i < count; i++) {
        const uint32_t key = keys[i * step];
        window->counts[key] = (uint16_t)(window->counts[key] + change);
        window->below += key < window->median ? change : 0;
    }
}

TW_INLINE uint32_t settle_median(sliding_median *window, int rank) {
    while (window->below > rank)
        window->below -= window->counts[--window->median];
    while (window->below + window->counts[window->median] <= rank)
        window->below += window->counts[window->median++];
    return window->median;
}

/* The window snakes through the tile, so that it is filled only once. */
static void median_of_tile(const tw_work *work, tile at, int channel, int size, const uint32_t *keys,
                           const uint64_t *ranked, sliding_median window) {
    const int pitch = at.width + size - 1;
    for (int k = 0; k < size - 1; k++)
        count_keys(&window, keys + k * pitch, 1, size, 1);
    for (int y = 0, x = 0, way = 1; y < at.height; y++, way = -way) {
        const uint32_t *top = keys + y * pitch;
        sample *out = (sample *)tw_row(&work->out, at.y + y) + at.x * work->out.channels + channel;
        count_keys(&window, top + (size - 1) * pitch + x, 1, size, 1);
        for (;; x += way) {
            const uint32_t median = settle_median(&window, size * size / 2);
            out[x * work->out.channels] = tw_sample_of((uint32_t)(ranked[median] >> 32));
            if (x + way < 0 || x + way == at.width)
                break;
            count_keys(&window, top + (way > 0 ? x : x + size - 1), pitch, size, -1);
            count_keys(&window, top + (way > 0 ? x + size : x - 1), pitch, size, 1);
        }
        count_keys(&window, top + x, 1, size, -1);
    }
}

static void histogram_median_rows(tw_work *work, int radius) {
    /* Ranks are sparse in a tile much larger than the window, and the median then has far to walk. */
    const int size = 2 * radius + 1, side = tw_max(16, size);
    const size_t most = (size_t)(side + size) * (size_t)(side + size);
    uint32_t *keys = tw_take(work, most, sizeof *keys);
    uint16_t *counts = tw_take(work, most, sizeof *counts);
    uint64_t *entries = tw_take(work, 2 * most, sizeof *entries);
    for (tile at = {0}; next_tile(work, side, side, &at);)
        for (int c = 0; c < work->out.channels; c++) {
            const int pitch = at.width + size - 1, count = pitch * (at.height + size - 1);
            load_key_tile(&work->in[0], c, at, radius, TW_REPLICATE, keys, pitch);
            const uint64_t *ranked = rank_keys(keys, count, entries, entries + most);
            memset(counts, 0, sizeof *counts * (size_t)count);
            median_of_tile(work, at, c, size, keys, ranked, (sliding_median){counts, 0, 0});
        }
}
#endif

static void large_median_rows(tw_work *work, int radius) {
#if TW_SAMPLE_BITS < 32
    if (2 * radius + 1 <= LONGEST_COUNTED) {
        counted_median_rows(work, radius);
        return;
    }
#endif
    histogram_median_rows(work, radius);
}
