#pragma once

#include "media/ffmpeg/av.h"

namespace twinframe {

// Reads the packets of one file. It opens nothing that the file refers to.
class Demuxer {
public:
    explicit Demuxer(const QString &path);

    const InputFile &file() const { return file_; }
    AVFormatContext &format() const { return *format_; }
    // The main video stream; the others' packets are dropped from now on.
    AVStream &keepOnlyVideo();
    // False at the end.
    bool read(AVPacket &packet);
    // Whether the container declares more bytes than the file has.
    bool isCutOff() const;

private:
    InputFile file_;
    qint64 declaredLength_;
    AvPointer<AVIOContext> io_;
    AvPointer<AVFormatContext> format_;
};

} // namespace twinframe
