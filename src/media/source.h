#pragma once

#include "media/frame.h"

#include <QStringList>

#include <functional>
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
    // A camera or a broadcast: next() waits for the next frame, and there is no seeking.
    bool live = false;
};

struct SourceFrame {
    Frame frame;        // read only: a still gives the same pixels each time
    qint64 number = 0;  // from 0
    double seconds = 0; // when it is shown, counted from frame 0
    QString file{};     // in a folder or a sequence, the picture's own
};

// Is told a picture's shape before memory is taken for its pixels, and may wait.
using Admission = std::function<void(tw_shape)>;

// Gives frames from the context's pool, to one thread at a time. Every call may throw MediaError.
class Source {
public:
    // One file, which is told by its content.
    static std::unique_ptr<Source> openFile(tw_context *context, const QString &path,
                                            const Admission &admit = {});
    // That, a folder, a sequence such as shot_%04d.png, "scene:WxH" or "scene:WxH:bayer". After a bad
    // picture in a folder or a sequence, next() goes on with the following one.
    static std::unique_ptr<Source> open(tw_context *context, const QString &name);
    // Those, a camera or a stream's URL: only for a name that the user has just typed or picked. `cancelled`
    // ends a wait with an error; the source, and a sink that is given its info, ask it from any thread.
    static std::unique_ptr<Source> openTyped(tw_context *context, const QString &name,
                                             const std::function<bool()> &cancelled = {});
    // Whether it is a picture's file that holds several: a TIFF with pages, or an animated PNG.
    static bool isStack(const QString &path);
    static bool isScene(const QString &name);
    static bool isCamera(const QString &name);
    static bool isStream(const QString &name);
    // A URL without its user, password and query, which may be secret. Any other name as it is.
    static QString shownName(const QString &name);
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
