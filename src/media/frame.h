#pragma once

#include "media/media_error.h"

#include <twinframe/frame.h>

#include <utility>

namespace twinframe {

// Refuses a shape past the core's limits. Readers call it before they allocate anything of that size.
inline void checkShape(tw_shape shape, const QString &file) {
    tw_error error;
    if (tw_shape_check(shape, &error) != TW_OK)
        throw MediaError(file, QString::fromUtf8(error.message));
}

// One reference to a pool frame. Copies share the pixels, and may cross threads.
class Frame {
public:
    Frame() = default;
    // Takes over the caller's reference.
    explicit Frame(tw_frame *frame) : frame_(frame) {}
    Frame(const Frame &other) : frame_(other.frame_ ? tw_frame_retain(other.frame_) : nullptr) {}
    Frame(Frame &&other) noexcept : frame_(std::exchange(other.frame_, nullptr)) {}
    Frame &operator=(Frame other) noexcept {
        std::swap(frame_, other.frame_);
        return *this;
    }
    ~Frame() { tw_frame_release(frame_); }

    // Uninitialised pixels. Throws a MediaError that names `purpose`, usually a file.
    static Frame acquire(tw_context *context, tw_shape shape, const QString &purpose) {
        tw_frame *frame = nullptr;
        tw_error error;
        if (tw_frame_acquire(context, shape, &frame, &error) != TW_OK)
            throw MediaError(purpose, QString::fromUtf8(error.message));
        return Frame(frame);
    }

    explicit operator bool() const { return frame_ != nullptr; }
    tw_frame *get() const { return frame_; }
    const tw_image &image() const { return *tw_frame_image(frame_); }
    tw_shape shape() const { return image().shape; }
    bool isPinned() const { return tw_frame_is_pinned(frame_); }

private:
    tw_frame *frame_ = nullptr;
};

} // namespace twinframe
