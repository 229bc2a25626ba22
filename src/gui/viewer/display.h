/* Host images of any type, as a screen shows them. All of it runs on the caller's thread alone, so that it
 * takes no thread from an engine that is being timed. */
#ifndef TWINFRAME_GUI_DISPLAY_H
#define TWINFRAME_GUI_DISPLAY_H

#include <twinframe/image.h>

#include <stdint.h>

TW_BEGIN_DECLARATIONS

enum { DISPLAY_COLOURS = 3, DISPLAY_BINS = 256 };

typedef struct display_range {
    double black, white;
} display_range;

typedef struct display_region {
    int x, y, width, height;
} display_region;

/* Pixels of 0xAARRGGBB with straight alpha, row after row. */
typedef struct display_picture {
    uint32_t *pixels;
    int width, height;
} display_picture;

typedef struct display_histogram {
    uint32_t counts[DISPLAY_COLOURS][DISPLAY_BINS];
    int colours;
    double least, greatest, mean; /* of the finite colour samples */
} display_histogram;

/* `channel` counts R, G, B, A, whatever the storage. */
double display_sample(const tw_image *image, int x, int y, int channel);

/* From the least to the greatest finite colour sample. A flat image keeps its usual brightness. */
display_range display_finite_range(const tw_image *image);

/* Averages the region into a picture that is no larger, which keeps thin edges visible. HSV and YCrCb show
 * their channels as red, green and blue. False when memory is short. */
bool display_render(const tw_image *image, display_region region, display_range range,
                    const display_picture *picture);

/* Counts every `row_step`th row, in bins that span the range. */
void display_count(const tw_image *image, display_range range, int row_step, display_histogram *histogram);

TW_END_DECLARATIONS
#endif
