#pragma once

#include <twinframe/image.h>

#include <QImage>

#include <optional>

namespace twinframe {

struct DisplayRange {
    double black, white;
};

struct Preview {
    QImage picture;
    std::optional<DisplayRange> range; // for u16 and f32: the smallest and largest finite colour sample
};

// Fits an image of any type into `room`, in a format that paints without conversion. Too slow for the GUI
// thread.
Preview makePreview(const tw_image &image, QSize room);

} // namespace twinframe
