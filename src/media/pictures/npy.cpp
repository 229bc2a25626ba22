#include "media/mat_view.h"
#include "media/pictures/pictures.h"
#include "media/pixels.h"

#include <QtEndian>

#include <opencv2/core.hpp>

namespace twinframe {
namespace {

QString dimensions(tw_shape shape) {
    if (shape.axes.count > 0)
        return QString(tw_format_axes(shape.axes).text).replace('x', ", ") +
               (shape.axes.count == 1 ? "," : "");
    const QString plane = QString("%1, %2").arg(shape.height).arg(shape.width);
    const QString channels = QString::number(tw_channel_count(shape.channels));
    if (shape.planar)
        return "1, " + channels + ", " + plane;
    return shape.channels == TW_GRAY ? plane : plane + ", " + channels;
}

// Version 1.0 of the format: a signature, a length, and a Python dictionary that is padded to 64 bytes.
QByteArray header(tw_shape shape) {
    constexpr const char *types[TW_TYPE_COUNT] = {"|u1", "<u2", "<f4"};
    static_assert(Q_BYTE_ORDER == Q_LITTLE_ENDIAN);
    QByteArray text = QString("{'descr': '%1', 'fortran_order': False, 'shape': (%2), }")
                          .arg(types[shape.type], dimensions(shape))
                          .toLatin1();
    QByteArray start("\x93NUMPY\x01\x00\x00\x00", 10);
    text += QByteArray(63 - (start.size() + text.size()) % 64, ' ') + '\n';
    qToLittleEndian(static_cast<quint16>(text.size()), start.data() + 8);
    return start + text;
}

void writePlanes(const tw_image &image, OutputFile &file) {
    cv::Mat plane;
    for (int channel = 0; channel < tw_channel_count(image.shape.channels); ++channel) {
        cv::extractChannel(matView(image), plane, channel);
        file.put(plane.data, plane.dataend - plane.data);
    }
}

} // namespace

void writeNpy(const tw_image &image, OutputFile &file) {
    // A tensor keeps the order that its stage was asked for, and a network's picture the network's.
    PixelConverter converter;
    const tw_image pixels =
        image.shape.planar || image.shape.axes.count > 0
            ? image
            : converter.converted(image, image.shape.type, fileChannels(image.shape, true));
    const QByteArray start = header(pixels.shape);
    file.put(start.data(), start.size());
    if (pixels.shape.axes.count > 0 && pixels.shape.channels != TW_GRAY && pixels.shape.axes.sizes[1] == 3) {
        writePlanes(pixels, file);
        return;
    }
    for (int y = 0; y < tw_shape_rows(pixels.shape); ++y)
        file.put(tw_image_row(&pixels, y), static_cast<qint64>(tw_shape_row_bytes(pixels.shape)));
}

} // namespace twinframe
