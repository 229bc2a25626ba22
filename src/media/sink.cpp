#include "media/sink.h"

#include "media/ffmpeg/picture_encoder.h"
#include "media/ffmpeg/video_sink.h"
#include "media/pictures/pictures.h"

#include <QFileInfo>

namespace twinframe {
namespace {

using Writer = void (*)(const tw_image &, OutputFile &);

struct StillFormat {
    const char *extension;
    SinkKind kind;
    Writer write; // null for TIFF, which takes pages and so has a sink of its own
};

constexpr StillFormat stillFormats[] = {
    {"png", SinkKind::Image, writePng},   {"jpg", SinkKind::Image, writeJpeg},
    {"jpeg", SinkKind::Image, writeJpeg}, {"tif", SinkKind::Image, nullptr},
    {"tiff", SinkKind::Image, nullptr},   {"bmp", SinkKind::Image, writeBmp},
    {"webp", SinkKind::Image, writeWebp}, {"exr", SinkKind::Image, writeExr},
    {"pgm", SinkKind::Image, writePgm},   {"ppm", SinkKind::Image, writePpm},
    {"npy", SinkKind::Array, writeNpy}};

QString extensionOf(const QString &path) {
    return QFileInfo(path).suffix().toLower();
}

const StillFormat *stillFormatOf(const QString &path) {
    const QString extension = extensionOf(path);
    for (const StillFormat &format : stillFormats)
        if (extension == format.extension)
            return &format;
    return nullptr;
}

class StillSink : public Sink {
public:
    StillSink(const StillFormat &format, std::unique_ptr<OutputFile> file)
        : format_(format), file_(std::move(file)) {}

    void write(const tw_image &image, double /*seconds*/) override {
        if (written_)
            file_->fail("this kind of file holds only one frame");
        if (format_.kind == SinkKind::Image)
            file_->refuseTensor(image.shape);
        format_.write(image, *file_);
        written_ = true;
    }

    void finish() override {
        if (!written_)
            file_->fail("there is no frame to write");
        file_->finish();
    }

private:
    StillFormat format_;
    std::unique_ptr<OutputFile> file_;
    bool written_ = false;
};

} // namespace

SinkKind Sink::kindOf(const QString &path) {
    if (const StillFormat *format = stillFormatOf(path))
        return format->kind;
    if (videoSinkExtensions().contains(extensionOf(path)))
        return SinkKind::Video;
    const QStringList known =
        extensions(SinkKind::Image) + extensions(SinkKind::Array) + extensions(SinkKind::Video);
    throw MediaError(path, "the name must end in one of ." + known.join(" ."));
}

bool Sink::takesPages(const QString &path) {
    const StillFormat *format = stillFormatOf(path);
    return format && !format->write;
}

QStringList Sink::extensions(SinkKind kind) {
    if (kind == SinkKind::Video)
        return videoSinkExtensions();
    QStringList found;
    for (const StillFormat &format : stillFormats)
        if (format.kind == kind)
            found << format.extension;
    return found;
}

std::unique_ptr<Sink> Sink::open(const QString &path, Overwrite overwrite, const SourceInfo &origin) {
    const SinkKind kind = kindOf(path);
    auto file = std::make_unique<OutputFile>(path, overwrite, origin.name);
    if (kind == SinkKind::Video)
        return openVideoSink(std::move(file), extensionOf(path), origin);
    if (takesPages(path))
        return openTiffSink(std::move(file), origin.frameCount.value_or(1));
    return std::make_unique<StillSink>(*stillFormatOf(path), std::move(file));
}

} // namespace twinframe
