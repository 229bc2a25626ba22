#include "yuv.h"

#include <math.h>
#include <string.h>

/* Baseline x86-64 cannot pick three interleaved channels apart in registers. A sanitizer's runtime has not
 * started when the loader chooses between clones. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_CPU __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_CPU
#endif

/* Rows pass in runs that stay in L1. Deep samples are cut to 13 bits, so that four of them fit 16. */
enum { RUN = 1024, DROPPED_BITS = 3 };

typedef struct weights {
    int16_t red, green, blue;
    int fraction_bits;
    int32_t offset;
} weights;

typedef struct channels {
    int16_t red[RUN], green[RUN], blue[RUN];
} channels;

/* `span` levels stand for white, or for the whole range of a colour. Green takes the rounding errors, so
 * that a gray keeps its level and has no colour. */
static weights weights_of(double red, double blue, double sum, int span, int zero, bool is_deep) {
    const int bits = is_deep ? 18 : 15;
    const double unit = ldexp(span, bits) / (is_deep ? UINT16_MAX >> DROPPED_BITS : UINT8_MAX);
    const long r = lround(red * unit), b = lround(blue * unit);
    return (weights){(int16_t)r, (int16_t)(lround(sum * unit) - r - b), (int16_t)b, bits,
                     (2 * zero + 1) << (bits - 1)};
}

#define DEFINE_SPLIT(name, sample, step, dropped)                                                            \
    FOR_EACH_CPU static void name(const void *row, int first, int count, channels *restrict to) {            \
        const sample *restrict from = (const sample *)row + (ptrdiff_t)first * (1 + 2 * (step));             \
        for (int x = 0; x < count; x++, from += 1 + 2 * (step)) {                                            \
            to->red[x] = (int16_t)(from[0] >> (dropped));                                                    \
            to->green[x] = (int16_t)(from[step] >> (dropped));                                               \
            to->blue[x] = (int16_t)(from[2 * (step)] >> (dropped));                                          \
        }                                                                                                    \
    }
DEFINE_SPLIT(split_rgb, uint8_t, 1, 0)
DEFINE_SPLIT(split_deep_rgb, uint16_t, 1, DROPPED_BITS)
DEFINE_SPLIT(split_deep_gray, uint16_t, 0, DROPPED_BITS)

FOR_EACH_CPU static void sum_squares(const channels *restrict upper, const channels *restrict lower,
                                     int count, channels *restrict to) {
#define SUM(name)                                                                                            \
    (int16_t)(upper->name[2 * x] + upper->name[2 * x + 1] + lower->name[2 * x] + lower->name[2 * x + 1])
    for (int x = 0; x < count; x++) {
        to->red[x] = SUM(red);
        to->green[x] = SUM(green);
        to->blue[x] = SUM(blue);
    }
#undef SUM
}

/* Each of `from` is the sum of 2^`summed_bits` pixels. */
#define DEFINE_WEIGH(name, sample, highest)                                                                  \
    FOR_EACH_CPU static void name(const channels *restrict from, int count, weights by, int summed_bits,     \
                                  void *row, int first) {                                                    \
        const int32_t offset = by.offset << summed_bits, bits = by.fraction_bits + summed_bits;              \
        for (int x = 0; x < count; x++) {                                                                    \
            const int32_t level =                                                                            \
                (by.red * from->red[x] + by.green * from->green[x] + by.blue * from->blue[x] + offset) >>    \
                bits;                                                                                        \
            ((sample *)row)[first + x] = (sample)(level < (highest) ? level : (highest));                    \
        }                                                                                                    \
    }
DEFINE_WEIGH(weigh_plain, uint8_t, 255)
DEFINE_WEIGH(weigh_deep, uint16_t, 1023)

/* 16 + 219 * gray / 255 */
FOR_EACH_CPU static void limit_range(const uint8_t *restrict gray, int count, uint8_t *restrict to) {
    for (int x = 0; x < count; x++)
        to[x] = (uint8_t)(16 + (uint16_t)(219 * gray[x] + 127) / 255);
}

static uint8_t *row_of(const yuv_frame *frame, int plane, int y) {
    return frame->planes[plane] + (ptrdiff_t)y * frame->strides[plane];
}

static void from_plain_gray(const tw_image *image, const yuv_frame *frame, int top, int bottom) {
    const int width = image->shape.width;
    for (int y = top; y < bottom; y++) {
        if (frame->is_full_range)
            memcpy(row_of(frame, 0, y), tw_image_row(image, y), (size_t)width);
        else
            limit_range(tw_image_row(image, y), width, row_of(frame, 0, y));
    }
    for (int plane = 1; plane < 3; plane++)
        memset(row_of(frame, plane, top >> frame->is_halved), 128,
               (size_t)frame->strides[plane] * (size_t)((bottom - top) >> frame->is_halved));
}

static void from_any(const tw_image *image, const yuv_frame *frame, int top, int bottom) {
    const bool is_deep = image->shape.type == TW_U16, is_full = frame->is_full_range;
    const int halved = frame->is_halved, unit = is_deep ? 4 : 1, highest = 256 * unit - 1;
    const int color_span = is_full ? highest : 224 * unit;
    const double red = frame->red_weight, blue = frame->blue_weight;
    const weights by[3] = {
        weights_of(red, blue, 1, is_full ? highest : 219 * unit, is_full ? 0 : 16 * unit, is_deep),
        weights_of(-red / (2 - 2 * blue), 0.5, 0, color_span, 128 * unit, is_deep),
        weights_of(0.5, -blue / (2 - 2 * red), 0, color_span, 128 * unit, is_deep)};
    void (*const split)(const void *, int, int, channels *) = !is_deep ? split_rgb
                                                              : image->shape.channels == TW_GRAY
                                                                  ? split_deep_gray
                                                                  : split_deep_rgb;
    void (*const weigh)(const channels *, int, weights, int, void *, int) =
        is_deep ? weigh_deep : weigh_plain;

    channels rows[2], sums;
    for (int y = top; y < bottom; y += 1 + halved)
        for (int x = 0; x < image->shape.width; x += RUN) {
            const int count = image->shape.width - x < RUN ? image->shape.width - x : RUN;
            for (int row = 0; row <= halved; row++) {
                split(tw_image_row(image, y + row), x, count, &rows[row]);
                weigh(&rows[row], count, by[0], 0, row_of(frame, 0, y + row), x);
            }
            if (halved)
                sum_squares(&rows[0], &rows[1], count / 2, &sums);
            for (int plane = 1; plane < 3; plane++)
                weigh(halved ? &sums : &rows[0], count >> halved, by[plane], 2 * halved,
                      row_of(frame, plane, y >> halved), x >> halved);
        }
}

void yuv_from_image(const tw_image *image, const yuv_frame *frame, int top, int bottom) {
    if (image->shape.channels == TW_GRAY && image->shape.type == TW_U8)
        from_plain_gray(image, frame, top, bottom);
    else
        from_any(image, frame, top, bottom);
}

/* RGB is luma * luma_scale + u * u_scale + v * v_scale + offset, where u and v are four times a level. */
typedef struct mixture {
    float luma_scale, u_scale[3], v_scale[3], offset[3];
} mixture;

static mixture mixture_of(const yuv_frame *frame) {
    const double red = frame->red_weight, blue = frame->blue_weight, green = 1 - red - blue;
    const double luma = UINT16_MAX / (frame->is_full_range ? 1023.0 : 876.0);
    const double color = UINT16_MAX / (frame->is_full_range ? 1023.0 : 896.0) / 4;
    const double u[3] = {0, -(2 - 2 * blue) * blue / green, 2 - 2 * blue};
    const double v[3] = {2 - 2 * red, -(2 - 2 * red) * red / green, 0};
    mixture mix = {(float)luma};
    for (int i = 0; i < 3; i++) {
        mix.u_scale[i] = (float)(u[i] * color);
        mix.v_scale[i] = (float)(v[i] * color);
        mix.offset[i] =
            (float)(0.5 - luma * (frame->is_full_range ? 0 : 64) - 4 * 512 * color * (u[i] + v[i]));
    }
    return mix;
}

/* Four times the colour of a row's pixels. A halved row lies a quarter of the way to the next nearest. */
FOR_EACH_CPU static void spread_color(const yuv_frame *frame, int plane, tw_shape shape, int y, int first,
                                      int count, uint16_t *restrict to) {
    const int halved = frame->is_halved;
    const int neighbour = y % 2 ? (y + 1 < shape.height ? y + 1 : y) : y > 0 ? y - 1 : y;
    const uint16_t *nearest = (const uint16_t *)row_of(frame, plane, y >> halved) + (first >> halved);
    const uint16_t *next =
        (const uint16_t *)row_of(frame, plane, halved ? neighbour / 2 : y) + (first >> halved);
    if (halved)
        for (int x = 0; x < (count + 1) / 2; x++)
            to[2 * x] = to[2 * x + 1] = (uint16_t)(3 * nearest[x] + next[x]);
    else
        for (int x = 0; x < count; x++)
            to[x] = (uint16_t)(4 * nearest[x]);
}

FOR_EACH_CPU static void mix_row(const uint16_t *restrict luma, const uint16_t *restrict u,
                                 const uint16_t *restrict v, int count, mixture mix, uint16_t *restrict rgb) {
    for (int x = 0; x < count; x++)
        for (int i = 0; i < 3; i++) {
            const int32_t level = (int32_t)((float)luma[x] * mix.luma_scale + (float)u[x] * mix.u_scale[i] +
                                            (float)v[x] * mix.v_scale[i] + mix.offset[i]);
            rgb[3 * x + i] = (uint16_t)(level < 0 ? 0 : level > UINT16_MAX ? UINT16_MAX : level);
        }
}

void yuv_to_deep_image(const yuv_frame *frame, const tw_image *image) {
    const mixture mix = mixture_of(frame);
    uint16_t u[RUN], v[RUN];
    for (int y = 0; y < image->shape.height; y++)
        for (int x = 0; x < image->shape.width; x += RUN) {
            const int count = image->shape.width - x < RUN ? image->shape.width - x : RUN;
            spread_color(frame, 1, image->shape, y, x, count, u);
            spread_color(frame, 2, image->shape, y, x, count, v);
            mix_row((const uint16_t *)row_of(frame, 0, y) + x, u, v, count, mix,
                    (uint16_t *)tw_image_row(image, y) + 3 * x);
        }
}
