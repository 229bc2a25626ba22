#pragma once

#include "media/ffmpeg/av.h"
#include "media/pixels.h"

#include <array>

struct SwsContext;

namespace twinframe {

bool isYuv(AVPixelFormat format);
// The gray, RGB or RGBA shape that holds all of a frame's depth.
tw_shape shapeOf(const AVFrame &frame);

// Converts between FFmpeg's frames and images, by the frames' own matrix and range.
class FrameConverter {
public:
    explicit FrameConverter(QString file) : file_(std::move(file)) {}

    // `image` has the upright form of shapeOf(frame).
    void toImage(const AVFrame &frame, int orientation, const tw_image &image);
    // Gives pixels in the encoder's format, with its colour tags.
    AvPointer<AVFrame> toFrame(const tw_image &image, const AVCodecContext &encoder);

private:
    tw_image stagingImage(tw_shape shape);
    void convert(const AVFrame &from, AVFrame &to);
    AvPointer<AVFrame> pooledFrame(tw_shape shape, AVPixelFormat format);
    void check(int result) const;

    QString file_;
    std::array<int, 8> settings_{}; // what scaler_ was made for
    std::shared_ptr<SwsContext> scaler_;
    std::vector<uint8_t> staging_;
    std::shared_ptr<AVBufferPool> buffers_;
    int bufferBytes_ = 0;
    PixelConverter pixels_;
};

} // namespace twinframe
