/* What the typed CPU kernels share: rows, borders and tiles. */
#ifndef TWINFRAME_CPU_ROWS_H
#define TWINFRAME_CPU_ROWS_H

#include "kernels.h"

#include "shuffles.h"
#include "weighted_taps.h"

#include <stdlib.h>

/* Runs `statement` with `channels` as a constant, so that loops over pixels vectorise. */
#define TW_BY_CHANNELS(count, statement)                                                                     \
    do {                                                                                                     \
        if ((count) == 1) {                                                                                  \
            enum { channels = 1 };                                                                           \
            statement;                                                                                       \
        } else if ((count) == 3) {                                                                           \
            enum { channels = 3 };                                                                           \
            statement;                                                                                       \
        } else {                                                                                             \
            enum { channels = 4 };                                                                           \
            statement;                                                                                       \
        }                                                                                                    \
    } while (0)

/* The context of a frame kernel's tasks, where they fill one array. */
typedef struct frame_job {
    const tw_work *work;
    void *results;
} frame_job;

static inline int samples_in_row(const tw_plane *plane) {
    return plane->width * plane->channels;
}

/* A loop over scratch may run this far, and then needs no scalar tail. */
static inline int whole_registers(int count) {
    return (count + 15) & ~15;
}

static inline const sample *bordered_row(const tw_plane *plane, int y, tw_border border) {
    return tw_row(plane, tw_border_index(y, plane->height, border));
}

/* The input row that the next output row is the first to need. */
static inline const sample *row_ahead(const tw_work *work, int y) {
    return tw_row(&work->in[0], tw_min(y + work->step->halo + 1, work->in[0].height - 1));
}

static inline bool starts_strip(const tw_work *work, int y) {
    return y == work->top && !work->resumes;
}

/* Fills `radius` pixels before and after a row of `width`. */
TW_INLINE void pad_pixels(char *first, size_t pixel_bytes, int width, int radius, tw_border border) {
    char *last = first + (size_t)(width - 1) * pixel_bytes;
    for (int k = 1; k <= radius; k++) {
        const size_t inward = border == TW_REPLICATE ? 0
                              : k < width            ? (size_t)k
                                                     : (size_t)tw_border_index(k, width, border);
        memcpy(first - k * pixel_bytes, first + inward * pixel_bytes, pixel_bytes);
        memcpy(last + k * pixel_bytes, last - inward * pixel_bytes, pixel_bytes);
    }
}

/* With the pixel's size as a constant, each copy is a move and not a call. */
TW_INLINE void pad_row(void *row, size_t item_bytes, int channel_count, int width, int radius,
                       tw_border border) {
    TW_BY_CHANNELS(channel_count, pad_pixels(row, item_bytes * channels, width, radius, border));
}

/* The input's rows around the current one, each copied once and padded at both ends. */
typedef struct padded_rows {
    sample *ring;
    size_t pitch;
    int radius_x, radius_y;
    tw_border border;
} padded_rows;

static inline padded_rows take_padded_rows(tw_work *work, int radius_x, int radius_y, tw_border border) {
    const size_t pitch =
        tw_align((size_t)(work->in[0].width + 2 * radius_x) * (size_t)work->in[0].channels, 64);
    return (padded_rows){tw_take(work, pitch * (size_t)(2 * radius_y + 1), sizeof(sample)), pitch, radius_x,
                         radius_y, border};
}

/* From the first sample of its left padding. */
static inline sample *padded_row(const padded_rows *rows, int y) {
    const int count = 2 * rows->radius_y + 1;
    return rows->ring + (size_t)((y + 2 * count) % count) * rows->pitch;
}

static inline void load_padded_rows(const padded_rows *rows, const tw_plane *in, int first, int last) {
    for (int y = first; y <= last; y++) {
        sample *row = padded_row(rows, y) + rows->radius_x * in->channels;
        memcpy(row, bordered_row(in, y, rows->border), sizeof(sample) * (size_t)samples_in_row(in));
        pad_row(row, sizeof(sample), in->channels, in->width, rows->radius_x, rows->border);
    }
}

/* Makes the rows around output row `y` ready. */
static inline void advance_padded_rows(const padded_rows *rows, const tw_work *work, int y) {
    load_padded_rows(rows, &work->in[0], starts_strip(work, y) ? y - rows->radius_y : y + rows->radius_y,
                     y + rows->radius_y);
}

/* Kernels with large windows work on tiles that stay in cache, one channel apart from another. */
typedef struct tile {
    int x, y, width, height;
} tile;

/* Steps `at`, which starts zeroed, through the work's rows. */
static inline bool next_tile(const tw_work *work, int most_width, int most_height, tile *at) {
    at->x += at->width;
    if (at->width == 0 || at->x == work->out.width) {
        at->y = at->width == 0 ? work->top : at->y + at->height;
        at->x = 0;
    }
    at->width = tw_min(most_width, work->out.width - at->x);
    at->height = tw_min(most_height, work->bottom - at->y);
    return at->height > 0;
}

/* Defines a function that copies one channel of a tile, and `margin` pixels around it, as another type. */
#define TW_TILE_LOADER(name, type, convert)                                                                  \
    static void name(const tw_plane *in, int channel, tile at, int margin, tw_border border, type to[],      \
                     int pitch) {                                                                            \
        const int left = at.x - margin, count = at.width + 2 * margin;                                       \
        const int first = tw_max(-left, 0), end = tw_min(count, in->width - left);                           \
        for (int y = -margin; y < at.height + margin; y++, to += pitch) {                                    \
            const sample *row = bordered_row(in, at.y + y, border) + channel;                                \
            TW_BY_CHANNELS(in->channels, TW_INDEPENDENT for (int x = first; x < end; x++) to[x] =            \
                                             convert(row[(left + x) * channels]));                           \
            for (int x = first ? 0 : end; x < count; x = x + 1 == first ? end : x + 1)                       \
                to[x] = convert(row[tw_border_index(left + x, in->width, border) * in->channels]);           \
        }                                                                                                    \
    }

TW_TILE_LOADER(load_float_tile, float, (float))

/* Defines a function that makes sums[i] the sum of `size` values from values[i], `step` apart. Spans double
 * from pass to pass, so it takes log(size) of them and never subtracts. `values` is spoilt. */
#define TW_WINDOW_SUMS(name, type)                                                                           \
    static void name(type values[], type sums[], size_t count, size_t step, int size) {                      \
        size_t done = 0, left = count + (size_t)(size - 1) * step;                                           \
        for (size_t span = step; size; size /= 2, span *= 2) {                                               \
            if (size & 1) {                                                                                  \
                TW_INDEPENDENT                                                                               \
                for (size_t i = 0; i < count; i++)                                                           \
                    sums[i] = done ? sums[i] + values[done + i] : values[i];                                 \
                done += span;                                                                                \
            }                                                                                                \
            left = size > 1 ? left - span : 0;                                                               \
            for (size_t i = 0; i < left; i++)                                                                \
                values[i] += values[i + span];                                                               \
        }                                                                                                    \
    }

#endif
