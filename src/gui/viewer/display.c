#include "gui/viewer/display.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int planes_of(tw_shape shape) {
    return shape.planar ? tw_channel_count(shape.channels) : 1;
}

static int samples_a_pixel(tw_shape shape) {
    return shape.planar ? 1 : tw_channel_count(shape.channels);
}

static int colours_of(tw_shape shape) {
    return shape.channels == TW_GRAY ? 1 : DISPLAY_COLOURS;
}

static int stored_channel(tw_shape shape, int channel) {
    return tw_is_blue_first(shape.channels) && channel < DISPLAY_COLOURS ? 2 - channel : channel;
}

static float sample_of(const void *row, tw_type type, size_t index) {
    return type == TW_U8    ? (float)((const uint8_t *)row)[index]
           : type == TW_U16 ? (float)((const uint16_t *)row)[index]
                            : ((const float *)row)[index];
}

/* Where a channel's samples start in row `y`. They lie samples_a_pixel apart. */
static const void *channel_row(const tw_image *image, int y, int channel) {
    const int stored = stored_channel(image->shape, channel);
    return image->shape.planar ? tw_image_row(image, stored * image->shape.height + y)
                               : (char *)tw_image_row(image, y) + stored * tw_type_size(image->shape.type);
}

double display_sample(const tw_image *image, int x, int y, int channel) {
    return sample_of(channel_row(image, y, channel), image->shape.type,
                     (size_t)x * samples_a_pixel(image->shape));
}

/* The two loops that read every sample, for one type. widen_ turns infinity, and the samples whose index is
 * `alpha` modulo 4, into NaN, which every comparison passes over without a branch. */
#define DEFINE_ROW_LOOPS(Sample)                                                                             \
    static void add_##Sample(const void *row, int count, float share, float *restrict sums) {                \
        _Pragma("omp simd") for (int i = 0; i < count; i++) sums[i] +=                                       \
            share * (float)((const Sample *)row)[i];                                                         \
    }                                                                                                        \
    static display_range widen_##Sample(const void *row, int count, int alpha, display_range range) {        \
        float low = (float)range.black, high = (float)range.white;                                           \
        _Pragma("omp simd reduction(min : low) reduction(max : high)") for (int i = 0; i < count; i++) {     \
            const float value = ((const Sample *)row)[i];                                                    \
            const float counted = value + value * ((i & 3) == alpha ? NAN : 0);                              \
            low = counted < low ? counted : low;                                                             \
            high = counted > high ? counted : high;                                                          \
        }                                                                                                    \
        return (display_range){low, high};                                                                   \
    }

DEFINE_ROW_LOOPS(uint8_t)
DEFINE_ROW_LOOPS(uint16_t)
DEFINE_ROW_LOOPS(float)

static const struct {
    void (*add)(const void *row, int count, float share, float *restrict sums);
    display_range (*widen)(const void *row, int count, int alpha, display_range range);
} row_loops[TW_TYPE_COUNT] = {
    [TW_U8] = {add_uint8_t, widen_uint8_t},
    [TW_U16] = {add_uint16_t, widen_uint16_t},
    [TW_F32] = {add_float, widen_float},
};

display_range display_finite_range(const tw_image *image) {
    const tw_shape shape = image->shape;
    const int step = samples_a_pixel(shape), rows = shape.height * (shape.planar ? colours_of(shape) : 1);
    const int alpha = step > DISPLAY_COLOURS ? DISPLAY_COLOURS : -1;
    display_range found = {INFINITY, -INFINITY};
    for (int y = 0; y < rows; y++)
        found = row_loops[shape.type].widen(tw_image_row(image, y), shape.width * step, alpha, found);
    if (found.black < found.white)
        return found;
    const double level = found.black == found.white ? found.black : 0;
    return (display_range){fmin(level, 0), fmax(level, tw_type_full_scale(shape.type))};
}

/* The source pixels that one shown pixel covers. Only the first and the last can be covered in part. */
typedef struct span {
    int first, last;
    float first_share, last_share;
} span;

static span span_of(int index, int from, int to) {
    const int64_t start = (int64_t)index * from, end = start + from;
    const int first = (int)(start / to), last = (int)((end - 1) / to);
    return (span){first, last, (float)((int64_t)(first + 1) * to - start) / (float)to,
                  (float)(end - (int64_t)last * to) / (float)to};
}

/* Leaves the planes' sums one after another, each stored as a row of the image is. */
static void add_rows(const tw_image *image, display_region region, span rows, float *sums) {
    const tw_shape shape = image->shape;
    const int step = samples_a_pixel(shape), count = region.width * step;
    memset(sums, 0, sizeof(float) * (size_t)count * planes_of(shape));
    for (int plane = 0; plane < planes_of(shape); plane++) {
        for (int y = rows.first; y <= rows.last; y++) {
            const char *row = tw_image_row(image, plane * shape.height + region.y + y);
            row_loops[shape.type].add(row + (size_t)region.x * step * tw_type_size(shape.type), count,
                                      y == rows.first  ? rows.first_share
                                      : y == rows.last ? rows.last_share
                                                       : 1,
                                      sums + (size_t)plane * count);
        }
    }
}

/* ORs one channel of a row into the picture. `spread` has a 1 in each byte that takes it. */
static void put_channel(const float *sums, int step, const span *columns, int width, float gain, float offset,
                        uint32_t spread, uint32_t *pixels) {
    for (int x = 0; x < width; x++) {
        const span one = columns[x];
        float sum = sums[one.first * step] * one.first_share;
        for (int i = one.first + 1; i < one.last; i++)
            sum += sums[i * step];
        if (one.last > one.first)
            sum += sums[one.last * step] * one.last_share;
        const float level = sum * gain + offset + 0.5F;
        const float above_black = level > 0 ? level : 0; /* and NaN is black */
        pixels[x] |= (uint32_t)(above_black < 255 ? above_black : 255) * spread;
    }
}

bool display_render(const tw_image *image, display_region region, display_range range,
                    const display_picture *picture) {
    const tw_shape shape = image->shape;
    const int channels = tw_channel_count(shape.channels);
    float *sums = malloc(sizeof(float) * (size_t)region.width * channels);
    span *columns = malloc(sizeof(span) * (size_t)picture->width);
    const bool has_memory = sums && columns;
    for (int x = 0; has_memory && x < picture->width; x++)
        columns[x] = span_of(x, region.width, picture->width);
    const double area = (double)region.width / picture->width * region.height / picture->height;

    for (int y = 0; has_memory && y < picture->height; y++) {
        uint32_t *pixels = picture->pixels + (size_t)y * picture->width;
        for (int x = 0; x < picture->width; x++)
            pixels[x] = channels > DISPLAY_COLOURS ? 0 : 0xff000000;
        add_rows(image, region, span_of(y, region.height, picture->height), sums);
        for (int channel = 0; channel < channels; channel++) {
            static const uint32_t bytes[] = {0x10000, 0x100, 1, 0x1000000};
            const display_range own =
                channel < DISPLAY_COLOURS ? range : (display_range){0, tw_type_full_scale(shape.type)};
            const double gain = 255 / (own.white - own.black);
            put_channel(sums + (size_t)stored_channel(shape, channel) * (shape.planar ? region.width : 1),
                        samples_a_pixel(shape), columns, picture->width, (float)(gain / area),
                        (float)(-own.black * gain), channels == 1 ? 0x10101 : bytes[channel], pixels);
        }
    }
    free(sums);
    free(columns);
    return has_memory;
}

void display_count(const tw_image *image, display_range range, int row_step, display_histogram *histogram) {
    const tw_shape shape = image->shape;
    const size_t step = (size_t)samples_a_pixel(shape);
    const double gain = (DISPLAY_BINS - 1) / (range.white - range.black);
    *histogram = (display_histogram){.colours = colours_of(shape)};
    float low = INFINITY, high = -INFINITY;
    double sum = 0, count = 0;
    for (int y = 0; y < shape.height; y += row_step) {
        for (int colour = 0; colour < histogram->colours; colour++) {
            const void *row = channel_row(image, y, colour);
            for (int x = 0; x < shape.width; x++) {
                const float value = sample_of(row, shape.type, x * step);
                if (!isfinite(value))
                    continue;
                const double bin = (value - range.black) * gain + 0.5;
                histogram->counts[colour][bin < 0 ? 0 : bin < DISPLAY_BINS ? (int)bin : DISPLAY_BINS - 1]++;
                low = value < low ? value : low;
                high = value > high ? value : high;
                sum += value;
                count++;
            }
        }
    }
    histogram->least = count > 0 ? low : NAN;
    histogram->greatest = count > 0 ? high : NAN;
    histogram->mean = count > 0 ? sum / count : NAN;
}
