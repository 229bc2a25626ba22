#include "gui/viewer/preview.h"

#include <twinframe/measure.h>

#include <QStringList>

#include <algorithm>
#include <array>
#include <cmath>

namespace twinframe {
namespace {

// The image itself, or each plane of a tensor.
std::vector<tw_image> planesOf(const tw_image &image) {
    if (!image.shape.planar)
        return {image};
    std::vector<tw_image> planes(size_t(tw_channel_count(image.shape.channels)), image);
    for (size_t index = 0; index < planes.size(); ++index) {
        planes[index].data = tw_image_row(&image, int(index) * image.shape.height);
        planes[index].shape.channels = TW_GRAY;
        planes[index].shape.planar = false;
    }
    return planes;
}

double largestIn(const std::vector<tw_image> &first, const std::vector<tw_image> &second, QRect cell) {
    double largest = 0;
    for (size_t plane = 0; plane < first.size(); ++plane) {
        const tw_image a = tw_image_region(&first[plane], cell.x(), cell.y(), cell.width(), cell.height());
        const tw_image b = tw_image_region(&second[plane], cell.x(), cell.y(), cell.width(), cell.height());
        largest = std::max(largest, tw_image_difference(&a, &b, 0).largest);
    }
    return largest;
}

// As many digits as tell this float from its neighbours, and no more.
QString floatText(float value) {
    constexpr int enoughDigits = 9;
    int digits = 6;
    while (digits < enoughDigits && QString::number(value, 'g', digits).toFloat() != value)
        ++digits;
    return QString::number(value, 'g', digits);
}

} // namespace

display_range rangeFor(const tw_image &image, bool automatic) {
    return automatic && image.shape.type != TW_U8 ? display_finite_range(&image)
                                                  : display_range{0, tw_type_full_scale(image.shape.type)};
}

QImage makePreview(const tw_image &image, QRect region, QSize size, display_range range) {
    const bool hasAlpha = tw_channel_count(image.shape.channels) > DISPLAY_COLOURS;
    QImage preview(size, hasAlpha ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    const display_picture picture{reinterpret_cast<uint32_t *>(preview.bits()), size.width(), size.height()};
    if (preview.isNull() ||
        !display_render(&image, {region.x(), region.y(), region.width(), region.height()}, range, &picture))
        throw std::bad_alloc();
    if (hasAlpha)
        preview.convertTo(QImage::Format_ARGB32_Premultiplied);
    return preview;
}

void markDifferences(QImage &preview, const tw_image &first, const tw_image &second, QRect region,
                     double largest) {
    const std::vector<tw_image> firstPlanes = planesOf(first), secondPlanes = planesOf(second);
    const auto corner = [&](qint64 x, qint64 y) {
        return region.topLeft() +
               QPoint(int(x * region.width() / preview.width()), int(y * region.height() / preview.height()));
    };
    for (int y = 0; y < preview.height(); ++y) {
        auto *row = reinterpret_cast<QRgb *>(preview.scanLine(y));
        for (int x = 0; x < preview.width(); ++x) {
            const double gap = largest > 0 ? largestIn(firstPlanes, secondPlanes,
                                                       {corner(x, y), corner(x + 1, y + 1) - QPoint(1, 1)})
                                           : 0;
            const int dimmed = qGray(row[x]) / 4;
            row[x] = gap > 0 ? heatColour(std::isinf(gap) ? 1 : gap / largest) : qRgb(dimmed, dimmed, dimmed);
        }
    }
}

QRgb heatColour(double share) {
    // Brighter all the way, so that it reads without colour vision too.
    static constexpr std::array<QRgb, 4> stops{0x5a3ce6, 0xdc3c78, 0xff962d, 0xfffaaa};
    const double position = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const size_t below = std::min(size_t(position), stops.size() - 2);
    const auto mix = [&](int (*channel)(QRgb)) {
        return channel(stops[below]) +
               int((channel(stops[below + 1]) - channel(stops[below])) * (position - double(below)));
    };
    return qRgb(mix(qRed), mix(qGreen), mix(qBlue));
}

QString describePixel(const tw_image &image, QPoint pixel) {
    const tw_channels channels = image.shape.channels;
    const QStringList names = QString(channels == TW_GRAY    ? ""
                                      : channels == TW_HSV   ? "H ,S ,V "
                                      : channels == TW_YCRCB ? "Y ,Cr ,Cb "
                                                             : "R ,G ,B ,A ")
                                  .split(',');
    QStringList values;
    for (int channel = 0; channel < tw_channel_count(channels); ++channel)
        values << names[channel] + floatText(float(display_sample(&image, pixel.x(), pixel.y(), channel)));
    return values.join("  ");
}

} // namespace twinframe
