// Handing work from thread to thread through a short queue, so that stages overlap and memory stays flat.
#pragma once

#include <QtGlobal>

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>

namespace twinframe {

template <typename Item>
class Channel {
public:
    explicit Channel(size_t capacity) : capacity_(capacity) {}

    // Waits for room. False once it is closed.
    bool push(Item item) {
        std::unique_lock lock(mutex_);
        hasRoom_.wait(lock, [this] { return isClosed_ || items_.size() < capacity_; });
        if (isClosed_)
            return false;
        items_.push_back(std::move(item));
        lock.unlock();
        hasItem_.notify_one();
        return true;
    }

    // Waits for an item. Nothing once it is closed and empty.
    std::optional<Item> pop() {
        std::unique_lock lock(mutex_);
        hasItem_.wait(lock, [this] { return isClosed_ || !items_.empty(); });
        if (items_.empty())
            return std::nullopt;
        std::optional<Item> item = std::move(items_.front());
        items_.pop_front();
        lock.unlock();
        hasRoom_.notify_one();
        return item;
    }

    void close() {
        const std::lock_guard lock(mutex_);
        isClosed_ = true;
        hasRoom_.notify_all();
        hasItem_.notify_all();
    }

    // Closes it and drops what waits in it.
    void abandon() {
        close();
        while (pop()) {
        }
    }

private:
    size_t capacity_;
    std::mutex mutex_;
    std::condition_variable hasRoom_, hasItem_;
    std::deque<Item> items_;
    bool isClosed_ = false;
};

// A thread at one end of a channel. What it throws comes out at the other end.
template <typename Item>
class ChannelThread {
public:
    Q_DISABLE_COPY_MOVE(ChannelThread)

protected:
    // Enough to even out frames that take longer than their neighbours.
    static constexpr size_t depth = 3;

    explicit ChannelThread(std::function<void(Channel<Item> &)> work)
        : ending_(std::async(std::launch::async, [this, work = std::move(work)] {
              try {
                  work(channel_);
              } catch (...) {
                  channel_.close();
                  throw;
              }
              channel_.close();
          })) {}
    ~ChannelThread() {
        channel_.abandon();
        ending_.wait();
    }

    Channel<Item> channel_{depth};
    std::shared_future<void> ending_;
};

// Makes items ahead of their use, until `make` gives nothing.
template <typename Item>
class Producer : ChannelThread<Item> {
public:
    explicit Producer(std::function<std::optional<Item>()> make)
        : ChannelThread<Item>([make = std::move(make)](Channel<Item> &channel) {
              while (std::optional<Item> item = make())
                  if (!channel.push(std::move(*item)))
                      return;
          }) {}

    std::optional<Item> take() {
        std::optional<Item> item = this->channel_.pop();
        if (!item)
            this->ending_.get();
        return item;
    }
};

// Uses items after the giver has moved on.
template <typename Item>
class Consumer : ChannelThread<Item> {
public:
    explicit Consumer(std::function<void(Item &)> use)
        : ChannelThread<Item>([use = std::move(use)](Channel<Item> &channel) {
              while (std::optional<Item> item = channel.pop())
                  use(*item);
          }) {}

    void give(Item item) {
        if (!this->channel_.push(std::move(item)))
            this->ending_.get();
    }

    // Waits until all that was given has been used.
    void finish() {
        drain();
        this->ending_.get();
    }

    // The same, but a failure is not passed on.
    void drain() {
        this->channel_.close();
        this->ending_.wait();
    }
};

} // namespace twinframe
