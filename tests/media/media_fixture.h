#pragma once

#include "media/sink.h"

#include <QObject>
#include <QTemporaryDir>

#include <functional>
#include <vector>

namespace twinframe {

// Every sample of an image, row by row.
using Samples = std::vector<double>;

Samples samplesOf(const tw_image &image);
// Infinite where the lengths differ.
double largestDifference(const Samples &a, const Samples &b);
// Such as "3x2 u8 RGB".
QString describeShape(tw_shape shape);
// The message of the MediaError that `action` throws, or nothing.
QString mediaFailure(const std::function<void()> &action);
QByteArray contentsOf(const QString &path);

// A context and a folder for the files that a test makes.
class MediaFixture : public QObject {
protected:
    QString path(const QString &name) const { return folder_.filePath(name); }
    QStringList filesInFolder() const;
    QString save(const QString &name, const QByteArray &bytes) const;

    // Repeats `samples` until the frame is full.
    Frame frameOf(tw_shape shape, const Samples &samples) const;
    // Seeded noise over the type's full range.
    Frame noiseFrame(tw_shape shape) const;
    std::unique_ptr<Source> open(const QString &name) const { return Source::open(context_.get(), name); }
    std::unique_ptr<Source> openTyped(const QString &name,
                                      const std::function<bool()> &cancelled = {}) const {
        return Source::openTyped(context_.get(), name, cancelled);
    }
    Frame read(const QString &name, qint64 number = 0) const;
    QString write(const QString &name, const Frame &frame) const;
    // The message with which reading all of the file fails.
    QString readFailure(const QString &name) const;

private:
    QTemporaryDir folder_;
    std::unique_ptr<tw_context, decltype(&tw_context_destroy)> context_{tw_context_create(),
                                                                        tw_context_destroy};
};

} // namespace twinframe

#define VERIFY_MENTIONS(text, part)                                                                          \
    do {                                                                                                     \
        const QString &mentioning = (text);                                                                  \
        QVERIFY2(mentioning.contains(part), qPrintable("got: " + mentioning));                               \
    } while (false)
