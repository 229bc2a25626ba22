#include "ops/denoise.h"

enum { NLMEANS_WIDTH = 128, NLMEANS_HEIGHT = 64, NLMEANS_COSTS = NLMEANS_WIDTH + 32 };

TW_TILE_LOADER(load_value_tile, TW_VALUE, (TW_VALUE))
TW_WINDOW_SUMS(nlmeans_sums_along_row, uint32_t)

typedef struct nlmeans_tile {
    tile at;
    const TW_VALUE *centre; /* the tile's first pixel, in the first plane */
    int pitch, plane_size;
    int totals[NLMEANS_HEIGHT][NLMEANS_WIDTH];
    TW_ESTIMATE sums[NLMEANS_HEIGHT][4][NLMEANS_WIDTH];
    uint32_t costs[TW_MAX_PATCH][NLMEANS_COSTS]; /* a ring of the patch's rows */
} nlmeans_tile;

TW_INLINE void sum_short_patches(const uint32_t *columns, int size, uint32_t *distances, int width) {
    TW_INDEPENDENT
    for (int x = 0; x < width; x++) {
        uint32_t sum = 0;
        for (int k = 0; k < size; k++)
            sum += (columns + k)[x];
        distances[x] = sum;
    }
}

/* Adds, to each pixel of the tile, the pixel that lies `offset` from it. */
TW_INLINE void nlmeans_offset(const tw_work *work, int channels, nlmeans_tile *t, int offset) {
    const tw_nlmeans_args args = *(const tw_nlmeans_args *)work->step->args;
    const int *weights = (const int *)work->in[1].data;
    const int radius = args.patch_radius, size = 2 * radius + 1, width = t->at.width,
              plane_size = t->plane_size;
    uint32_t running[NLMEANS_COSTS] = {0}, columns[NLMEANS_COSTS], distances[NLMEANS_WIDTH] = {0};
    int entries[NLMEANS_WIDTH], found[NLMEANS_WIDTH];
    memset(t->costs, 0, sizeof t->costs[0] * (size_t)size);
    for (int y = -2 * radius; y < t->at.height; y++) {
        const TW_VALUE *newest = t->centre + (y + radius) * t->pitch - radius;
        uint32_t *oldest = t->costs[(y + size) % size];
        TW_INDEPENDENT
        for (int x = 0; x < whole_registers(width + 2 * radius); x++) {
            TW_VALUE squares = 0;
            for (int c = 0; c < channels; c++)
                squares +=
                    tw_nlmeans_square(&args, newest[c * plane_size + x], newest[c * plane_size + x + offset]);
            const uint32_t cost = tw_nlmeans_cost(squares);
            columns[x] = running[x] += cost - oldest[x];
            oldest[x] = cost;
        }
        if (y < 0)
            continue;
        if (size == 7)
            sum_short_patches(columns, 7, distances, width);
        else if (size == 5)
            sum_short_patches(columns, 5, distances, width);
        else
            nlmeans_sums_along_row(columns, distances, (size_t)width, 1, size);
        TW_INDEPENDENT
        for (int x = 0; x < whole_registers(width); x++)
            entries[x] = tw_nlmeans_entry(&args, distances[x]);
        look_up_words(weights, entries, found, whole_registers(width));
        const TW_VALUE *other = t->centre + y * t->pitch + offset;
        TW_INDEPENDENT
        for (int x = 0; x < width; x++) {
            const int weight = found[x];
            t->totals[y][x] += weight;
            for (int c = 0; c < channels; c++)
                t->sums[y][c][x] = tw_nlmeans_add(t->sums[y][c][x], weight, other[c * plane_size + x]);
        }
    }
}

static void nlmeans_rows(tw_work *work) {
    const tw_plane *in = &work->in[0];
    const int search = ((const tw_nlmeans_args *)work->step->args)->search_radius, margin = work->step->halo;
    const int pitch = NLMEANS_WIDTH + 2 * margin, plane_size = pitch * (NLMEANS_HEIGHT + 2 * margin);
    const size_t count = (size_t)plane_size * (size_t)in->channels + 16;
    TW_VALUE *planes = tw_take(work, count, sizeof *planes);
    /* What lies past a tile's rows is worked too, and its squares must not overflow. */
    if (!tw_is_sizing(work) && !work->resumes)
        memset(planes, 0, sizeof *planes * count);
    nlmeans_tile *t = tw_take(work, 1, sizeof *t);
    for (tile at = {0}; next_tile(work, NLMEANS_WIDTH, NLMEANS_HEIGHT, &at);) {
        *t = (nlmeans_tile){
            .at = at, .centre = planes + margin * pitch + margin, .pitch = pitch, .plane_size = plane_size};
        for (int c = 0; c < in->channels; c++)
            load_value_tile(in, c, at, margin, TW_REFLECT, planes + c * plane_size, pitch);
        for (int dy = -search; dy <= search; dy++)
            for (int dx = -search; dx <= search; dx++)
                TW_BY_CHANNELS(in->channels, nlmeans_offset(work, channels, t, dy * pitch + dx));
        for (int y = 0; y < at.height; y++) {
            sample *out = (sample *)tw_row(&work->out, at.y + y) + at.x * in->channels;
            for (int x = 0; x < at.width; x++)
                for (int c = 0; c < in->channels; c++)
                    *out++ = tw_nlmeans_result(t->sums[y][c][x], t->totals[y][x],
                                               t->centre[c * plane_size + y * pitch + x]);
        }
    }
}
