// Rearranging pixels on their way from or to a file.
#pragma once

#include "media/frame.h"

#include <vector>

namespace twinframe {

// Calls `action` with a zero of the type that holds one sample.
template <typename Action>
void withSampleType(tw_type type, Action &&action) {
    if (type == TW_U8)
        action(quint8{});
    else if (type == TW_U16)
        action(quint16{});
    else
        action(float{});
}

template <typename Sample>
Sample *rowOf(const tw_image &image, int y) {
    return static_cast<Sample *>(tw_image_row(&image, y));
}

inline bool hasAlpha(tw_shape shape) {
    return tw_channel_count(shape.channels) == 4;
}

// Gray, RGB or RGBA: the nearest of them to what the image has.
tw_channels fileChannels(tw_shape shape, bool keepAlpha);

// Orientations are numbered as in EXIF: 1 is upright, and 6 needs a quarter turn clockwise.
tw_shape uprightShape(tw_shape stored, int orientation);
void copyUpright(const tw_image &stored, int orientation, const tw_image &upright);
Frame uprightFrame(tw_context *context, Frame stored, int orientation, const QString &file);

// Changes type and channels, and scales white to white. Floats outside 0 to 1 are scaled to fit an integer
// type, never clipped. Their range only widens from one call to the next, so that a video does not flicker.
class PixelConverter {
public:
    // `to` has the size of `from`, and is gray only if `from` is. HSV and YCrCb pass as three plain channels.
    void convert(const tw_image &from, const tw_image &to);
    // `image` itself where it needs no change; otherwise a copy that lasts until the next call.
    tw_image converted(const tw_image &image, tw_type type, tw_channels channels);

private:
    struct Range {
        double low = 0, high = 1;
    };
    void widenRanges(const tw_image &image);

    Range color_, alpha_;
    std::vector<float> storage_;
};

} // namespace twinframe
