/* 8-bit gray or RGB to planar YUV. swscale does this through its general scaler, which costs half as much as
 * encoding the frame does. */
#ifndef TWINFRAME_YUV_H
#define TWINFRAME_YUV_H

#include <twinframe/image.h>

#include <stdint.h>

TW_BEGIN_DECLARATIONS

typedef struct yuv_frame {
    uint8_t *const *planes;
    const int *strides;
    bool is_halved; /* 4:2:0, of even sides; otherwise 4:4:4 */
    bool is_full_range;
    double red_weight, blue_weight; /* in luma */
} yuv_frame;

/* Rounds to the nearest level. Halved colour is the mean of its four pixels. */
void yuv_from_image(const tw_image *image, const yuv_frame *frame);

TW_END_DECLARATIONS
#endif
