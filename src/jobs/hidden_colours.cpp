#include "jobs/hidden_colours.h"

#include "media/mat_view.h"

#include <opencv2/core.hpp>

namespace twinframe {
namespace {

constexpr int alphaChannel = 3;

bool hasAlpha(tw_shape shape) {
    return !shape.planar && tw_channel_count(shape.channels) > alphaChannel;
}

// Row by row, so that an ordinary picture is told by its first.
bool isAlphaEverywhere(const tw_image &image, double level) {
    const cv::Mat pixels = matView(image);
    cv::Mat alpha;
    for (int y = 0; y < pixels.rows; ++y) {
        cv::extractChannel(pixels.row(y), alpha, alphaChannel);
        if (cv::countNonZero(alpha != level) > 0)
            return false;
    }
    return true;
}

} // namespace

void revealHiddenColours(const tw_image &input, const tw_image &result) {
    if (!hasAlpha(input.shape) || !hasAlpha(result.shape) || !isAlphaEverywhere(result, 0) ||
        !isAlphaEverywhere(input, tw_type_full_scale(input.shape.type)))
        return;
    cv::Mat pixels = matView(result);
    // What an empty mask has cleared hides nothing, and stays clear.
    if (cv::countNonZero(pixels.reshape(1)) > 0)
        pixels += cv::Scalar(0, 0, 0, tw_type_full_scale(result.shape.type));
}

} // namespace twinframe
