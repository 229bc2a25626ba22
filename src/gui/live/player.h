#pragma once

#include "gui/newest_only.h"
#include "media/source.h"

#include <atomic>

namespace twinframe {

struct Playback {
    SourceInfo source; // its name is empty until something is open
    SourceFrame current;
    qint64 frameCount = 0; // so far, where the source does not state it
    qint64 played = 0;     // frames that playing has delivered, so that a reader can count those it missed
    bool playing = false;
    int opening = 0; // the last open() that has been dealt with, well or not
};

struct SourceRequest {
    QString name;
    bool typed = false; // a camera or a stream, which the user has named just now
};

// Opens, decodes and paces a source on a thread of its own. No call but stop() waits for it.
class Player {
public:
    // Both are called on the player's thread.
    struct Listener {
        std::function<void(const Playback &)> changed;
        std::function<void(const QString &)> failed;
    };

    Player(tw_context *context, Listener listener);

    // If it cannot be opened, an earlier file carries on. `opening` comes back in Playback.
    void open(const SourceRequest &request, int opening);
    void togglePlaying();
    void seek(qint64 frame);
    // Pauses, and moves by so many frames.
    void step(int frames);
    void setLooping(bool looping) { looping_ = looping; }
    // While it is held nothing plays, and afterwards it goes on as before.
    void setHeld(bool held);
    // Once CUDA has started: moves a frame that stands still into pinned memory, where new ones are.
    void pinFrames();
    void stop();

private:
    struct Wishes {
        std::optional<SourceRequest> source;
        std::optional<qint64> frame;
        int steps = 0;
        bool toggle = false;
        bool pause = false;
    };

    void wish(const std::function<void()> &change);
    void serve();
    void openSource(const SourceRequest &request, int opening);
    SourceFrame firstReadable(Source &source) const;
    void move(const Wishes &wishes);
    void pinCurrent();
    void play();
    std::optional<SourceFrame> read();
    void show(SourceFrame frame);

    tw_context *context_;
    Listener listener_;
    std::atomic<bool> looping_ = true, held_ = false, pinned_ = false, stopping_ = false;
    std::atomic<int> opening_ = 0;
    std::mutex mutex_;
    Wishes wishes_;

    // The worker's own.
    std::unique_ptr<Source> source_;
    std::optional<SourceFrame> upcoming_;
    Playback playback_;
    qint64 position_ = 0; // past the frame on show where the frames after it could not be read
    bool isLost_ = false; // the source has failed, so only a seek makes its next frame certain
    bool hasEnded_ = false, isTyped_ = false;
    Worker worker_;
};

} // namespace twinframe
