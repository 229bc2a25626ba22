#include "ops/edges.h"

/* The slopes of u8 fit 16 bits, so twice as many go into a register. */
#if TW_SAMPLE_BITS == 8
typedef int16_t slope;
#else
typedef float slope;
#endif

TW_INLINE slope slope_size(slope s) {
    return TW_IS_U8 ? (slope)abs((int)s) : (slope)fabsf((float)s);
}

/* Integers may be regrouped, and in this form they are not widened on the way. */
TW_INLINE void sobel_slopes(const sample *above, const sample *row, const sample *below, int step, slope *x,
                            slope *y) {
#if TW_SAMPLE_BITS == 8
    const uint16_t falling = (uint16_t)(below[2 * step] - above[0]),
                   rising = (uint16_t)(above[2 * step] - below[0]),
                   across = (uint16_t)(row[2 * step] - row[0]), down = (uint16_t)(below[step] - above[step]);
    *x = (slope)(uint16_t)((uint16_t)(falling + across) + (uint16_t)(rising + across));
    *y = (slope)(uint16_t)((uint16_t)(falling + down) - (uint16_t)(rising - down));
#else
    *x = (slope)tw_sobel_x(above, row, below, step);
    *y = (slope)tw_sobel_y(above, below, step);
#endif
}

/* tw_gradient_sample, for u8 restated in 16 bits. */
TW_INLINE sample gradient_at(tw_gradient kind, const sample *above, const sample *row, const sample *below,
                             int step) {
    if (!TW_IS_U8 || kind == TW_LAPLACIAN)
        return tw_gradient_sample(kind, above, row, below, step);
    slope x = 0, y = 0;
    sobel_slopes(above, row, below, step, &x, &y);
    const slope sum =
        (slope)((kind == TW_SOBEL_Y ? 0 : slope_size(x)) + (kind == TW_SOBEL_X ? 0 : slope_size(y)));
    return (sample)(sum < 255 ? sum : 255);
}

TW_INLINE void gradient_row(tw_gradient kind, const tw_work *work, const padded_rows *rows, int y) {
    const sample *above = padded_row(rows, y - 1), *row = padded_row(rows, y),
                 *below = padded_row(rows, y + 1), *ahead = row_ahead(work, y);
    sample *out = tw_row(&work->out, y);
    const int step = work->out.channels, count = samples_in_row(&work->out);
    TW_SWEEP(count, ahead, out[i] = gradient_at(kind, above + i, row + i, below + i, step));
}

static void gradient_rows(tw_work *work) {
    const tw_gradient kind = ((const tw_gradient_args *)work->step->args)->kind;
    const padded_rows rows = take_padded_rows(work, 1, 1, TW_REFLECT);
    for (int y = work->top; y < work->bottom; y++) {
        advance_padded_rows(&rows, work, y);
        if (kind == TW_SOBEL_X)
            gradient_row(TW_SOBEL_X, work, &rows, y);
        else if (kind == TW_SOBEL_Y)
            gradient_row(TW_SOBEL_Y, work, &rows, y);
        else if (kind == TW_SOBEL_MAGNITUDE)
            gradient_row(TW_SOBEL_MAGNITUDE, work, &rows, y);
        else
            gradient_row(TW_LAPLACIAN, work, &rows, y);
    }
}

static void convolve_rows(tw_work *work) {
    const tw_plane *in = &work->in[0];
    const int radius = work->step->halo, size = 2 * radius + 1, count = samples_in_row(in),
              margin = (int)tw_align((size_t)radius * (size_t)in->channels, 16);
    /* A ring of padded rows, as floats. An odd number of cache lines spreads them over the cache's sets. */
    const size_t pitch = tw_align((size_t)count + 2 * (size_t)margin, 32) + 16;
    float *ring = tw_take(work, pitch * (size_t)size, sizeof *ring),
          *weights = tw_take(work, (size_t)size * (size_t)size, sizeof *weights);
    const void **taps = tw_take(work, (size_t)size * (size_t)size, sizeof *taps);
    for (int y = work->top; y < work->bottom; y++) {
        for (int dy = starts_strip(work, y) ? 0 : size - 1; dy < size; dy++) {
            float *row = ring + (size_t)((y + dy) % size) * pitch + margin;
            widen_samples(bordered_row(in, y + dy - radius, TW_REFLECT), row, count, tw_row(&work->out, y));
            pad_row(row, sizeof *row, in->channels, in->width, radius, TW_REFLECT);
        }
        int used = 0;
        for (int dy = 0; dy < size; dy++) {
            const float *row = ring + (size_t)((y + dy) % size) * pitch + margin;
            for (int dx = 0; dx < size; dx++) {
                taps[used] = row + (dx - radius) * in->channels;
                weights[used] = ((const float *)work->in[1].data)[dy * size + dx];
                used += TW_IS_FLOAT || weights[used] != 0;
            }
        }
        weigh_floats((weighted_rows){taps, weights, used, 0, row_ahead(work, y)}, tw_row(&work->out, y),
                     count);
    }
}

/* Three rows of slopes in a ring. Magnitudes have a 0 at each end. */
typedef struct slope_rows {
    slope *x, *y, *magnitude;
} slope_rows;

static slope_rows slopes_at(slope *ring, size_t pitch, int y) {
    slope *first = ring + (size_t)((y + 3) % 3) * 3 * pitch;
    return (slope_rows){first, first + pitch, first + 2 * pitch + 15};
}

/* tw_steepest, a channel at a time. */
TW_INLINE void keep_steeper(bool is_first, const sample *above, const sample *row, const sample *below,
                            slope_rows best, int left, int count) {
    slope *xs = best.x + left, *ys = best.y + left, *magnitudes = best.magnitude + left + 1;
    TW_INDEPENDENT
    for (int i = 0; i < count; i++) {
        slope x = 0, y = 0;
        sobel_slopes(above + i, row + i, below + i, 1, &x, &y);
        const slope magnitude = (slope)(slope_size(x) + slope_size(y)), old_x = xs[i], old_y = ys[i],
                    old = magnitudes[i];
        const bool is_steeper = is_first || magnitude > old;
        xs[i] = is_steeper ? x : old_x;
        ys[i] = is_steeper ? y : old_y;
        magnitudes[i] = is_steeper ? magnitude : old;
    }
}

static void find_slopes(const tw_plane *in, const padded_rows *rows, int y, slope_rows slopes) {
    const int width = in->width, channels = in->channels;
    if (y < 0 || y >= in->height) {
        memset(slopes.magnitude, 0, sizeof(slope) * (size_t)(width + 2));
        return;
    }
    slopes.magnitude[0] = slopes.magnitude[width + 1] = 0;
    if (channels == 1)
        keep_steeper(true, padded_row(rows, y - 1), padded_row(rows, y), padded_row(rows, y + 1), slopes, 0,
                     width);
    for (int left = 0; channels > 1 && left < width; left += CHUNK) {
        const int count = tw_min(CHUNK, width - left);
        channel_chunk apart[3][4];
        for (int k = 0; k < 3; k++)
            split_channels(padded_row(rows, y + k - 1) + left * channels, channels, apart[k], count + 2);
        keep_steeper(true, apart[0][0], apart[1][0], apart[2][0], slopes, left, count);
        for (int c = 1; c < channels; c++)
            keep_steeper(false, apart[0][c], apart[1][c], apart[2][c], slopes, left, count);
    }
}

#if TW_SAMPLE_BITS == 8
TW_INLINE slope larger_slope(slope a, slope b) {
    return a > b ? a : b;
}

/* tw_ridge_height in integers. |x| tan(22.5) is whole only at x = 0, so its floor decides both comparisons,
 * and "at least the next" is "above the next less one". */
TW_INLINE slope ridge_height(slope x, slope y, const slope *above, const slope *row, const slope *below) {
    const slope twice_x = (slope)(2 * slope_size(x)), size_y = slope_size(y),
                limit = (slope)(twice_x * (int)(TW_TAN_22_5 * 32768) >> 16);
    const slope across = larger_slope(row[0], (slope)(row[2] - 1)),
                down = larger_slope(above[1], (slope)(below[1] - 1)),
                falling = larger_slope(above[0], below[2]), rising = larger_slope(above[2], below[0]);
    const slope is_rising = (slope)((slope)(x ^ y) >> 15),
                is_down = (slope)((slope)(limit + twice_x - size_y) >> 15),
                is_steep = (slope)((slope)(limit - size_y) >> 15);
    slope rival = (slope)(falling ^ ((falling ^ rising) & is_rising));
    rival = (slope)(rival ^ ((rival ^ down) & is_down));
    rival = (slope)(across ^ ((across ^ rival) & is_steep));
    return (slope)(row[1] & (slope)((slope)(rival - row[1]) >> 15));
}
#else
#define ridge_height tw_ridge_height
#endif

static void ridges_rows(tw_work *work) {
    const tw_ridges_args args = *(const tw_ridges_args *)work->step->args;
    const int width = args.width, row_bytes = TW_BIT_ROW_BYTES(width);
    const size_t pitch = tw_align((size_t)width + 17, 32);
    const slope low = (slope)(TW_IS_U8 ? fminf(args.low, INT16_MAX) : args.low),
                high = (slope)(TW_IS_U8 ? fminf(args.high, INT16_MAX) : args.high);
    const padded_rows rows = take_padded_rows(work, 1, 1, TW_REPLICATE);
    slope *ring = tw_take(work, 9 * pitch, sizeof *ring);
    uint8_t *classes = tw_take(work, (size_t)row_bytes, 8);
    for (int y = work->top; y < work->bottom; y++) {
        const bool starts = starts_strip(work, y);
        if (starts) {
            load_padded_rows(&rows, &work->in[0], y - 2, y - 1);
            memset(classes, 0, (size_t)row_bytes * 8);
        }
        for (int next = starts ? y - 1 : y + 1; next <= y + 1; next++) {
            load_padded_rows(&rows, &work->in[0], next + 1, next + 1);
            find_slopes(&work->in[0], &rows, next, slopes_at(ring, pitch, next));
        }
        const slope_rows own = slopes_at(ring, pitch, y);
        const slope *above = slopes_at(ring, pitch, y - 1).magnitude,
                    *below = slopes_at(ring, pitch, y + 1).magnitude;
        const sample *ahead = row_ahead(work, y);
        TW_SWEEP(width, ahead, {
            const slope height = ridge_height(own.x[i], own.y[i], above + i, own.magnitude + i, below + i);
            classes[i] = (uint8_t)((height > low ? 1 : 0) | (height > high ? 2 : 0));
        });
        uint8_t *bits = tw_row(&work->out, y);
        for (int i = 0; i < row_bytes; i += 4) {
            pack_bits(classes + 8 * i, 0, bits + i);
            pack_bits(classes + 8 * i, 1, bits + row_bytes + i);
        }
    }
}
