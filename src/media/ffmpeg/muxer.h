#pragma once

#include "media/ffmpeg/av.h"

namespace twinframe {

// Writes streams of packets into one container.
class Muxer {
public:
    Muxer(OutputFile &file, const char *formatName);

    const OutputFile &file() const { return file_; }
    int check(int result) const { return checkAv(result, file_, "cannot be written"); }

    AVStream &addCopiedStream(const AVStream &original);
    // Opens the encoder.
    AVStream &addEncodedStream(AVCodecContext &encoder);
    // After the last stream is added.
    void start();
    void write(AVPacket &packet, AVRational timeBase, const AVStream &stream);
    // A null frame drains the encoder.
    void encode(AVCodecContext &encoder, const AVFrame *frame, const AVStream &stream);
    void finish();

private:
    AVStream &addStream(AVRational timeBase);

    OutputFile &file_;
    AvPointer<AVIOContext> io_;
    AvPointer<AVFormatContext> format_;
    AvPointer<AVPacket> packet_;
};

} // namespace twinframe
