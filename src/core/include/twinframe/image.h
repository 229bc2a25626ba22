/* Images are views: they describe pixels that someone else owns. */
#ifndef TWINFRAME_IMAGE_H
#define TWINFRAME_IMAGE_H

#include "status.h"

#include <stdbool.h>
#include <stddef.h>

TW_BEGIN_DECLARATIONS

enum { TW_MAX_SIDE = 1000000, TW_MAX_PIXELS = 1 << 29, TW_MAX_AXES = 6 };

typedef enum tw_type { TW_U8, TW_U16, TW_F32, TW_TYPE_COUNT } tw_type;

typedef enum tw_channels {
    TW_GRAY,
    TW_RGB,
    TW_BGR,
    TW_RGBA,
    TW_BGRA,
    TW_HSV,
    TW_YCRCB,
    TW_CHANNELS_COUNT
} tw_channels;

typedef enum tw_memory { TW_HOST, TW_DEVICE } tw_memory;

/* A tensor's dimensions, the outermost first. */
typedef struct tw_axes {
    int count, sizes[TW_MAX_AXES];
} tw_axes;

typedef struct tw_shape {
    int width, height;
    tw_type type;
    tw_channels channels;
    bool planar; /* a tensor: each channel is `height` rows of its own, one channel after another */
    /* What a network calls this result of its own; no axes for any other. It is no part of a shape's
     * identity. */
    tw_axes axes;
} tw_shape;

typedef struct tw_image {
    void *data;    /* any address that is a multiple of the sample size */
    size_t stride; /* bytes from one row to the next */
    tw_shape shape;
    tw_memory memory;
    /* The bytes from a row's end to the next multiple of 64 are scrap, which an engine may read and write.
     * It spares the GPU a copy of a device image of odd width. */
    bool padded;
} tw_image;

const char *tw_type_name(tw_type type);             /* "u8" */
const char *tw_channels_name(tw_channels channels); /* "RGB" */
int tw_type_size(tw_type type);
double tw_type_full_scale(tw_type type); /* white: 255, 65535 or 1 */
int tw_channel_count(tw_channels channels);
bool tw_is_blue_first(tw_channels channels);

typedef struct tw_axes_text {
    char text[80];
} tw_axes_text;
tw_axes_text tw_format_axes(tw_axes axes); /* "1x3x224x224", with "?" for a negative size */

bool tw_shape_equal(tw_shape a, tw_shape b);
int tw_shape_rows(tw_shape shape); /* the height, times the channels when planar */
size_t tw_shape_row_bytes(tw_shape shape);
/* Refuses an empty shape and one past the limits, before anything is allocated for it. */
tw_status tw_shape_check(tw_shape shape, tw_error *error);

/* Allocates uninitialised pixels with aligned rows. Free them with tw_image_free. */
tw_status tw_image_allocate(tw_shape shape, tw_memory memory, tw_image *image, tw_error *error);
/* Clears the view; a cleared view may be freed again. */
void tw_image_free(tw_image *image);
/* Copies between views of one shape, in any memory, and waits for the copy. */
tw_status tw_image_copy(const tw_image *from, const tw_image *to, tw_error *error);
/* A view of a rectangle that lies inside an image that is not planar. */
tw_image tw_image_region(const tw_image *image, int x, int y, int width, int height);

static inline void *tw_image_row(const tw_image *image, int y) {
    return (char *)image->data + (size_t)y * image->stride;
}

TW_END_DECLARATIONS
#endif
