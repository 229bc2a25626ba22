// Views between tw_image and cv::Mat. Nothing is copied or reordered, and nothing is kept alive.
#pragma once

#include <twinframe/image.h>

#include <opencv2/core/mat.hpp>

namespace twinframe {

inline int matDepth(tw_type type) {
    return type == TW_U8 ? CV_8U : type == TW_U16 ? CV_16U : CV_32F;
}

// A planar image is one channel, with its planes one below another.
inline int matType(tw_shape shape) {
    return CV_MAKETYPE(matDepth(shape.type), shape.planar ? 1 : tw_channel_count(shape.channels));
}

inline cv::Mat matView(const tw_image &image) {
    return {tw_shape_rows(image.shape), image.shape.width, matType(image.shape), image.data, image.stride};
}

// `mat` is CV_8U, CV_16U or CV_32F, and `channels` says what its channels hold.
inline tw_image imageView(const cv::Mat &mat, tw_channels channels) {
    const tw_type type = mat.depth() == CV_8U ? TW_U8 : mat.depth() == CV_16U ? TW_U16 : TW_F32;
    return {mat.data, mat.step[0], {mat.cols, mat.rows, type, channels, false}, TW_HOST};
}

} // namespace twinframe
