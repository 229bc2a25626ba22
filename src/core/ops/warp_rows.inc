/* Bilinear samples at positions that a matrix or a lens gives. */
#include "cpu/x86/warp_corners.h"
#include "ops/geometry.h"

enum { WARP_WIDTH = 128, WARP_HEIGHT = 32, WARP_GROUP = 8 };

typedef struct warp_line {
    int x[WARP_WIDTH], y[WARP_WIDTH];
    int offsets[WARP_WIDTH]; /* in bytes, of each upper left corner */
    /* Both are negative where it is false. What is well inside may be read a register at a time. */
    int is_well_inside[WARP_WIDTH], touches[WARP_WIDTH];
} warp_line;

typedef double line_of_doubles[WARP_WIDTH];

/* tw_lens_position in several passes: in one, a processor would mostly wait on its long chain of products. A
 * camera matrix's inverse leaves `v` the same along a row. */
static void trace_lens(const tw_warp_args *restrict args, int left, int y, line_of_doubles *restrict made) {
    alignas(64) line_of_doubles u, r2, radial;
    const double v = tw_project(args->m + 3, left, y);
    for (int i = 0; i < WARP_WIDTH; i++) {
        u[i] = tw_project(args->m, left + i, y);
        r2[i] = u[i] * u[i] + v * v;
    }
    for (int i = 0; i < WARP_WIDTH; i++)
        radial[i] = tw_lens_polynomial(args->k, r2[i]);
    if (tw_lens_is_rational(args))
        for (int i = 0; i < WARP_WIDTH; i++)
            radial[i] /= tw_lens_polynomial(args->k + 3, r2[i]);
    for (int i = 0; i < WARP_WIDTH; i++) {
        const double cross = 2 * u[i] * v;
        made[0][i] =
            tw_lens_32nds(args->fx, args->cx, tw_lens_distort(args->p, 0, u[i], cross, r2[i], radial[i]));
        made[1][i] =
            tw_lens_32nds(args->fy, args->cy, tw_lens_distort(args->p, 1, v, cross, r2[i], radial[i]));
    }
}

static void trace_perspective(const tw_warp_args *restrict args, int left, int y,
                              line_of_doubles *restrict made) {
    for (int i = 0; i < WARP_WIDTH; i++) {
        const double scale = 32 / tw_project(args->m + 6, left + i, y);
        made[0][i] = tw_project(args->m, left + i, y) * scale;
        made[1][i] = tw_project(args->m + 3, left + i, y) * scale;
    }
}

static void round_coordinates(const line_of_doubles exact, int *rounded) {
#ifdef __AVX2__
    /* What does not fit becomes the lowest integer, which is as far outside. */
    for (int i = 0; i < WARP_WIDTH; i += 4)
        _mm_storeu_si128((void *)(rounded + i), _mm256_cvtpd_epi32(_mm256_loadu_pd(exact + i)));
#else
    for (int i = 0; i < WARP_WIDTH; i++)
        rounded[i] = tw_coordinate(exact[i]);
#endif
}

static void find_line(const tw_work *work, const tw_warp_args *args, tile at, int y, warp_line *line) {
    if (args->kind != TW_AFFINE) {
        alignas(64) line_of_doubles exact[2];
        (args->kind == TW_LENS ? trace_lens : trace_perspective)(args, at.x, y, exact);
        round_coordinates(exact[0], line->x);
        round_coordinates(exact[1], line->y);
        return;
    }
    const tw_position *columns = (const tw_position *)work->in[1].data + at.x,
                      row = ((const tw_position *)work->in[2].data)[y];
    for (int x = 0; x < at.width; x++) {
        const tw_position sum = tw_affine_position(columns[x], row);
        line->x[x] = sum.x;
        line->y[x] = sum.y;
    }
}

TW_INLINE void place_line(const tw_plane *in, int channels, warp_line *line) {
    const int right = in->width - 1, bottom = in->height - 1,
              last_roomy = in->stride * (size_t)in->height <= INT32_MAX ? right - 3 : -1;
    const unsigned stride = (unsigned)in->stride;
    for (int i = 0; i < WARP_WIDTH; i++) {
        const int x = line->x[i] >> 5, y = line->y[i] >> 5;
        line->offsets[i] =
            (int)((unsigned)y * stride + (unsigned)x * (unsigned)channels * (unsigned)sizeof(sample));
        line->is_well_inside[i] = x | y | (last_roomy - x) | (bottom - 1 - y);
        line->touches[i] = (x + 1) | (y + 1) | (right - x) | (bottom - y);
    }
}

static void warp_any_pixel(const tw_plane *in, tw_position at, sample *out) {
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

TW_INLINE void warp_inner_group(const char *upper, size_t stride, int channels, const warp_line *line,
                                int first, sample *out) {
#ifdef __AVX2__
    mix_8_pixels(upper, stride, channels, line->offsets + first, line->x + first, line->y + first, out);
#else
    for (int i = first; i < first + WARP_GROUP; i++, out += channels) {
        const sample *top = (const sample *)(upper + line->offsets[i]),
                     *bottom = (const sample *)(upper + line->offsets[i] + stride);
        for (int c = 0; c < channels; c++)
            out[c] = tw_warp_mix(top[c], top[channels + c], bottom[c], bottom[channels + c],
                                 (tw_position){line->x[i], line->y[i]});
    }
#endif
}

TW_INLINE void warp_pixels(const tw_plane *in, int channels, warp_line *line, sample *out, int count) {

    place_line(in, channels, line);
    const char *data = in->data;
    const size_t stride = in->stride;
    /* The next tile's line most likely goes on as this one does. */
    const uintptr_t ahead =
        (uintptr_t)data + (uintptr_t)((intptr_t)line->offsets[count - 1] - line->offsets[0]);
    for (int first = 0; first < count; first += WARP_GROUP, out += WARP_GROUP * channels) {
        const int left = tw_min(WARP_GROUP, count - first);
        fetch_samples((const void *)((uintptr_t)out + sizeof *out * WARP_WIDTH * (size_t)channels), 0,
                      WARP_GROUP * channels);
        if (left == WARP_GROUP && signs_of_8(line->is_well_inside + first) == 0) {
            fetch_samples((const void *)(ahead + (uintptr_t)line->offsets[first]), 0, WARP_GROUP * channels);
            warp_inner_group(data, stride, channels, line, first, out);
        } else if (left == WARP_GROUP && signs_of_8(line->touches + first) == 255) {
            memset(out, 0, sizeof *out * WARP_GROUP * (size_t)channels);
        } else {
            for (int k = 0; k < left; k++)
                warp_any_pixel(in, (tw_position){line->x[first + k], line->y[first + k]}, out + k * channels);
        }
    }
}

static void warp_rows(tw_work *work) {
    const tw_warp_args args = *(const tw_warp_args *)work->step->args;
    alignas(64) warp_line line = {{0}};
    for (tile at = {0}; next_tile(work, WARP_WIDTH, WARP_HEIGHT, &at);)
        for (int y = at.y; y < at.y + at.height; y++) {
            find_line(work, &args, at, y, &line);
            sample *out = tw_row(&work->out, y);
            TW_BY_CHANNELS(work->out.channels,
                           warp_pixels(&work->in[0], channels, &line, out + at.x * channels, at.width));
        }
}
