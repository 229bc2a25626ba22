/* A buffer as a kernel sees it, on either side of the bus. */
#ifndef TWINFRAME_PLANE_H
#define TWINFRAME_PLANE_H

#include <twinframe/image.h>

typedef struct tw_plane {
    char *data;
    size_t stride;
    int width, height, channels; /* a tensor is one tall gray image */
    tw_type type;
    int row_mask; /* row y lies at y & row_mask: the CPU keeps only a ring of a band's rows */
} tw_plane;

static inline tw_plane tw_plane_of(void *data, size_t stride, tw_shape shape) {
    const int channels = shape.planar ? 1 : tw_channel_count(shape.channels);
    const tw_plane plane = {(char *)data, stride,     shape.width, tw_shape_rows(shape),
                            channels,     shape.type, -1};
    return plane;
}

#endif
