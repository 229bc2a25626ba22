#include "gui/newest_only.h"

#include <utility>

namespace twinframe {

Worker::Worker() : thread_([this] { work(); }) {}

Worker::~Worker() {
    stop();
}

void Worker::post(Task task) {
    const std::lock_guard lock(mutex_);
    next_.swap(task);
    wake_.notify_one();
}

bool Worker::rest(std::chrono::microseconds duration) {
    std::unique_lock lock(mutex_);
    return !wake_.wait_for(lock, duration, [this] { return next_ || stopping_; });
}

void Worker::stop() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
        wake_.notify_one();
    }
    if (thread_.joinable())
        thread_.join();
}

void Worker::work() {
    for (;;) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [this] { return next_ || stopping_; });
        if (stopping_)
            return;
        const Task task = std::exchange(next_, nullptr);
        lock.unlock();
        task();
    }
}

void Inbox::post(Task task) {
    const std::lock_guard lock(mutex_);
    next_.swap(task);
    if (task) // the call for the replaced task is still on its way
        return;
    const auto deliver = [this] {
        std::unique_lock taking(mutex_);
        const Task newest = std::exchange(next_, nullptr);
        taking.unlock();
        newest();
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
}

} // namespace twinframe
