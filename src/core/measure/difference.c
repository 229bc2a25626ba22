#include <twinframe/measure.h>

#include <math.h>
#include <stdint.h>
#include <string.h>

static double sample_at(const void *row, tw_type type, int i) {
    return type == TW_U8    ? (double)((const uint8_t *)row)[i]
           : type == TW_U16 ? (double)((const uint16_t *)row)[i]
                            : ((const float *)row)[i];
}

static double gap_between(double a, double b) {
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    return isnan(a) || isnan(b) ? INFINITY : fabs(a - b);
}

tw_difference tw_image_difference(const tw_image *a, const tw_image *b, double allowance) {
    const tw_shape shape = a->shape;
    const int channels = shape.planar ? 1 : tw_channel_count(shape.channels), rows = tw_shape_rows(shape);
    const double hue_circle = shape.channels != TW_HSV || shape.type == TW_F32 ? INFINITY
                              : shape.type == TW_U8                            ? 180
                                                                               : 180 * 256;
    double largest = 0, differing = 0;
    for (int y = 0; y < rows; y++) {
        const void *row_a = tw_image_row(a, y), *row_b = tw_image_row(b, y);
        if (memcmp(row_a, row_b, tw_shape_row_bytes(shape)) == 0)
            continue;
        for (int x = 0; x < shape.width; x++) {
            double widest = 0;
            for (int c = 0; c < channels; c++) {
                double gap = gap_between(sample_at(row_a, shape.type, x * channels + c),
                                         sample_at(row_b, shape.type, x * channels + c));
                if (c == 0 && gap > hue_circle / 2)
                    gap = fabs(hue_circle - gap);
                widest = gap > widest ? gap : widest;
            }
            largest = widest > largest ? widest : largest;
            differing += widest > allowance;
        }
    }
    return (tw_difference){largest, differing / ((double)shape.width * rows)};
}
