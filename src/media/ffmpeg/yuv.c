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

/* Rows pass in runs that stay in L1. */
enum { FRACTION_BITS = 15, RUN = 1024, NEUTRAL = 128 };

typedef struct weights {
    int16_t red, green, blue;
    int32_t offset;
} weights;

typedef struct channels {
    int16_t red[RUN], green[RUN], blue[RUN];
} channels;

/* Green takes the rounding errors, so that a gray keeps exactly its level and no colour. */
static weights weights_of(double red, double blue, double sum, double scale, int zero) {
    const double unit = scale * (1 << FRACTION_BITS);
    const long r = lround(red * unit), b = lround(blue * unit);
    return (weights){(int16_t)r, (int16_t)(lround(sum * unit) - r - b), (int16_t)b,
                     (2 * zero + 1) << (FRACTION_BITS - 1)};
}

FOR_EACH_CPU static void split(const uint8_t *restrict rgb, int count, channels *restrict to) {
    for (int x = 0; x < count; x++) {
        to->red[x] = rgb[3 * x];
        to->green[x] = rgb[3 * x + 1];
        to->blue[x] = rgb[3 * x + 2];
    }
}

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
FOR_EACH_CPU static void weigh(const channels *restrict from, int count, weights by, int summed_bits,
                               uint8_t *restrict to) {
    const int32_t offset = by.offset << summed_bits;
    for (int x = 0; x < count; x++) {
        const int32_t level =
            (by.red * from->red[x] + by.green * from->green[x] + by.blue * from->blue[x] + offset) >>
            (FRACTION_BITS + summed_bits);
        to[x] = (uint8_t)(level < 255 ? level : 255);
    }
}

/* 16 + 219 * gray / 255 */
FOR_EACH_CPU static void limit_range(const uint8_t *restrict gray, int count, uint8_t *restrict to) {
    for (int x = 0; x < count; x++)
        to[x] = (uint8_t)(16 + (uint16_t)(219 * gray[x] + 127) / 255);
}

static uint8_t *row_of(const yuv_frame *frame, int plane, int y) {
    return frame->planes[plane] + (ptrdiff_t)y * frame->strides[plane];
}

static void from_gray(const tw_image *image, const yuv_frame *frame) {
    const int width = image->shape.width;
    for (int y = 0; y < image->shape.height; y++) {
        if (frame->is_full_range)
            memcpy(row_of(frame, 0, y), tw_image_row(image, y), (size_t)width);
        else
            limit_range(tw_image_row(image, y), width, row_of(frame, 0, y));
    }
    for (int plane = 1; plane < 3; plane++)
        memset(frame->planes[plane], NEUTRAL,
               (size_t)frame->strides[plane] * (size_t)(image->shape.height >> frame->is_halved));
}

static void from_rgb(const tw_image *image, const yuv_frame *frame) {
    const double red = frame->red_weight, blue = frame->blue_weight;
    const double luma_scale = frame->is_full_range ? 1 : 219.0 / 255;
    const double color_scale = frame->is_full_range ? 1 : 224.0 / 255;
    const weights luma = weights_of(red, blue, 1, luma_scale, frame->is_full_range ? 0 : 16),
                  u = weights_of(-red / (2 - 2 * blue), 0.5, 0, color_scale, NEUTRAL),
                  v = weights_of(0.5, -blue / (2 - 2 * red), 0, color_scale, NEUTRAL);
    const int halved = frame->is_halved;
    channels rows[2], sums;
    for (int y = 0; y < image->shape.height; y += 1 + halved)
        for (int x = 0; x < image->shape.width; x += RUN) {
            const int count = image->shape.width - x < RUN ? image->shape.width - x : RUN;
            for (int row = 0; row <= halved; row++) {
                split((const uint8_t *)tw_image_row(image, y + row) + 3 * x, count, &rows[row]);
                weigh(&rows[row], count, luma, 0, row_of(frame, 0, y + row) + x);
            }
            if (halved)
                sum_squares(&rows[0], &rows[1], count / 2, &sums);
            for (int plane = 1; plane < 3; plane++)
                weigh(halved ? &sums : &rows[0], count >> halved, plane == 1 ? u : v, 2 * halved,
                      row_of(frame, plane, y >> halved) + (x >> halved));
        }
}

void yuv_from_image(const tw_image *image, const yuv_frame *frame) {
    if (image->shape.channels == TW_GRAY)
        from_gray(image, frame);
    else
        from_rgb(image, frame);
}
