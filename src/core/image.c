#include "device.h"
#include "layout.h"
#include "text.h"

#include <string.h>

const char *tw_type_name(tw_type type) {
    static const char *const names[TW_TYPE_COUNT] = {"u8", "u16", "f32"};
    return names[type];
}

const char *tw_channels_name(tw_channels channels) {
    static const char *const names[TW_CHANNELS_COUNT] = {"gray", "RGB", "BGR",  "RGBA",
                                                         "BGRA", "HSV", "YCrCb"};
    return names[channels];
}

int tw_type_size(tw_type type) {
    return type == TW_U8 ? 1 : type == TW_U16 ? 2 : 4;
}
double tw_type_full_scale(tw_type type) {
    return type == TW_U8 ? 255 : type == TW_U16 ? 65535 : 1;
}

int tw_channel_count(tw_channels channels) {
    return channels == TW_GRAY ? 1 : channels == TW_RGBA || channels == TW_BGRA ? 4 : 3;
}

bool tw_is_blue_first(tw_channels channels) {
    return channels == TW_BGR || channels == TW_BGRA;
}

tw_axes_text tw_format_axes(tw_axes axes) {
    tw_axes_text written = {""};
    for (int i = 0; i < axes.count; i++)
        tw_append(written.text, sizeof written.text, axes.sizes[i] < 0 ? "%s?" : "%s%d", i ? "x" : "",
                  axes.sizes[i]);
    return written;
}

bool tw_shape_equal(tw_shape a, tw_shape b) {
    return a.width == b.width && a.height == b.height && a.type == b.type && a.channels == b.channels &&
           a.planar == b.planar;
}

int tw_shape_rows(tw_shape shape) {
    return shape.height * (shape.planar ? tw_channel_count(shape.channels) : 1);
}

size_t tw_shape_row_bytes(tw_shape shape) {
    return (size_t)shape.width * tw_type_size(shape.type) *
           (shape.planar ? 1 : tw_channel_count(shape.channels));
}

tw_status tw_shape_check(tw_shape shape, tw_error *error) {
    if ((unsigned)shape.type >= TW_TYPE_COUNT || (unsigned)shape.channels >= TW_CHANNELS_COUNT)
        return tw_fail(error, TW_ERROR_ARGUMENT, "the image's type or channels are not valid");
    if (shape.width < 1 || shape.height < 1)
        return tw_fail(error, TW_ERROR_ARGUMENT, "a %dx%d image is empty", shape.width, shape.height);
    if (shape.width > TW_MAX_SIDE || shape.height > TW_MAX_SIDE ||
        (long long)shape.width * shape.height > TW_MAX_PIXELS)
        return tw_fail(error, TW_ERROR_LIMIT,
                       "a %dx%d image is past the limit of %d pixels a side and %d in all", shape.width,
                       shape.height, TW_MAX_SIDE, TW_MAX_PIXELS);
    return TW_OK;
}

tw_status tw_image_allocate(tw_shape shape, tw_memory memory, tw_image *image, tw_error *error) {
    *image = (tw_image){nullptr};
    TW_TRY(tw_shape_check(shape, error));
    void *data = nullptr;
    if (memory == TW_DEVICE)
        TW_TRY(tw_device_allocate(tw_shape_bytes(shape), &data, error));
    else
        data = tw_aligned_allocate(tw_shape_bytes(shape));
    if (!data)
        return tw_fail(error, TW_ERROR_MEMORY, "out of memory for a %dx%d image", shape.width, shape.height);
    *image = (tw_image){data, tw_shape_stride(shape), shape, memory, true};
    return TW_OK;
}

void tw_image_free(tw_image *image) {
    if (image->memory == TW_DEVICE)
        tw_device_free(image->data);
    else
        tw_aligned_free(image->data);
    *image = (tw_image){nullptr};
}

tw_status tw_image_copy(const tw_image *from, const tw_image *to, tw_error *error) {
    if (!tw_shape_equal(from->shape, to->shape))
        return tw_fail(error, TW_ERROR_ARGUMENT, "cannot copy between images of different shapes");
    if (from->memory == TW_DEVICE || to->memory == TW_DEVICE)
        return tw_device_copy(from, to, error);
    const size_t row_bytes = tw_shape_row_bytes(from->shape);
    for (int y = 0; y < tw_shape_rows(from->shape); y++)
        memcpy(tw_image_row(to, y), tw_image_row(from, y), row_bytes);
    return TW_OK;
}

tw_image tw_image_region(const tw_image *image, int x, int y, int width, int height) {
    tw_image region = *image;
    region.shape.width = x;
    region.data = (char *)tw_image_row(image, y) + tw_shape_row_bytes(region.shape);
    region.shape.width = width;
    region.shape.height = height;
    region.padded = false;
    return region;
}
