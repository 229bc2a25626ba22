#pragma once

#include "media/ffmpeg/demuxer.h"
#include "media/ffmpeg/muxer.h"

#include <vector>

namespace twinframe {

class SoundTrack;

struct SoundFormats {
    const char *copied;  // names of codecs, with spaces between them
    const char *encoder; // for any other
};

// Carries a video's sound into another.
class Sound {
public:
    // `startSeconds` is the time in the original that becomes 0. Adds streams to `muxer`.
    Sound(const Address &original, double startSeconds, Muxer &muxer, SoundFormats formats);
    ~Sound();

    void writeUntil(double seconds);
    void finish();

private:
    Demuxer demuxer_;
    double startSeconds_;
    std::vector<std::unique_ptr<SoundTrack>> tracks_; // by the original's stream index
    AvPointer<AVPacket> packet_;
    bool hasPacket_ = false;
};

} // namespace twinframe
