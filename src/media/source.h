#pragma once

#include "media/frame.h"

#include <QStringList>

#include <memory>
#include <optional>

namespace twinframe {

// What a video sink carries over from a video source.
struct VideoOrigin;

struct SourceInfo {
    QString name;                     // as it was given to Source::open
    tw_shape shape{};                 // of the first frame, upright: gray, RGB or RGBA
    bool moving = false;              // a still has one frame
    double frameRate = 0;             // frames a second, on average; 0 for a still
    std::optional<qint64> frameCount; // where it is known without reading the whole file
    std::shared_ptr<const VideoOrigin> video;
};

struct SourceFrame {
    Frame frame;        // read only: a still gives the same pixels each time
    qint64 number = 0;  // from 0
    double seconds = 0; // when it is shown, counted from frame 0
};

// Gives frames from the context's pool, to one thread at a time. Every call may throw MediaError.
class Source {
public:
    // `name` is a file's path, "scene:WxH" or "scene:WxH:bayer". A file is told by its content.
    static std::unique_ptr<Source> open(tw_context *context, const QString &name);
    static bool isScene(const QString &name);
    // Lower case and without the dot, for file dialogs and folders.
    static QStringList imageExtensions();
    static QStringList videoExtensions();

    Source(const Source &) = delete;
    Source &operator=(const Source &) = delete;
    virtual ~Source() = default;

    const SourceInfo &info() const { return info_; }
    // Nothing after the last frame. A damaged or cut-off file throws in place of ending early.
    virtual std::optional<SourceFrame> next() = 0;
    // Makes frame `number` the next one, exactly as reading in order gives it. Throws if there is none.
    virtual void seek(qint64 number) = 0;

protected:
    Source() = default;
    [[noreturn]] void refuseFrame(qint64 number, qint64 frameCount) const;

    SourceInfo info_;
};

} // namespace twinframe
