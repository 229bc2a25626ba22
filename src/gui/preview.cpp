#include "gui/preview.h"

#include "media/mat_view.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace twinframe {
namespace {

constexpr int colourChannels = 3;

// One matrix, or one for each plane of a tensor.
std::vector<cv::Mat> wrapPlanes(const tw_image &image) {
    const cv::Mat all = matView(image);
    std::vector<cv::Mat> planes;
    for (int row = 0; row < all.rows; row += image.shape.height)
        planes.push_back(all.rowRange(row, row + image.shape.height));
    return planes;
}

template <typename Sample>
DisplayRange finiteRange(const tw_image &image) {
    const tw_shape shape = image.shape;
    const int channels = tw_channel_count(shape.channels);
    const int colours = std::min(channels, colourChannels);
    const int rows = shape.planar ? colours * shape.height : shape.height;
    const size_t samples = size_t(shape.width) * (shape.planar ? 1 : channels);
    const bool skipsAlpha = !shape.planar && channels > colours;
    Sample low = std::numeric_limits<Sample>::max();
    Sample high = std::numeric_limits<Sample>::lowest();
    for (int y = 0; y < rows; ++y) {
        const auto *row = static_cast<const Sample *>(tw_image_row(&image, y));
        for (size_t x = 0; x < samples; ++x) {
            if (std::isfinite(row[x]) && !(skipsAlpha && x % 4 == colourChannels)) {
                low = std::min(low, row[x]);
                high = std::max(high, row[x]);
            }
        }
    }
    if (low < high)
        return {double(low), double(high)};
    // A flat image keeps its usual brightness.
    const double level = low == high ? low : 0;
    return {std::min(level, 0.0), std::max(level, tw_type_full_scale(shape.type))};
}

cv::Mat stretchToBytes(const cv::Mat &image, DisplayRange range, tw_type type) {
    const double gain = 255 / (range.white - range.black);
    cv::Mat bytes;
    image.convertTo(bytes, CV_8U, gain, -range.black * gain);
    if (image.channels() > colourChannels) {
        cv::Mat alpha;
        cv::extractChannel(image, alpha, colourChannels);
        alpha.convertTo(alpha, CV_8U, 255 / tw_type_full_scale(type));
        cv::insertChannel(alpha, bytes, colourChannels);
    }
    return bytes;
}

QImage toPaintable(const cv::Mat &bytes, tw_channels channels) {
    const auto wrap = [&](QImage::Format format) {
        return QImage(bytes.data, bytes.cols, bytes.rows, int(bytes.step), format);
    };
    switch (channels) {
    case TW_GRAY:
        return wrap(QImage::Format_Grayscale8).convertToFormat(QImage::Format_RGB32);
    case TW_BGR:
        return wrap(QImage::Format_BGR888).convertToFormat(QImage::Format_RGB32);
    case TW_RGBA:
        return wrap(QImage::Format_RGBA8888).convertToFormat(QImage::Format_ARGB32_Premultiplied);
    case TW_BGRA:
        return wrap(QImage::Format_RGBA8888)
            .rgbSwapped()
            .convertToFormat(QImage::Format_ARGB32_Premultiplied);
    default: // HSV and YCrCb show their channels as red, green and blue
        return wrap(QImage::Format_RGB888).convertToFormat(QImage::Format_RGB32);
    }
}

} // namespace

Preview makePreview(const tw_image &image, QSize room) {
    const tw_shape shape = image.shape;
    const QSize size = QSize(shape.width, shape.height).scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1});
    // Averaging keeps thin edges visible when shrinking; enlarging shows the true pixels.
    const bool shrinks = size.width() < shape.width || size.height() < shape.height;
    std::vector<cv::Mat> planes;
    for (const cv::Mat &plane : wrapPlanes(image))
        cv::resize(plane, planes.emplace_back(), {size.width(), size.height()}, 0, 0,
                   shrinks ? cv::INTER_AREA : cv::INTER_NEAREST);
    cv::Mat small;
    cv::merge(planes, small);

    if (shape.type == TW_U8)
        return {toPaintable(small, shape.channels), std::nullopt};
    const DisplayRange range =
        shape.type == TW_U16 ? finiteRange<uint16_t>(image) : finiteRange<float>(image);
    return {toPaintable(stretchToBytes(small, range, shape.type), shape.channels), range};
}

} // namespace twinframe
