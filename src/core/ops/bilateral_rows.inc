#include "ops/denoise.h"

/* Two pixels weigh each other alike, so a colour weight is kept until the other pixel's turn: for up to
 * BILATERAL_MEMORY rows, past which it costs less to find it again. */
enum { BILATERAL_WIDTH = 128, BILATERAL_HEIGHT = 128, BILATERAL_MEMORY = 7 };
/* Rows are worked to a multiple of 16 pixels. A tile's row holds each channel in turn, this far apart. */
enum { BILATERAL_PITCH = BILATERAL_WIDTH + 2 * (TW_MAX_SHAPE_RADIUS + 1) + 16 };

static_assert((int)BILATERAL_WIDTH <= CHUNK, "a tile's row is merged as one chunk");

typedef struct bilateral_tap {
    int dx, dy;
    float space;
    /* The colour weights of the last |dy| + 1 rows, which the opposite tap shares, from the pixel that is
     * further left; or NULL. */
    float *kept;
} bilateral_tap;

typedef struct bilateral_window {
    bilateral_tap *taps; /* in the order of summing; opposite ones are equally far from the two ends */
    int count, kept_pitch;
    float exponent;
    const float *table;
} bilateral_window;

TW_INLINE float color_distance(int channels, const float *a, const float *b) {
    float distance = fabsf(*b - *a);
    for (int c = 1; c < channels; c++)
        distance += fabsf(b[c * BILATERAL_PITCH] - a[c * BILATERAL_PITCH]);
    return distance;
}

TW_INLINE void weigh_colors(const bilateral_window *w, int channels, const float *own,
                            const bilateral_tap *tap, float *weights, int count) {
    const float *other = own + tap->dy * channels * BILATERAL_PITCH + tap->dx, exponent = w->exponent;
    int distances[BILATERAL_PITCH];
    count = whole_registers(count);
    TW_INDEPENDENT
    for (int x = 0; x < count; x++)
        if (TW_IS_U8)
            distances[x] = (int)color_distance(channels, own + x, other + x);
        else
            weights[x] =
                tw_bilateral_weight(1, color_distance(channels, own + x, other + x), exponent, nullptr);
    if (TW_IS_U8)
        look_up_words(w->table, distances, weights, count);
}

static bool leads_down(const bilateral_tap *tap) {
    return tap->dy > 0 || (tap->dy == 0 && tap->dx > 0);
}

/* `turns[n]` is the row's number modulo n + 1. Row -1 and those before it weigh only what reaches row 0. */
TW_INLINE void keep_weights(const bilateral_window *w, int channels, const float *row, int y,
                            const int *turns, int width) {
    for (const bilateral_tap *tap = w->taps; tap < w->taps + w->count; tap++)
        if (tap->kept && leads_down(tap) && y + tap->dy >= 0)
            weigh_colors(w, channels, row - tw_max(tap->dx, 0), tap,
                         tap->kept + turns[tap->dy] * w->kept_pitch, width + abs(tap->dx));
}

TW_INLINE const float *color_weights(const bilateral_window *w, int channels, const float *row,
                                     const bilateral_tap *tap, const int *turns, float *spare, int width) {
    if (!tap->kept) {
        weigh_colors(w, channels, row, tap, spare, width);
        return spare;
    }
    /* The oldest row is the one after the newest. */
    const int turn = tap->dy >= 0 ? turns[tap->dy] : turns[-tap->dy] == -tap->dy ? 0 : turns[-tap->dy] + 1;
    return tap->kept + turn * w->kept_pitch + tw_max(tap->dx, 0);
}

/* The sums of the channels, then of the weights. */
typedef float bilateral_sums[5][BILATERAL_WIDTH];

TW_INLINE void add_taps(const bilateral_window *w, int channels, const float *row, const bilateral_tap *taps,
                        int count, const int *turns, bilateral_sums sums, int width) {
    alignas(64) float spare[4][BILATERAL_WIDTH];
    const float *others[4], *weights[4];
    float spaces[4];
    for (int k = 0; k < count; k++) {
        others[k] = row + taps[k].dy * channels * BILATERAL_PITCH + taps[k].dx;
        weights[k] = color_weights(w, channels, row, &taps[k], turns, spare[k], width);
        spaces[k] = taps[k].space;
    }
    width = whole_registers(width);
    TW_INDEPENDENT
    for (int x = 0; x < width; x++) {
        float own[5];
        for (int c = 0; c <= channels; c++)
            own[c] = count == 1 ? 0 : sums[c][x];
        for (int k = 0; k < count; k++) {
            const float weight = spaces[k] * weights[k][x];
            own[channels] += weight;
            for (int c = 0; c < channels; c++)
                own[c] = fmaf(others[k][c * BILATERAL_PITCH + x], weight, own[c]);
        }
        for (int c = 0; c <= channels; c++)
            sums[c][x] = own[c];
    }
}

TW_INLINE void bilateral_tile(const tw_work *work, const bilateral_window *w, int channels,
                              const float *first, tile at) {
    for (int y = -tw_min(work->step->halo, BILATERAL_MEMORY); y < at.height; y++) {
        const float *row = first + y * channels * BILATERAL_PITCH;
        int turns[BILATERAL_MEMORY + 1];
        for (int n = 0; n <= BILATERAL_MEMORY; n++)
            turns[n] = (y + BILATERAL_MEMORY) % (n + 1);
        keep_weights(w, channels, row, y, turns, at.width);
        if (y < 0)
            continue;
        sample *out = (sample *)tw_row(&work->out, at.y + y) + at.x * channels;
        fetch_samples(out, 0, at.width * channels);
        /* A disc has its centre and four equal quarters. */
        alignas(64) bilateral_sums sums;
        add_taps(w, channels, row, w->taps, 1, turns, sums, at.width);
        for (int t = 1; t < w->count; t += 4)
            add_taps(w, channels, row, w->taps + t, 4, turns, sums, at.width);
        for (int x = 0; x < whole_registers(at.width); x++)
            for (int c = 0; c < channels; c++)
                sums[c][x] *= 1 / sums[channels][x];
        channel_chunk apart[4];
        for (int c = 0; c < channels; c++)
            saturate_floats(sums[c], channels == 1 ? out : apart[c], at.width, nullptr);
        merge_channels(apart, channels, out, at.width);
    }
}

static bilateral_window take_bilateral_window(tw_work *work) {
    const tw_bilateral_args *args = work->step->args;
    const int radius = args->radius, size = 2 * radius + 1;
    bilateral_window w = {tw_take(work, (size_t)size * (size_t)size, sizeof *w.taps), 0,
                          whole_registers(BILATERAL_WIDTH + radius), args->color_exponent,
                          (const float *)work->in[2].data};
    for (int dx = -radius; dx <= radius; dx++)
        for (int half = args->half_widths[abs(dx)], dy = -half; dy <= half; dy++, w.count++) {
            bilateral_tap tap = {dx, dy};
            if (leads_down(&tap) && dy <= BILATERAL_MEMORY)
                tap.kept = tw_take(work, (size_t)(dy + 1) * (size_t)w.kept_pitch, sizeof *tap.kept);
            if (tw_is_sizing(work))
                continue;
            tap.space = ((const float *)work->in[1].data)[(dy + radius) * size + dx + radius];
            w.taps[w.count] = tap;
        }
    for (int t = 0; !tw_is_sizing(work) && t < w.count; t++)
        if (!leads_down(&w.taps[t]))
            w.taps[t].kept = w.taps[w.count - 1 - t].kept;
    return w;
}

static void bilateral_rows(tw_work *work) {
    const tw_plane *in = &work->in[0];
    const int radius = work->step->halo, pitch = in->channels * BILATERAL_PITCH;
    const bilateral_window window = take_bilateral_window(work);
    const size_t count = (size_t)pitch * (size_t)(tw_min(BILATERAL_HEIGHT, in->height) + 2 * radius + 1);
    float *rows = tw_take(work, count, sizeof *rows);
    /* What lies past a tile's rows is worked too, and must index the table. */
    if (!tw_is_sizing(work) && !work->resumes)
        memset(rows, 0, sizeof *rows * count);
    for (tile at = {0}; next_tile(work, BILATERAL_WIDTH, BILATERAL_HEIGHT, &at);) {
        float *first = rows + radius * pitch + TW_MAX_SHAPE_RADIUS + 1;
        for (int c = 0; c < in->channels; c++)
            load_float_tile(in, c, at, radius, TW_REFLECT,
                            first - radius * pitch - radius + c * BILATERAL_PITCH, pitch);
        TW_BY_CHANNELS(in->channels, bilateral_tile(work, &window, channels, first, at));
    }
}
