// Two ways to hand work to another thread that never build a queue: a new task replaces one not yet begun.
#pragma once

#include <QObject>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace twinframe {

using Task = std::function<void()>;

// Runs tasks on a thread of its own.
class Worker {
public:
    Worker();
    ~Worker();
    Q_DISABLE_COPY_MOVE(Worker)

    void post(Task task);
    // For the running task: waits, and returns false as soon as it should give way to a newer one.
    bool rest(std::chrono::microseconds duration);
    // Waits for the running task. Later ones never run.
    void stop();

private:
    void work();

    std::mutex mutex_;
    std::condition_variable wake_;
    Task next_;
    bool stopping_ = false;
    std::thread thread_;
};

// Runs tasks on the thread that made it, so a stalled window holds one result and not a backlog.
class Inbox : QObject {
public:
    void post(Task task);

private:
    std::mutex mutex_;
    Task next_;
};

} // namespace twinframe
