#include "ops/geometry.h"

TW_INLINE void gather_pixels(const tw_work *work, int channels, const sample *fill, int y, int first,
                             int end) {
    const tw_plane *in = &work->in[0];
    const int *columns = (const int *)work->in[1].data, source = ((const int *)work->in[2].data)[y];
    const bool transposed = ((const tw_gather_args *)work->step->args)->transposed;
    const size_t pixel_bytes = sizeof(sample) * (size_t)channels,
                 step = transposed ? in->stride : pixel_bytes;
    const char *line = in->data + (size_t)tw_max(source, 0) * (transposed ? pixel_bytes : in->stride);
    sample *out = tw_row(&work->out, y);
    /* A fill lies only at the ends. */
    if (first < end && (source | columns[first] | columns[end - 1]) >= 0)
        for (; first < end; first++)
            memcpy(out + first * channels, line + (size_t)columns[first] * step, pixel_bytes);
    for (int x = first; x < end; x++)
        memcpy(out + x * channels,
               (source | columns[x]) < 0 ? (const char *)fill : line + (size_t)columns[x] * step,
               pixel_bytes);
}

static void gather_rows(tw_work *work) {
    const tw_gather_args *args = work->step->args;
    const sample fill[4] = {(sample)args->fill[0], (sample)args->fill[1], (sample)args->fill[2],
                            (sample)args->fill[3]};
    const int width = work->out.width, step = work->out.channels;
    /* A transposition goes by narrow strips, so that the source's lines are still cached for the next row. */
    const int strip = args->transposed ? 64 : width;
    for (int left = 0; left < width; left += strip)
        for (int y = work->top; y < work->bottom; y++) {
            const int source = ((const int *)work->in[2].data)[y];
            if (args->mirrored) {
                reverse_pixels(tw_row(&work->in[0], source), step * (int)sizeof(sample),
                               tw_row(&work->out, y), width);
                continue;
            }
            const int copied = source < 0 ? 0 : args->run_count,
                      first_copied = copied ? args->run_first : left;
            if (copied)
                memcpy((sample *)tw_row(&work->out, y) + first_copied * step,
                       (const sample *)tw_row(&work->in[0], source) +
                           ((const int *)work->in[1].data)[first_copied] * step,
                       sizeof(sample) * (size_t)copied * (size_t)step);
            TW_BY_CHANNELS(step, gather_pixels(work, channels, fill, y, left, first_copied); gather_pixels(
                               work, channels, fill, y, first_copied + copied, tw_min(left + strip, width)));
        }
}

TW_INLINE void resize_across(const tw_plane *table, int channels, int taps, const float *columns,
                             float *sums) {
    const int *firsts = (const int *)table->data, width = table->width;
    const float *weights = tw_row(table, 1);
    const size_t pitch = table->stride / sizeof *weights;
    /* RGB is summed four wide, and the next pixel overwrites the extra one. */
    const int lanes = channels == 1 ? 1 : 4;
    int x = 0;
#ifdef __AVX2__
    x = weigh_runs(columns, channels, firsts, weights, pitch, taps, sums, width);
#endif
    for (; x < width; x++) {
        float sum[4] = {0};
        for (int t = 0; t < taps; t++)
            for (int c = 0; c < lanes; c++)
                sum[c] = tw_resize_tap(sum[c], weights[(size_t)t * pitch + (size_t)x],
                                       columns[(firsts[x] + t) * channels + c]);
        memcpy(sums + x * channels, sum, sizeof(float) * (size_t)lanes);
    }
}

static void resize_rows(tw_work *work) {
    const tw_plane *in = &work->in[0], *across = &work->in[1], *down = &work->in[2];
    const int source_count = samples_in_row(in), count = samples_in_row(&work->out),
              taps = across->height - 1;
    float *columns = tw_take(work, (size_t)source_count + 3, sizeof *columns),
          *sums = tw_take(work, (size_t)count + 1, sizeof *sums),
          *weights = tw_take(work, (size_t)down->height, sizeof *weights);
    const void **rows = tw_take(work, (size_t)down->height, sizeof *rows);
    sample *zeros = tw_take(work, TW_IS_FLOAT ? (size_t)source_count : 0, sizeof *zeros);
    for (int y = work->top; y < work->bottom; y++) {
        if (y == work->top && !work->resumes) {
            memset(columns + source_count, 0, 3 * sizeof *columns);
            memset(zeros, 0, TW_IS_FLOAT ? sizeof *zeros * (size_t)source_count : 0);
        }
        /* As in tw_resize_tap, a row of no weight counts as zeros; for integers it need not be read. */
        int used = 0;
        for (int t = 0; t < down->height - 1; t++) {
            weights[used] = ((const float *)tw_row(down, 1 + t))[y];
            rows[used] = weights[used] == 0 ? zeros : tw_row(in, ((const int *)down->data)[y] + t);
            used += TW_IS_FLOAT || weights[used] != 0;
        }
        weigh_into_floats((weighted_rows){rows, weights, used, 0}, columns, source_count);
        if (taps == 2)
            TW_BY_CHANNELS(in->channels, resize_across(across, channels, 2, columns, sums));
        else
            TW_BY_CHANNELS(in->channels, resize_across(across, channels, taps, columns, sums));
        saturate_floats(sums, tw_row(&work->out, y), count);
    }
}

enum { WARP_WIDTH = 128, WARP_HEIGHT = 32 };

typedef struct warp_positions {
    int x[WARP_WIDTH], y[WARP_WIDTH];
} warp_positions;

TW_INLINE void find_positions(const tw_warp_args *args, tw_warp_kind kind, int left, int y,
                              warp_positions *positions) {
    for (int x = 0; x < WARP_WIDTH; x++) {
        const tw_position at = tw_warp_position(args, kind, left + x, y);
        positions->x[x] = at.x;
        positions->y[x] = at.y;
    }
}

static void warp_rim_pixel(const tw_plane *in, tw_position at, sample *out) {
    static const sample outside[4] = {0};
    const sample *corners[4];
    for (int k = 0; k < 4; k++) {
        const int x = (at.x >> 5) + k % 2, y = (at.y >> 5) + k / 2;
        const bool is_inside = (unsigned)x < (unsigned)in->width && (unsigned)y < (unsigned)in->height;
        corners[k] = is_inside ? (const sample *)tw_row(in, y) + x * in->channels : outside;
    }
    for (int c = 0; c < in->channels; c++)
        out[c] = tw_warp_mix(corners[0][c], corners[1][c], corners[2][c], corners[3][c], at);
}

TW_INLINE void warp_pixels(const tw_plane *source, int channels, const warp_positions *positions, sample *out,
                           int count) {
    const tw_plane in = *source;
    for (int i = 0; i < count; i++, out += channels) {
#ifdef TW_HAVE_BYTE_PRODUCTS
        if (i % 8 == 0 && in.stride * (size_t)in.height <= INT32_MAX) {
            for (; i + 8 <= count && mix_8_pixels(&in, channels, positions->x + i, positions->y + i, out);
                 i += 8)
                out += 8 * channels;
            if (i == count)
                return;
        }
#endif
        const tw_position at = {positions->x[i], positions->y[i]};
        const unsigned x = (unsigned)(at.x >> 5), y = (unsigned)(at.y >> 5);
        if (x < (unsigned)in.width - 1 && y < (unsigned)in.height - 1) {
            const sample *upper = (const sample *)(in.data + y * in.stride) + x * channels,
                         *lower = (const sample *)((const char *)upper + in.stride);
            for (int c = 0; c < channels; c++)
                out[c] = tw_warp_mix(upper[c], upper[channels + c], lower[c], lower[channels + c], at);
        } else if (x + 1 <= (unsigned)in.width && y + 1 <= (unsigned)in.height) {
            warp_rim_pixel(source, at, out);
        } else {
            memset(out, 0, sizeof *out * (size_t)channels);
        }
    }
}

static void warp_rows(tw_work *work) {
    const tw_warp_args args = *(const tw_warp_args *)work->step->args;
    /* With these zeros as constants the usual lens has no branch, and vectorises. */
    const bool is_polynomial = args.k[3] == 0 && args.k[4] == 0 && args.k[5] == 0;
    tw_warp_args polynomial = args;
    polynomial.k[3] = polynomial.k[4] = polynomial.k[5] = 0;
    for (tile at = {0}; next_tile(work, WARP_WIDTH, WARP_HEIGHT, &at);)
        for (int y = at.y; y < at.y + at.height; y++) {
            warp_positions positions;
            if (args.kind == TW_AFFINE)
                for (int x = 0; x < at.width; x++) {
                    const tw_position sum =
                        tw_affine_position(((const tw_position *)work->in[1].data)[at.x + x],
                                           ((const tw_position *)work->in[2].data)[y]);
                    positions.x[x] = sum.x;
                    positions.y[x] = sum.y;
                }
            else if (args.kind == TW_PERSPECTIVE)
                find_positions(&args, TW_PERSPECTIVE, at.x, y, &positions);
            else if (is_polynomial)
                find_positions(&polynomial, TW_LENS, at.x, y, &positions);
            else
                find_positions(&args, TW_LENS, at.x, y, &positions);
            sample *out = tw_row(&work->out, y);
            TW_BY_CHANNELS(work->out.channels,
                           warp_pixels(&work->in[0], channels, &positions, out + at.x * channels, at.width));
        }
}
