#include "media/source.h"

#include "media/ffmpeg/video_source.h"
#include "media/pictures/pictures.h"
#include "media/scene/scene_source.h"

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

std::unique_ptr<Source> Source::open(tw_context *context, const QString &name) {
    if (isScene(name))
        return openScene(context, name);

    InputFile file(name);
    const QByteArray start = file.peek(12);
    // Only its name tells a bare Motion JPEG stream from a photograph with more pictures appended.
    const bool isMotionJpeg =
        name.endsWith(".mjpeg", Qt::CaseInsensitive) || name.endsWith(".mjpg", Qt::CaseInsensitive);
    if (start.startsWith("\xFF\xD8\xFF") && !isMotionJpeg)
        return std::make_unique<StillSource>(name, readJpeg(context, file));
    if (start.startsWith("\x89PNG"))
        return std::make_unique<StillSource>(name, readPng(context, file));
    if (isTiff(start))
        return openTiff(context, name);
    // FFmpeg would pass over their tiles, rotation and alpha.
    if (QByteArrayList{"ftypheic", "ftypheix", "ftypmif1", "ftypavif"}.contains(start.mid(4)))
        file.fail("HEIF and AVIF pictures are not supported; save it as JPEG, PNG or TIFF");
    // Some versions of FFmpeg read it upside down.
    if (start.startsWith("PF\n") || start.startsWith("Pf\n"))
        file.fail("PFM pictures are not supported; save it as TIFF or EXR");
    return openWithFfmpeg(context, name);
}

bool Source::isScene(const QString &name) {
    return name.startsWith("scene:", Qt::CaseInsensitive);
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
    throw MediaError(info_.name, QString("there is no frame %1").arg(number) + last);
}

} // namespace twinframe
