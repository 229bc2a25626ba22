#pragma once

#include "media/ffmpeg/av.h"

#include <QDeadlineTimer>

namespace twinframe {

// Reads the packets of a file, a stream or a camera. It opens nothing that a file refers to, and no file
// that a stream refers to.
class Demuxer {
public:
    explicit Demuxer(Address address);
    Q_DISABLE_COPY_MOVE(Demuxer)
    ~Demuxer() = default;

    // For messages.
    const QString &name() const { return name_; }
    AVFormatContext &format() const { return *format_; }
    // Whether what has passed cannot be had again.
    bool isLive() const;
    // The main video stream; the others' packets are dropped from now on.
    AVStream &keepOnlyVideo();
    // False at the end.
    bool read(AVPacket &packet);
    // Whether the container declares more bytes than the file has.
    bool isCutOff() const;

    [[noreturn]] void fail(const QString &cause) const { throw MediaError(name_, cause); }
    [[noreturn]] void failCutOff() const { fail("the file is cut off"); }

private:
    using Options = std::initializer_list<std::pair<const char *, const char *>>;

    int open(const char *url, const AVInputFormat *driver, Options options);
    void openFile();
    void openStream();
    void openCamera();
    bool shouldStopWaiting() const;
    void check(int result, const char *failure) const;

    Address address_;
    QString name_;
    QDeadlineTimer patience_{QDeadlineTimer::Forever};
    std::optional<InputFile> file_;
    qint64 declaredLength_ = 0;
    AvPointer<AVIOContext> io_;
    AvPointer<AVFormatContext> format_;
};

} // namespace twinframe
