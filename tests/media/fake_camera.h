#pragma once

#include <QTemporaryFile>

#include <atomic>
#include <deque>
#include <mutex>

struct v4l2_buffer;

namespace twinframe {

// A Video4Linux camera, played by a plain file whose ioctl calls this program answers. Frame N is a gray of
// level 10 * N, at 50 a second. One may exist at a time.
class FakeCamera {
public:
    enum State { Filming, Stalled, Unplugged, Busy };

    FakeCamera();
    Q_DISABLE_COPY_MOVE(FakeCamera)
    ~FakeCamera();

    QString name() const { return "camera:" + memory_.fileName(); }
    bool isStreaming() const { return isStreaming_; }

    bool owns(int descriptor) const;
    // Gives an errno value, or 0.
    int answer(unsigned request, void *argument);

    std::atomic<State> state = Filming;

private:
    int deliver(v4l2_buffer &buffer);

    QTemporaryFile memory_;
    std::mutex mutex_;
    std::deque<unsigned> queued_;
    unsigned width_ = 64, height_ = 48;
    int frames_ = 0;
    std::atomic<bool> isStreaming_ = false;
};

} // namespace twinframe
