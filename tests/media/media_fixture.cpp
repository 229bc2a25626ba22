#include "media/media_fixture.h"

#include "media/pixels.h"

#include <QDir>

#include <cmath>
#include <random>

namespace twinframe {
namespace {

template <typename Visit>
void forEachSample(const tw_image &image, Visit visit) {
    withSampleType(image.shape.type, [&](auto zero) {
        for (int y = 0; y < tw_shape_rows(image.shape); ++y)
            for (size_t index = 0; index < tw_shape_row_bytes(image.shape) / sizeof zero; ++index)
                visit(rowOf<decltype(zero)>(image, y)[index]);
    });
}

} // namespace

Samples samplesOf(const tw_image &image) {
    Samples samples;
    forEachSample(image, [&](auto sample) { samples.push_back(sample); });
    return samples;
}

double largestDifference(const Samples &a, const Samples &b) {
    double largest = a.size() == b.size() ? 0 : INFINITY;
    for (size_t index = 0; index < std::min(a.size(), b.size()); ++index)
        largest = std::max(largest, std::abs(a[index] - b[index]));
    return largest;
}

QString describeShape(tw_shape shape) {
    return QString("%1x%2 %3 %4")
        .arg(shape.width)
        .arg(shape.height)
        .arg(tw_type_name(shape.type), tw_channels_name(shape.channels));
}

QString mediaFailure(const std::function<void()> &action) {
    try {
        action();
    } catch (const MediaError &error) {
        return error.message();
    }
    return {};
}

QByteArray contentsOf(const QString &path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QStringList MediaFixture::filesInFolder() const {
    return QDir(folder_.path()).entryList(QDir::Files | QDir::Hidden);
}

QString MediaFixture::save(const QString &name, const QByteArray &bytes) const {
    QFile file(path(name));
    file.open(QIODevice::WriteOnly);
    file.write(bytes);
    return file.fileName();
}

Frame MediaFixture::frameOf(tw_shape shape, const Samples &samples) const {
    Frame frame = Frame::acquire(context_.get(), shape, "test");
    size_t index = 0;
    forEachSample(frame.image(), [&](auto &sample) {
        sample = static_cast<std::remove_reference_t<decltype(sample)>>(samples[index++ % samples.size()]);
    });
    return frame;
}

Frame MediaFixture::noiseFrame(tw_shape shape) const {
    std::mt19937 random(7);
    Samples samples(10007);
    for (double &sample : samples)
        sample = static_cast<double>(random() % 65536) / 65535 * tw_type_full_scale(shape.type);
    return frameOf(shape, samples);
}

Frame MediaFixture::read(const QString &name, qint64 number) const {
    const auto source = open(name);
    source->seek(number);
    return source->next().value().frame;
}

QString MediaFixture::write(const QString &name, const Frame &frame) const {
    const auto sink = Sink::open(path(name), Overwrite::Allow);
    sink->write(frame.image(), 0);
    sink->finish();
    return path(name);
}

QString MediaFixture::readFailure(const QString &name) const {
    return mediaFailure([&] {
        for (const auto source = open(name); source->next();) {
        }
    });
}

} // namespace twinframe
