#include "gui/player.h"

#include "jobs/error.h"
#include "jobs/first_frame.h"

#include <twinframe/measure.h>

namespace twinframe {

Player::Player(tw_context *context, Listener listener) : context_(context), listener_(std::move(listener)) {}

void Player::open(const QString &name, int opening) {
    wish([&](Wishes &wishes) { wishes = {name, std::nullopt, opening, false, wishes.pinned}; });
}

void Player::togglePlaying() {
    wish([](Wishes &wishes) { wishes.toggle = !wishes.toggle; });
}

void Player::seek(qint64 frame) {
    wish([frame](Wishes &wishes) { wishes.frame = frame; });
}

void Player::pinFrames() {
    wish([](Wishes &wishes) { wishes.pinned = true; });
}

void Player::wish(const std::function<void(Wishes &)> &change) {
    const std::lock_guard lock(mutex_);
    change(wishes_);
    worker_.post([this] { serve(); });
}

void Player::serve() {
    std::unique_lock lock(mutex_);
    const Wishes wishes =
        std::exchange(wishes_, {std::nullopt, std::nullopt, wishes_.opening, false, wishes_.pinned});
    lock.unlock();

    playback_.opening = wishes.opening;
    if (wishes.name)
        openSource(*wishes.name);
    try {
        playback_.playing = playback_.source.moving && playback_.playing != wishes.toggle;
        if (wishes.frame && source_) {
            upcoming_.reset();
            source_->seek(*wishes.frame);
            mustRewind_ = false;
            playback_.current = read();
        }
        Frame &frame = playback_.current.frame;
        if (wishes.pinned && frame && !frame.isPinned()) {
            const Frame pinned = Frame::acquire(context_, frame.shape(), playback_.source.name);
            call(tw_image_copy, &frame.image(), &pinned.image());
            frame = pinned;
        }
        listener_.changed(playback_);
        if (playback_.playing)
            play();
    } catch (const std::exception &exception) {
        mustRewind_ = true;
        playback_.playing = false;
        listener_.failed(Error::from(exception).message());
        listener_.changed(playback_);
    }
}

void Player::openSource(const QString &name) {
    try {
        std::unique_ptr<Source> source = Source::open(context_, name);
        playback_.current = requireFrame(*source);
        source_ = std::move(source);
    } catch (const std::exception &exception) {
        listener_.failed(Error::from(exception).message());
        return;
    }
    upcoming_.reset();
    mustRewind_ = false;
    playback_.source = source_->info();
    playback_.frameCount = playback_.source.frameCount.value_or(1);
    playback_.playing = true;
}

void Player::play() {
    constexpr double catchUpUs = 1e5;
    double dueUs = tw_now_us();
    for (;;) {
        if (!upcoming_)
            upcoming_ = read();
        const double gap = upcoming_->seconds - playback_.current.seconds;
        dueUs += 1e6 * (gap > 0 ? gap : 1 / std::max(playback_.source.frameRate, 1.0));
        // A source that decodes too slowly plays slowly, and does not race afterwards.
        dueUs = std::max(dueUs, tw_now_us() - catchUpUs);
        if (!worker_.rest(std::chrono::microseconds(qint64(dueUs - tw_now_us()))))
            return;
        playback_.current = std::move(*upcoming_);
        upcoming_.reset();
        playback_.source.frameCount = source_->info().frameCount; // known at the latest after one loop
        playback_.frameCount = playback_.source.frameCount.value_or(
            std::max(playback_.frameCount, playback_.current.number + 1));
        listener_.changed(playback_);
    }
}

SourceFrame Player::read() {
    if (!std::exchange(mustRewind_, false))
        if (std::optional<SourceFrame> frame = source_->next())
            return std::move(*frame);
    source_->seek(0);
    return requireFrame(*source_);
}

} // namespace twinframe
