#pragma once

#include "media/ffmpeg/demuxer.h"

namespace twinframe {

// Decodes the main video stream on all cores.
class VideoDecoder {
public:
    explicit VideoDecoder(const Address &address);

    AVFormatContext &format() const { return demuxer_.format(); }
    AVStream &stream() const { return stream_; }
    bool isStill() const;
    bool isLive() const { return demuxer_.isLive(); }
    // Null at the end. Throws for a frame that is damaged, and at the end of a file that is cut off.
    // A live source, which cannot be read again, passes over damaged frames.
    AvPointer<AVFrame> decode();
    // Goes on from a key frame near `timestamp`. False unless that is shown no later than `limit`.
    bool jump(int64_t timestamp, int64_t limit);

private:
    bool readKeyPacket();
    void feed();
    [[noreturn]] void failDamaged() const;

    Demuxer demuxer_;
    AVStream &stream_;
    AvPointer<AVCodecContext> codec_;
    AvPointer<AVPacket> packet_; // empty at the end
    bool hasPacket_ = false;     // it is read, and is the next one to decode
    bool lostData_ = false;
};

} // namespace twinframe
