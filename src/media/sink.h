#pragma once

#include "media/source.h"

namespace twinframe {

enum class SinkKind { Image, Array, Video };
enum class Overwrite { Refuse, Allow };

// Writes a file beside its target and renames it into place in finish(). A sink that is destroyed before
// that leaves nothing behind, and the old file whole. Every call may throw MediaError.
class Sink {
public:
    // By the extension. Throws, naming those that can be written, for any other.
    static SinkKind kindOf(const QString &path);
    static bool takesPages(const QString &path);
    // Lower case and without the dot.
    static QStringList extensions(SinkKind kind);
    // Refuses to replace the file of `origin`, whatever `overwrite` says. A video takes its frame rate,
    // colour tags and sound from `origin`.
    static std::unique_ptr<Sink> open(const QString &path, Overwrite overwrite,
                                      const SourceInfo &origin = {});

    Sink(const Sink &) = delete;
    Sink &operator=(const Sink &) = delete;
    virtual ~Sink() = default;

    // Takes a host image of any type and channels, and is done with it on return. Only a video or a
    // TIFF takes more than one, each with its SourceFrame::seconds. Only an array takes a tensor.
    virtual void write(const tw_image &image, double seconds) = 0;
    virtual void finish() = 0;

protected:
    Sink() = default;
};

} // namespace twinframe
