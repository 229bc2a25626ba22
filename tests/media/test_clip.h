#pragma once

#include "media/ffmpeg/av.h"

#include <array>

namespace twinframe {

// A video whose YUV samples are set directly, so that what it should show is known.
struct TestClip {
    const char *muxer = "mp4", *encoder = "libx264";
    int frames = 3, width = 64, height = 48;
    AVPixelFormat format = AV_PIX_FMT_YUV420P;
    ColorTags color;
    // One colour, in 8-bit levels. Without it a ramp moves across the frames.
    std::optional<std::array<int, 3>> yuv;
    bool variableRate = false;
    // A second of a tone, in this encoder's format.
    const char *soundEncoder = nullptr;

    // In 25ths of a second.
    int tickOf(int frame) const { return variableRate ? frame + frame / 3 * 2 : frame; }
    QString save(const QString &path) const;
};

} // namespace twinframe
