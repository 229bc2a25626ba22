/* Crops, flips, quarter turns, nearest pixels and fills. */
#include "ops/geometry.h"

/* A tile's pieces of the source's rows are whole cache lines, and stay in L1. */
enum { TURNED_WIDTH = 64, TURNED_HEIGHT = 128 / sizeof(sample) };

TW_INLINE void turn_tiles(const tw_work *work, int channels) {
    const tw_plane *in = &work->in[0];
    const int *source_rows = (const int *)work->in[1].data, *source_columns = (const int *)work->in[2].data;
    const int last = work->out.width - 1;
    const ptrdiff_t step =
        source_rows[0] > source_rows[last] ? -(ptrdiff_t)in->stride : (ptrdiff_t)in->stride;
    for (tile at = {0}; next_tile(work, TURNED_WIDTH, TURNED_HEIGHT, &at);) {
        const int left = tw_min(source_columns[at.y], source_columns[at.y + at.height - 1]);
        char *out[TURNED_HEIGHT];
        for (int y = at.y; y < at.y + at.height; y++)
            out[source_columns[y] - left] = (char *)((sample *)tw_row(&work->out, y) + at.x * channels);
        /* No processor foresees this walk. */
        for (int x = at.x + at.width; x <= tw_min(at.x + at.width + TURNED_WIDTH - 1, last); x++)
            fetch_samples(tw_row(in, source_rows[x]), left * channels, at.height * channels);
        transpose_pixels((const char *)((const sample *)tw_row(in, source_rows[at.x]) + left * channels),
                         step, channels * (int)sizeof(sample), out, at.width, at.height);
    }
}

TW_INLINE void pick_pixels(const sample *in, int in_width, int channels, const int *columns, sample *out,
                           int width, const sample *ahead) {
    /* Three channels move as four, where there is a pixel after them to read and to overwrite. */
    int x = 0;
    for (; x + 16 < width && columns[x + 15] + 1 < in_width; x += 16) {
        for (int next = columns[x] * channels; next < columns[x + 16] * channels;
             next += CACHE_LINE / (int)sizeof *in)
            fetch_samples(ahead, next, 1);
        for (ptrdiff_t k = x; k < x + 16; k++)
            memcpy(out + k * channels, in + (ptrdiff_t)columns[k] * channels,
                   sizeof *in * (channels == 1 ? 1 : 4));
    }
    for (; x < width; x++)
        memcpy(out + x * channels, in + columns[x] * channels, sizeof *in * (size_t)channels);
}

static void gather_rows(tw_work *work) {
    const tw_gather_args *args = work->step->args;
    const tw_plane *in = &work->in[0];
    const int width = work->out.width, step = work->out.channels, count = width * step;
    const int *columns = (const int *)work->in[1].data, *sources = (const int *)work->in[2].data;
    /* Only an image that keeps its scale has a fill around it. */
    sample *filled = tw_take(work, args->run_count ? (size_t)count : 0, sizeof *filled);
    if (args->transposed && !tw_is_sizing(work)) {
        TW_BY_CHANNELS(step, turn_tiles(work, channels));
        return;
    }
    for (int y = work->top; y < work->bottom; y++) {
        for (int i = 0; args->run_count && starts_strip(work, y) && i < count; i += step)
            for (int c = 0; c < step; c++)
                filled[i + c] = (sample)args->fill[c];
        const sample *row = tw_row(in, tw_max(sources[y], 0)),
                     *ahead = tw_row(in, tw_max(sources[tw_min(y + 1, work->out.height - 1)], 0));
        sample *out = tw_row(&work->out, y);
        if (args->mirrored) {
            reverse_pixels((const char *)row, step * (int)sizeof *row, (char *)out, width,
                           (const char *)ahead);
        } else if (!args->run_count) {
            TW_BY_CHANNELS(step, pick_pixels(row, in->width, channels, columns, out, width, ahead));
        } else {
            const size_t before = (size_t)args->run_first * (size_t)step,
                         copied = sources[y] < 0 ? 0 : (size_t)args->run_count * (size_t)step;
            memcpy(out, filled, sizeof *out * before);
            const sample *run = row + columns[args->run_first] * step;
            TW_FILL_ROW(work, out + before, (ptrdiff_t)copied, run[i]);
            memcpy(out + before + copied, filled, sizeof *out * ((size_t)count - before - copied));
        }
    }
    end_streaming();
}
