/* How the core lays out the images that it allocates. */
#ifndef TWINFRAME_LAYOUT_H
#define TWINFRAME_LAYOUT_H

#include "platform.h"

#include <twinframe/image.h>

/* The same on host and device, so that a frame crosses the bus as one block. */
static inline size_t tw_shape_stride(tw_shape shape) {
    return tw_align(tw_shape_row_bytes(shape), 64);
}

static inline size_t tw_shape_bytes(tw_shape shape) {
    return tw_shape_stride(shape) * (size_t)tw_shape_rows(shape);
}

#endif
