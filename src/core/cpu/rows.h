/* What the typed CPU kernels share: rows, borders and tiles. */
#ifndef TWINFRAME_CPU_ROWS_H
#define TWINFRAME_CPU_ROWS_H

#include "kernels.h"
#include "products.h"

/* Before a loop whose output overlaps none of its inputs. It spares the compiler's checks at run time, of
 * which it would make only so many before giving up on vectors. */
#if defined(__GNUC__) && !defined(__clang__)
#define TW_INDEPENDENT _Pragma("GCC ivdep")
#else
#define TW_INDEPENDENT
#endif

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

static inline const sample *bordered_row(const tw_plane *plane, int y, tw_border border) {
    return tw_row(plane, tw_border_index(y, plane->height, border));
}

/* Fills `radius` pixels before and after a row of `width`. */
TW_INLINE void pad_row(void *row, size_t pixel_bytes, int width, int radius, tw_border border) {
    char *first = row;
    for (int k = 1; k <= radius; k++) {
        memcpy(first - k * pixel_bytes, first + tw_border_index(-k, width, border) * pixel_bytes,
               pixel_bytes);
        memcpy(first + (width - 1 + k) * pixel_bytes,
               first + tw_border_index(width - 1 + k, width, border) * pixel_bytes, pixel_bytes);
    }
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
        pad_row(row, sizeof(sample) * (size_t)in->channels, in->width, rows->radius_x, rows->border);
    }
}

/* Makes the rows around output row `y` ready. */
static inline void advance_padded_rows(const padded_rows *rows, const tw_work *work, int y) {
    const bool starts = y == work->top && !work->resumes;
    load_padded_rows(rows, &work->in[0], starts ? y - rows->radius_y : y + rows->radius_y,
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
