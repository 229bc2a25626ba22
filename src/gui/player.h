#pragma once

#include "gui/newest_only.h"
#include "media/source.h"

namespace twinframe {

struct Playback {
    SourceInfo source; // its name is empty until something is open
    SourceFrame current;
    qint64 frameCount = 0; // so far, where the source does not state it
    bool playing = false;
    int opening = 0; // the last open() that has been dealt with, well or not
};

// Opens, decodes and paces a source on a thread of its own, and loops at its end. No call waits for it.
class Player {
public:
    // Both are called on the player's thread.
    struct Listener {
        std::function<void(const Playback &)> changed;
        std::function<void(const QString &)> failed;
    };

    Player(tw_context *context, Listener listener);

    // If it cannot be opened, the earlier source carries on. `opening` comes back in Playback.
    void open(const QString &name, int opening);
    void togglePlaying();
    void seek(qint64 frame);
    // Once CUDA has started: moves a frame that stands still into pinned memory, where new ones are.
    void pinFrames();
    void stop() { worker_.stop(); }

private:
    struct Wishes {
        std::optional<QString> name;
        std::optional<qint64> frame;
        int opening = 0;
        bool toggle = false;
        bool pinned = false;
    };

    void wish(const std::function<void(Wishes &)> &change);
    void serve();
    void openSource(const QString &name);
    void play();
    SourceFrame read();

    tw_context *context_;
    Listener listener_;
    std::mutex mutex_;
    Wishes wishes_;

    // The worker's own.
    std::unique_ptr<Source> source_;
    std::optional<SourceFrame> upcoming_;
    Playback playback_;
    bool mustRewind_ = false;
    Worker worker_;
};

} // namespace twinframe
