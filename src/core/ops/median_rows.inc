#include "ops/median.h"

static void median_3_rows(tw_work *work) {
    const int step = work->in[0].channels, count = samples_in_row(&work->in[0]);
    const padded_rows rows = take_padded_rows(work, 1, 1, TW_REPLICATE);
    for (int y = work->top; y < work->bottom; y++) {
        advance_padded_rows(&rows, work, y);
        const sample *in[3] = {padded_row(&rows, y - 1), padded_row(&rows, y), padded_row(&rows, y + 1)};
        sample *out = tw_row(&work->out, y);
        TW_INDEPENDENT
        for (int i = 0; i < count; i++) {
            lane sorted[3][3];
            for (int r = 0; r < 3; r++) {
                for (int k = 0; k < 3; k++)
                    sorted[r][k] = (lane)tw_key_of(in[r][i + k * step]);
                tw_sort_3(sorted[r]);
            }
            out[i] = tw_sample_of(tw_median_of_9(sorted[0], sorted[1], sorted[2]));
        }
    }
}

TW_INLINE void load_five(const lane *sorted, size_t pitch, int i, lane five[5]) {
    for (int k = 0; k < 5; k++)
        five[k] = sorted[(size_t)k * pitch + (size_t)i];
}

/* Each column of five is sorted once, and serves five windows. */
static void median_5_rows(tw_work *work) {
    const tw_plane *in = &work->in[0];
    const int step = in->channels, count = samples_in_row(in);
    const size_t pitch = tw_align((size_t)count + 4 * (size_t)step, 64) + 64;
    lane *sorted = tw_take(work, 5 * pitch, sizeof *sorted);
    for (int y = work->top; y < work->bottom; y++) {
        const sample *rows[5];
        for (int k = 0; k < 5; k++)
            rows[k] = bordered_row(in, y + k - 2, TW_REPLICATE);
        lane *inner = sorted + 2 * step;
        TW_INDEPENDENT
        for (int i = 0; i < count; i++) {
            lane column[5];
            for (int k = 0; k < 5; k++)
                column[k] = (lane)tw_key_of(rows[k][i]);
            tw_sort_5(column);
            for (int k = 0; k < 5; k++)
                inner[(size_t)k * pitch + (size_t)i] = column[k];
        }
        for (int k = 0; k < 5; k++)
            pad_row(inner + (size_t)k * pitch, sizeof *sorted * (size_t)step, in->width, 2, TW_REPLICATE);
        sample *out = tw_row(&work->out, y);
        TW_INDEPENDENT
        for (int i = 0; i < count; i++) {
            lane a[5], b[5], left[10], right[10], six[6];
            load_five(sorted, pitch, i, a);
            load_five(sorted, pitch, i + step, b);
            tw_merge_5(a, b, left);
            load_five(sorted, pitch, i + 2 * step, a);
            load_five(sorted, pitch, i + 3 * step, b);
            tw_merge_5(a, b, right);
            tw_middle_6(left, right, six);
            load_five(sorted, pitch, i + 4 * step, a);
            out[i] = tw_sample_of(tw_median_of_11(six, a));
        }
    }
}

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
            out[x * work->out.channels] = tw_sample_of(TW_IS_U8 ? median : (uint32_t)(ranked[median] >> 32));
            if (x + way < 0 || x + way == at.width)
                break;
            count_keys(&window, top + (way > 0 ? x : x + size - 1), pitch, size, -1);
            count_keys(&window, top + (way > 0 ? x + size : x - 1), pitch, size, 1);
        }
        count_keys(&window, top + x, 1, size, -1);
    }
}

static void median_rows(tw_work *work) {
    const int radius = ((const tw_median_args *)work->step->args)->radius, size = 2 * radius + 1;
    if (radius <= 2) {
        (radius == 1 ? median_3_rows : median_5_rows)(work);
        return;
    }
    /* Ranks are sparse in a tile much larger than the window, and the median then has far to walk. */
    const int side = TW_IS_U8 ? 128 : tw_max(16, size);
    const size_t most = (size_t)(side + size) * (size_t)(side + size);
    uint32_t *keys = tw_take(work, most, sizeof *keys);
    uint16_t *counts = tw_take(work, most, sizeof *counts);
    uint64_t *entries = tw_take(work, TW_IS_U8 ? 0 : 2 * most, sizeof *entries);
    for (tile at = {0}; next_tile(work, side, side, &at);)
        for (int c = 0; c < work->out.channels; c++) {
            const int pitch = at.width + size - 1, count = pitch * (at.height + size - 1);
            load_key_tile(&work->in[0], c, at, radius, TW_REPLICATE, keys, pitch);
            const uint64_t *ranked = TW_IS_U8 ? NULL : rank_keys(keys, count, entries, entries + most);
            memset(counts, 0, sizeof *counts * (size_t)(TW_IS_U8 ? 256 : count));
            median_of_tile(work, at, c, size, keys, ranked, (sliding_median){counts, 0, 0});
        }
}
