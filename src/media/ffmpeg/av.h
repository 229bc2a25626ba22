// FFmpeg's objects as owning pointers, and its errors as exceptions.
#pragma once

#include "media/files.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

namespace twinframe {

struct AvDeleter {
    void operator()(AVFrame *frame) const { av_frame_free(&frame); }
    void operator()(AVPacket *packet) const { av_packet_free(&packet); }
    void operator()(AVCodecContext *codec) const { avcodec_free_context(&codec); }
    void operator()(AVFormatContext *format) const;
    void operator()(AVIOContext *io) const;
};

template <typename Object>
using AvPointer = std::unique_ptr<Object, AvDeleter>;

template <typename Object>
AvPointer<Object> own(Object *allocated) {
    if (!allocated)
        throw std::bad_alloc();
    return AvPointer<Object>(allocated);
}

struct ColorTags {
    AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
    AVColorRange range = AVCOL_RANGE_UNSPECIFIED;
    AVColorPrimaries primaries = AVCOL_PRI_UNSPECIFIED;
    AVColorTransferCharacteristic transfer = AVCOL_TRC_UNSPECIFIED;
};

// What a demuxer reads. The kind is never guessed from the name, so a path cannot turn into a URL.
struct Address {
    enum Kind { File, Stream, Camera };

    QString name;
    Kind kind = File;
    std::function<bool()> cancelled{};
};

struct VideoOrigin {
    AVRational timeBase, frameRate, pixelAspect;
    int64_t firstTimestamp; // of frame 0, in timeBase
    ColorTags color;
    bool isYuv;
    std::optional<Address> sound{}; // where it can be read a second time
};

// Passes on a result that is not an error. Otherwise throws "FILE: FAILURE: FFmpeg's text".
int checkAv(int result, const QFileDevice &file, const char *failure);
int checkAv(int result, const QString &name, const char *failure);

// FFmpeg's own messages would go to standard error, without a file's name.
void silenceAv();

// FFmpeg is given open files and never names, in which it would see patterns and addresses.
AvPointer<AVIOContext> ioFor(QIODevice &device);

// These give unopened codecs.
AvPointer<AVCodecContext> newDecoder(const AVStream &stream, const QString &name);
AvPointer<AVCodecContext> newEncoder(const char *name, const QFileDevice &file);

} // namespace twinframe
