/* The lists from which the context and both engines build their tables. */
#ifndef TWINFRAME_REGISTRY_H
#define TWINFRAME_REGISTRY_H

/* clang-format off */
/* Each is described by tw_NAME_operator. */
#define TW_OPERATORS(X) \
    X(gray) X(channel) X(color) X(convert) X(levels) X(invert) X(color_matrix) X(threshold) X(in_range) \
    X(add) X(subtract) X(absdiff) X(mask) X(blend) X(flat_field) X(overlay) \
    X(gaussian) X(box) X(median) X(bilateral) X(nlmeans) X(unsharp) X(convolve) \
    X(sobel) X(laplacian) X(canny) X(erode) X(dilate) X(open) X(close) X(tophat) X(blackhat) \
    X(adaptive_threshold) X(equalize) X(clahe) \
    X(resize) X(letterbox) X(crop) X(flip) X(rotate) X(warp) X(undistort) X(demosaic) \
    X(blobs) X(match) X(tensor) X(infer) X(classify) X(detect) X(segment) X(to_frame)

/* Point kernels need only their arithmetic, in a header that point.h includes: the engines own the loops.
 * X(name, images read): tw_NAME_sample treats every channel alike. */
#define TW_SAMPLE_KERNELS(X) \
    X(copy, 1) X(levels, 1) X(invert, 1) X(threshold, 1) \
    X(add, 2) X(subtract, 2) X(absdiff, 2) X(blend, 2) X(exceeds, 2)

/* X(name, output type, output channels or 0 for the input's, reads a u8 mask): tw_NAME_pixel. */
#define TW_PIXEL_KERNELS(X) \
    X(gray, sample, 1, false) X(channel, sample, 1, false) X(to_rgb, sample, 3, false) \
    X(swap_red_blue, sample, 0, false) X(to_hsv, sample, 3, false) X(from_hsv, sample, 3, false) \
    X(color_matrix, sample, 0, false) X(in_range, uint8_t, 1, false) X(paint, sample, 0, true)

/* These make any range of output rows: NAME_rows on the CPU, tw_cuda_NAME on the GPU. */
#define TW_ROW_KERNELS(X) \
    X(lookup) X(convert) X(flat_field) X(tensor) X(gaussian) X(box) X(rectangle) X(shape) X(median) \
    X(bilateral) X(nlmeans) X(convolve) X(gradient) X(ridges) X(clahe) X(resize) X(gather) X(warp) X(demosaic) \
    X(plugin)

/* These are barriers, which take the whole frame at once: NAME_frame, tw_cuda_NAME. */
#define TW_FRAME_KERNELS(X) \
    X(hysteresis) X(tone_table) X(mean_span) X(blobs) X(match) X(peaks) X(infer) X(classify) X(detect) X(segment)

#define TW_POINT_ENUMERATOR(name, ...) TW_KERNEL_##name,
#define TW_ENUMERATOR(name) TW_KERNEL_##name,
typedef enum tw_kernel {
    TW_SAMPLE_KERNELS(TW_POINT_ENUMERATOR)
    TW_ROW_KERNELS(TW_ENUMERATOR)
    TW_PIXEL_KERNELS(TW_POINT_ENUMERATOR)
    TW_FRAME_KERNELS(TW_ENUMERATOR)
    TW_KERNEL_COUNT,
    TW_FIRST_FRAME_KERNEL = TW_KERNEL_hysteresis
} tw_kernel;
/* clang-format on */

#endif
