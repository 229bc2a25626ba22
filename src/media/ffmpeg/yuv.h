/* The conversions of planar YUV that swscale takes through its general scaler, where each costs about as much
 * as encoding the frame does. */
#ifndef TWINFRAME_YUV_H
#define TWINFRAME_YUV_H

#include <twinframe/image.h>

#include <stdint.h>

TW_BEGIN_DECLARATIONS

typedef struct yuv_frame {
    uint8_t *const *planes;
    const int *strides;
    bool is_halved; /* 4:2:0; otherwise 4:4:4 */
    bool is_full_range;
    double red_weight, blue_weight; /* in luma */
} yuv_frame;

/* Gray or RGB: u8 to 8 bits, and u16 to 10. Halved colour needs even sides, and is the mean of four pixels.
 * It makes the rows from `top`, which is even, up to `bottom`. */
void yuv_from_image(const tw_image *image, const yuv_frame *frame, int top, int bottom);
/* 10 bits to u16 RGB. */
void yuv_to_deep_image(const yuv_frame *frame, const tw_image *image);

TW_END_DECLARATIONS
#endif
