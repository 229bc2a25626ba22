// Generated images, and their comparison.
#pragma once

#include <twinframe/image.h>

#include <QString>

#include <opencv2/core.hpp>

#include <vector>

namespace twinframe::test {

/// An image that owns its pixels.
struct Picture {
    Picture() = default;
    explicit Picture(tw_shape of);
    Picture(cv::Mat pixels, tw_channels channels = TW_GRAY);

    tw_image view() const;

    tw_shape shape{};
    cv::Mat mat;
};

enum class Content {
    Noise,
    Smooth, ///< waves with rings, bars and specks on them
    Constant,
    Mixed ///< patches of the others, of black and of white
};

/// Floats are multiples of 2^-16 from 0 to 1, so that small sums of them are exact.
Picture makePicture(tw_shape shape, Content content, int seed = 1);

tw_shape shapeOf(cv::Size size, tw_type type = TW_U8, tw_channels channels = TW_GRAY);
std::vector<tw_type> allTypes();
std::vector<tw_channels> allChannels();
QString describe(tw_shape shape); ///< "640x480 u8 RGB"

struct Tolerance {
    double levels = 0;
    double outliers = 0; ///< the share of pixels that may differ by more
};

/// The largest finite magnitude, or full scale where that is more.
double rangeOf(const Picture &picture);

/// Throws a Failure that gives the first pixel past the tolerance. NaN equals NaN, and hue is a circle.
void expectSame(const Picture &actual, const Picture &expected, Tolerance tolerance, const QString &subject);

} // namespace twinframe::test
