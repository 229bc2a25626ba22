#include "ops/edges.h"

TW_INLINE void gradient_row(tw_gradient kind, const padded_rows *rows, int y, int step, sample *out,
                            int count) {
    const sample *above = padded_row(rows, y - 1), *row = padded_row(rows, y),
                 *below = padded_row(rows, y + 1);
    TW_INDEPENDENT
    for (int i = 0; i < count; i++)
        out[i] = tw_gradient_sample(kind, above + i, row + i, below + i, step);
}

static void gradient_rows(tw_work *work) {
    const tw_gradient kind = ((const tw_gradient_args *)work->step->args)->kind;
    const int step = work->out.channels, count = samples_in_row(&work->out);
    const padded_rows rows = take_padded_rows(work, 1, 1, TW_REFLECT);
    for (int y = work->top; y < work->bottom; y++) {
        advance_padded_rows(&rows, work, y);
        sample *out = tw_row(&work->out, y);
        if (kind == TW_SOBEL_X)
            gradient_row(TW_SOBEL_X, &rows, y, step, out, count);
        else if (kind == TW_SOBEL_Y)
            gradient_row(TW_SOBEL_Y, &rows, y, step, out, count);
        else if (kind == TW_SOBEL_MAGNITUDE)
            gradient_row(TW_SOBEL_MAGNITUDE, &rows, y, step, out, count);
        else
            gradient_row(TW_LAPLACIAN, &rows, y, step, out, count);
    }
}

enum { CONVOLVE_WIDTH = 256, CONVOLVE_HEIGHT = 32, CONVOLVE_LANES = 64 };

static void convolve_rows(tw_work *work) {
    const int radius = work->step->halo, size = 2 * radius + 1, pitch = CONVOLVE_WIDTH + 2 * radius;
    float *plane = tw_take(work, (size_t)pitch * (size_t)(CONVOLVE_HEIGHT + 2 * radius), sizeof *plane);
    const float *weights = (const float *)work->in[1].data;
    const int step = work->out.channels;
    for (tile at = {0}; next_tile(work, CONVOLVE_WIDTH, CONVOLVE_HEIGHT, &at);)
        for (int c = 0; c < step; c++) {
            load_float_tile(&work->in[0], c, at, radius, TW_REFLECT, plane, pitch);
            for (int y = 0; y < at.height; y++)
                for (int x = 0; x < at.width; x += CONVOLVE_LANES) {
                    /* Few enough sums to stay in registers through all the taps. */
                    float sums[CONVOLVE_LANES] = {0};
                    for (int dy = 0; dy < size; dy++)
                        for (int dx = 0; dx < size; dx++)
                            for (int i = 0; i < CONVOLVE_LANES; i++)
                                sums[i] = fmaf(plane[(y + dy) * pitch + x + dx + i], weights[dy * size + dx],
                                               sums[i]);
                    sample results[CONVOLVE_LANES],
                        *out = (sample *)tw_row(&work->out, at.y + y) + (at.x + x) * step + c;
                    for (int i = 0; i < CONVOLVE_LANES; i++)
                        results[i] = tw_saturate(sums[i]);
                    for (int i = 0; i < tw_min(CONVOLVE_LANES, at.width - x); i++)
                        out[i * step] = results[i];
                }
        }
}

/* Three rows of slopes in a ring. Magnitudes have a 0 at each end. */
typedef struct slope_rows {
    float *x, *y, *magnitude;
} slope_rows;

static slope_rows slopes_at(float *ring, size_t pitch, int y) {
    float *first = ring + (size_t)((y + 3) % 3) * 3 * pitch;
    return (slope_rows){first, first + pitch, first + 2 * pitch};
}

static void find_slopes(const tw_plane *in, const padded_rows *rows, int y, slope_rows slopes) {
    const int width = in->width;
    if (y < 0 || y >= in->height) {
        memset(slopes.magnitude, 0, sizeof(float) * (size_t)(width + 2));
        return;
    }
    const sample *above = padded_row(rows, y - 1), *row = padded_row(rows, y),
                 *below = padded_row(rows, y + 1);
    slopes.magnitude[0] = slopes.magnitude[width + 1] = 0;
    TW_BY_CHANNELS(
        in->channels, TW_INDEPENDENT for (int x = 0; x < width; x++) {
            const tw_slope slope =
                tw_steepest(above + x * channels, row + x * channels, below + x * channels, channels);
            slopes.x[x] = slope.x;
            slopes.y[x] = slope.y;
            slopes.magnitude[x + 1] = slope.magnitude;
        });
}

/* One multiplication gathers the lowest bit of eight bytes. */
TW_INLINE uint8_t pack_bits(uint64_t bytes) {
    return (uint8_t)((bytes & 0x0101010101010101U) * 0x0102040810204080U >> 56);
}

static void ridges_rows(tw_work *work) {
    const tw_ridges_args args = *(const tw_ridges_args *)work->step->args;
    const int width = args.width, row_bytes = TW_BIT_ROW_BYTES(width);
    const size_t pitch = tw_align((size_t)width + 2, 16);
    const padded_rows rows = take_padded_rows(work, 1, 1, TW_REPLICATE);
    float *ring = tw_take(work, 9 * pitch, sizeof *ring);
    uint8_t *classes = tw_take(work, (size_t)row_bytes, 8);
    for (int y = work->top; y < work->bottom; y++) {
        const bool starts = y == work->top && !work->resumes;
        if (starts) {
            load_padded_rows(&rows, &work->in[0], y - 2, y - 1);
            memset(classes, 0, (size_t)row_bytes * 8);
        }
        for (int next = starts ? y - 1 : y + 1; next <= y + 1; next++) {
            load_padded_rows(&rows, &work->in[0], next + 1, next + 1);
            find_slopes(&work->in[0], &rows, next, slopes_at(ring, pitch, next));
        }
        const slope_rows own = slopes_at(ring, pitch, y);
        const float *above = slopes_at(ring, pitch, y - 1).magnitude,
                    *below = slopes_at(ring, pitch, y + 1).magnitude;
        TW_INDEPENDENT
        for (int x = 0; x < width; x++) {
            const float height = tw_ridge_height(own.x[x], own.y[x], above + x, own.magnitude + x, below + x);
            classes[x] = (uint8_t)((height > args.low) | (height > args.high) << 1);
        }
        uint8_t *bits = tw_row(&work->out, y);
        for (int i = 0; i < row_bytes; i++) {
            uint64_t eight;
            memcpy(&eight, classes + 8 * i, sizeof eight);
            bits[i] = pack_bits(eight);
            bits[row_bytes + i] = pack_bits(eight >> 1);
        }
    }
}
