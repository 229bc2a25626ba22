// Between QImage and any of libtwinframe's formats. Where the two agree, wrap the QImage in a tw_image
// instead.
#pragma once

#include <twinframe/image.h>

#include <QImage>

#include <cmath>

inline QImage::Format eightBitFormat(int channels) {
    return channels == 1   ? QImage::Format_Grayscale8
           : channels == 3 ? QImage::Format_RGB888
                           : QImage::Format_RGBA8888;
}

inline bool hasSixteenBits(const QImage &picture) {
    return picture.format() == QImage::Format_Grayscale16 || picture.depth() == 64;
}

// `to` has the picture's size, and is gray, RGB or RGBA. In u16 an 8-bit picture is multiplied by `widening`.
inline void copyPixels(const QImage &picture, const tw_image &to, int widening) {
    const int channels = tw_channel_count(to.shape.channels), step = channels == 1 ? 1 : 4;
    const bool isDeep = hasSixteenBits(picture);
    const QImage from = picture.convertToFormat(
        channels == 1 ? (isDeep ? QImage::Format_Grayscale16 : QImage::Format_Grayscale8)
                      : (isDeep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888));
    for (int y = 0; y < from.height(); ++y) {
        const uchar *in = from.constScanLine(y);
        void *out = tw_image_row(&to, y);
        for (int x = 0; x < from.width() * channels; ++x) {
            const int at = x / channels * step + x % channels;
            const int sample = isDeep ? reinterpret_cast<const quint16 *>(in)[at] : in[at];
            if (to.shape.type == TW_U8)
                static_cast<quint8 *>(out)[x] = quint8(isDeep ? sample >> 8 : sample);
            else if (to.shape.type == TW_U16)
                static_cast<quint16 *>(out)[x] = quint16(isDeep ? sample : sample * widening);
            else
                static_cast<float *>(out)[x] = float(sample) / (isDeep ? 65535 : 255);
        }
    }
}

// For display, in 8 bits. A tensor's planes come out gray, one below another.
inline QImage asPicture(const tw_image &image) {
    const tw_shape shape = image.shape;
    const int channels = shape.planar ? 1 : tw_channel_count(shape.channels);
    const double scale = 255 / tw_type_full_scale(shape.type);
    QImage picture(shape.width, tw_shape_rows(shape), eightBitFormat(channels));
    for (int y = 0; y < picture.height(); ++y) {
        const void *in = tw_image_row(&image, y);
        uchar *out = picture.scanLine(y);
        for (int x = 0; x < shape.width * channels; ++x) {
            const double sample = shape.type == TW_U8    ? static_cast<const quint8 *>(in)[x]
                                  : shape.type == TW_U16 ? static_cast<const quint16 *>(in)[x]
                                                         : static_cast<const float *>(in)[x];
            out[x] = uchar(std::fmin(std::fmax(sample * scale + 0.5, 0), 255));
        }
    }
    return channels > 1 && tw_is_blue_first(shape.channels) ? picture.rgbSwapped() : picture;
}
