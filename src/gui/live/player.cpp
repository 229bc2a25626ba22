#include "gui/live/player.h"

#include "jobs/error.h"
#include "jobs/first_frame.h"

#include <twinframe/measure.h>

#include <QFileInfo>

#include <algorithm>

namespace twinframe {

Player::Player(tw_context *context, Listener listener) : context_(context), listener_(std::move(listener)) {}

void Player::open(const SourceRequest &request, int opening) {
    wish([&] {
        wishes_ = {request};
        opening_ = opening;
    });
}

void Player::togglePlaying() {
    wish([this] { wishes_.toggle = !wishes_.toggle; });
}

void Player::seek(qint64 frame) {
    wish([&] {
        wishes_.frame = frame;
        wishes_.steps = 0;
    });
}

void Player::step(int frames) {
    wish([&] {
        wishes_.steps += frames;
        wishes_.pause = true;
        wishes_.toggle = false;
    });
}

void Player::setHeld(bool held) {
    wish([&] { held_ = held; });
}

void Player::pinFrames() {
    wish([this] { pinned_ = true; });
}

void Player::stop() {
    stopping_ = true;
    worker_.stop();
}

void Player::wish(const std::function<void()> &change) {
    const std::lock_guard lock(mutex_);
    change();
    worker_.post([this] { serve(); });
}

void Player::serve() {
    std::unique_lock lock(mutex_);
    const Wishes wishes = std::exchange(wishes_, {});
    playback_.opening = opening_;
    lock.unlock();

    if (wishes.source)
        openSource(*wishes.source, playback_.opening);
    try {
        playback_.playing =
            source_ && playback_.source.moving && (playback_.playing && !wishes.pause) != wishes.toggle;
        if (source_ && !playback_.source.live)
            move(wishes);
        pinCurrent();
        listener_.changed(playback_);
        if (playback_.playing && !held_)
            play();
    } catch (const std::exception &exception) {
        isLost_ = true;
        playback_.playing = false;
        // A newer open() ends the wait for a live source by making it fail.
        if (playback_.opening == opening_ || !isTyped_)
            listener_.failed(Error::from(exception).message());
        listener_.changed(playback_);
    }
}

void Player::openSource(const SourceRequest &request, int opening) {
    // Its waits have been cancelled for good. Also, a camera serves one reader and may be asked for again.
    if (std::exchange(isTyped_, false)) {
        source_.reset();
        playback_.playing = false;
    }
    const auto isOvertaken = [this, opening] { return stopping_ || opening != opening_; };
    try {
        std::unique_ptr<Source> source = request.typed
                                             ? Source::openTyped(context_, request.name, isOvertaken)
                                             : Source::open(context_, request.name);
        SourceFrame first = firstReadable(*source);
        source_ = std::move(source);
        isTyped_ = request.typed;
        playback_.source = source_->info();
        playback_.frameCount = 1;
        show(std::move(first));
    } catch (const std::exception &exception) {
        if (!isOvertaken())
            listener_.failed(Error::from(exception).message());
        return;
    }
    upcoming_.reset();
    playback_.playing = !QFileInfo(request.name).isDir(); // a folder's pictures are looked at one by one
}

// Of a source that stands at its start. Bad pictures at the head of a folder are reported and passed.
SourceFrame Player::firstReadable(Source &source) const {
    for (qint64 left = source.info().video ? 1 : source.info().frameCount.value_or(1);;) {
        try {
            return requireFrame(source);
        } catch (const MediaError &error) {
            if (--left <= 0)
                throw;
            listener_.failed(error.message());
        }
    }
}

void Player::move(const Wishes &wishes) {
    qint64 target = std::max<qint64>(wishes.frame.value_or(position_) + wishes.steps, 0);
    if (playback_.source.frameCount)
        target = std::min(target, *playback_.source.frameCount - 1);
    if (playback_.playing && hasEnded_ && !wishes.frame)
        target = 0;
    if (target == position_)
        return;
    if (target != position_ + 1 || isLost_) {
        upcoming_.reset();
        position_ = target - 1;
        isLost_ = true;
    }
    if (std::optional<SourceFrame> frame = read())
        show(std::move(*frame));
}

void Player::pinCurrent() {
    Frame &frame = playback_.current.frame;
    if (!pinned_ || !frame || frame.isPinned())
        return;
    const Frame pinned = Frame::acquire(context_, frame.shape(), playback_.source.name);
    call(tw_image_copy, &frame.image(), &pinned.image());
    frame = pinned;
}

void Player::play() {
    constexpr double catchUpUs = 1e5;
    const bool isLive = playback_.source.live;
    for (double dueUs = tw_now_us();;) {
        upcoming_ = read();
        if (!upcoming_ && looping_ && !isLive) {
            source_->seek(0);
            upcoming_ = firstReadable(*source_);
        }
        if (!upcoming_)
            break;
        const double gap = upcoming_->seconds - playback_.current.seconds;
        dueUs += 1e6 * (gap > 0 ? gap : 1 / std::max(playback_.source.frameRate, 1.0));
        // A source that decodes too slowly plays slowly, and does not race afterwards.
        dueUs = std::max(dueUs, tw_now_us() - catchUpUs);
        if (!worker_.rest(std::chrono::microseconds(isLive ? 0 : qint64(dueUs - tw_now_us())))) {
            if (upcoming_->number != position_ + 1) { // it had looped already
                upcoming_.reset();
                isLost_ = !isLive;
            }
            return;
        }
        ++playback_.played;
        show(*std::exchange(upcoming_, std::nullopt));
        listener_.changed(playback_);
    }
    if (isLive)
        throw Error(Source::shownName(playback_.source.name) + ": it has stopped sending pictures");
    hasEnded_ = true;
    playback_.playing = false;
    listener_.changed(playback_);
}

// The frame after the position, or nothing at the end. One that cannot be read is passed.
std::optional<SourceFrame> Player::read() {
    if (upcoming_)
        return std::exchange(upcoming_, std::nullopt);
    const qint64 number = position_ + 1;
    if (playback_.source.frameCount && number >= *playback_.source.frameCount)
        return std::nullopt;
    try {
        if (std::exchange(isLost_, false) && !playback_.source.live)
            source_->seek(number);
        std::optional<SourceFrame> frame = source_->next();
        playback_.source.frameCount = source_->info().frameCount; // known at the latest at the end
        return frame;
    } catch (const std::exception &) {
        hasEnded_ = playback_.current.file.isEmpty(); // only a folder has something after a fault
        position_ = hasEnded_ ? playback_.current.number : number;
        throw;
    }
}

void Player::show(SourceFrame frame) {
    position_ = frame.number;
    isLost_ = hasEnded_ = false;
    playback_.frameCount =
        playback_.source.frameCount.value_or(std::max(playback_.frameCount, position_ + 1));
    playback_.current = std::move(frame);
}

} // namespace twinframe
