#include "media/fake_camera.h"

#ifdef Q_OS_LINUX
#include <array>
#include <cerrno>
#include <cstdarg>

#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace twinframe {
namespace {

constexpr unsigned bufferCount = 4, bufferBytes = 1 << 16;

std::atomic<FakeCamera *> plugged = nullptr;

} // namespace

FakeCamera::FakeCamera() {
    memory_.open();
    memory_.resize(bufferCount * bufferBytes);
    plugged = this;
}

FakeCamera::~FakeCamera() {
    plugged = nullptr;
}

bool FakeCamera::owns(int descriptor) const {
    struct stat own{}, other{};
    return fstat(memory_.handle(), &own) == 0 && fstat(descriptor, &other) == 0 &&
           own.st_ino == other.st_ino && own.st_dev == other.st_dev;
}

int FakeCamera::deliver(v4l2_buffer &buffer) {
    if (state != Filming || queued_.empty())
        return state == Unplugged ? ENODEV : EAGAIN;
    buffer.index = queued_.front();
    queued_.pop_front();
    const QByteArray pixel{std::array{char(16 + 10 * frames_ * 219 / 255), char(128)}.data(), 2};
    buffer.bytesused = pwrite(memory_.handle(), pixel.repeated(int(width_ * height_)).constData(),
                              2 * width_ * height_, buffer.index * bufferBytes);
    buffer.timestamp = {1000 + frames_ / 50, frames_ % 50 * 20000};
    ++frames_;
    return 0;
}

int FakeCamera::answer(unsigned request, void *argument) {
    const std::lock_guard lock(mutex_);
    auto *buffer = static_cast<v4l2_buffer *>(argument);
    auto *format = static_cast<v4l2_format *>(argument);
    switch (request) {
    case VIDIOC_QUERYCAP:
        *static_cast<v4l2_capability *>(argument) = {
            {}, {}, {}, 0, V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING};
        return 0;
    case VIDIOC_G_INPUT:
        *static_cast<int *>(argument) = 0;
        return 0;
    case VIDIOC_ENUMINPUT:
        return 0;
    case VIDIOC_S_FMT:
        if (state == Busy)
            return EBUSY;
        width_ = format->fmt.pix.width;
        height_ = format->fmt.pix.height;
        [[fallthrough]];
    case VIDIOC_G_FMT:
        format->fmt.pix = {width_, height_, V4L2_PIX_FMT_YUYV, V4L2_FIELD_NONE};
        return 0;
    case VIDIOC_G_PARM:
        static_cast<v4l2_streamparm *>(argument)->parm.capture.timeperframe = {1, 50};
        return 0;
    case VIDIOC_REQBUFS:
        queued_.clear();
        static_cast<v4l2_requestbuffers *>(argument)->count = bufferCount;
        return 0;
    case VIDIOC_QUERYBUF:
        buffer->length = bufferBytes;
        buffer->m.offset = buffer->index * bufferBytes;
        return 0;
    case VIDIOC_QBUF:
        queued_.push_back(buffer->index);
        return 0;
    case VIDIOC_DQBUF:
        return deliver(*buffer);
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
        isStreaming_ = request == VIDIOC_STREAMON;
        return 0;
    default:
        return ENOTTY;
    }
}

} // namespace twinframe

// A program's own definition comes before the C library's, also for the libraries that it loads.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int ioctl(int descriptor, unsigned long request, ...) noexcept {
    va_list values;
    va_start(values, request);
    void *argument = va_arg(values, void *);
    va_end(values);
    twinframe::FakeCamera *camera = twinframe::plugged;
    if (!camera || !camera->owns(descriptor))
        return int(syscall(SYS_ioctl, descriptor, request, argument));
    errno = camera->answer(unsigned(request), argument);
    return errno == 0 ? 0 : -1;
}
#endif
