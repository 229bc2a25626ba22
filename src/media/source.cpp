#include "media/source.h"

#include "media/ffmpeg/video_source.h"
#include "media/folders.h"
#include "media/pictures/pictures.h"
#include "media/scene/scene_source.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace twinframe {
namespace {

class StillSource : public Source {
public:
    StillSource(const QString &name, Frame frame) : frame_(std::move(frame)) {
        info_ = {name, frame_.shape(), false, 0, 1, nullptr};
    }

    std::optional<SourceFrame> next() override {
        if (std::exchange(given_, true))
            return std::nullopt;
        return SourceFrame{frame_, 0, 0};
    }

    void seek(qint64 number) override {
        if (number != 0)
            refuseFrame(number, 1);
        given_ = false;
    }

private:
    Frame frame_;
    bool given_ = false;
};

} // namespace

std::unique_ptr<Source> Source::openFile(tw_context *context, const QString &path, const Admission &admit) {
    InputFile file(path, admit);
    const QByteArray start = file.peek(12);
    // Only its name tells a bare Motion JPEG stream from a photograph with more pictures appended.
    const bool isMotionJpeg =
        path.endsWith(".mjpeg", Qt::CaseInsensitive) || path.endsWith(".mjpg", Qt::CaseInsensitive);
    if (start.startsWith("\xFF\xD8\xFF") && !isMotionJpeg)
        return std::make_unique<StillSource>(path, readJpeg(context, file));
    if (start.startsWith("\x89PNG") && !isAnimatedPng(file))
        return std::make_unique<StillSource>(path, readPng(context, file));
    if (isTiff(start))
        return openTiff(context, path, admit);
    // FFmpeg would pass over their tiles, rotation and alpha.
    if (QByteArrayList{"ftypheic", "ftypheix", "ftypmif1", "ftypavif"}.contains(start.mid(4)))
        file.fail("HEIF and AVIF pictures are not supported; save it as JPEG, PNG or TIFF");
    // Some versions of FFmpeg read it upside down.
    if (start.startsWith("PF\n") || start.startsWith("Pf\n"))
        file.fail("PFM pictures are not supported; save it as TIFF or EXR");
    if (start.startsWith("#?RADIANCE") || start.startsWith("#?RGBE"))
        file.fail("Radiance pictures are not supported; save it as TIFF or EXR");
    if (start.startsWith("\x93NUMPY"))
        file.fail("NumPy arrays are written, but not read; save it as TIFF");
    std::unique_ptr<Source> source = openWithFfmpeg(context, {path});
    file.admit(source->info().shape);
    return source;
}

std::unique_ptr<Source> Source::open(tw_context *context, const QString &name) {
    if (isScene(name))
        return openScene(context, name);
    if (isCamera(name) || isStream(name))
        throw MediaError(shownName(name), "a camera or a stream is opened only when you type or choose it");
    if (QFileInfo(name).isDir() || isSequence(name))
        return openPictures(context, name);
    return openFile(context, name);
}

std::unique_ptr<Source> Source::openTyped(tw_context *context, const QString &name,
                                          const std::function<bool()> &cancelled) {
    if (!isCamera(name) && !isStream(name))
        return open(context, name);
    return openWithFfmpeg(context, {name, isCamera(name) ? Address::Camera : Address::Stream, cancelled});
}

bool Source::isStack(const QString &path) {
    QFile file(path);
    return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) &&
           (isAnimatedPng(file) || (isTiff(file.peek(4)) && hasSeveralTiffPages(file)));
}

bool Source::isCamera(const QString &name) {
    return name.startsWith("camera:", Qt::CaseInsensitive) && !QFileInfo::exists(name);
}

bool Source::isStream(const QString &name) {
    static const QRegularExpression form(R"(\A[A-Za-z]{2,}://)");
    return name.contains(form);
}

QString Source::shownName(const QString &name) {
    // Not QUrl, which gives nothing for the unescaped passwords that people paste.
    static const QRegularExpression secrets(R"((?<=://).*@|\?.*)");
    return isStream(name) ? QString(name).remove(secrets) : name;
}

bool Source::isScene(const QString &name) {
    return name.startsWith("scene:", Qt::CaseInsensitive) && !QFileInfo::exists(name);
}

QStringList Source::imageExtensions() {
    return {"png", "jpg", "jpeg", "tif", "tiff", "bmp", "webp",
            "exr", "pbm", "pgm",  "ppm", "pnm",  "pam", "jp2"};
}

QStringList Source::videoExtensions() {
    return {"mp4", "m4v",  "mov", "mkv", "webm", "avi", "mpg",   "mpeg", "ts",
            "mts", "m2ts", "wmv", "flv", "ogv",  "y4m", "mjpeg", "gif"};
}

void Source::refuseFrame(qint64 number, qint64 frameCount) const {
    const QString last = frameCount > 0 ? QString("; the last is frame %1").arg(frameCount - 1) : QString();
    throw MediaError(shownName(info_.name), QString("there is no frame %1").arg(number) + last);
}

} // namespace twinframe
