#pragma once

#include "jobs/run_converter.h"
#include "media/channel.h"

#include <atomic>
#include <thread>

namespace twinframe {

// Converts many pictures at once, each from file to file on one thread, where it stays in that core's cache.
// Decoding and encoding cost far more than most pipelines, and cannot be spread over cores otherwise.
class PictureWorkers {
public:
    PictureWorkers(tw_context *context, const RunRequest &request, const RunObserver &observer, int pictures);
    Q_DISABLE_COPY_MOVE(PictureWorkers)
    // Cancels what is not done.
    ~PictureWorkers();

    // How many may be started before the first of them is waited for.
    size_t lookahead() const { return lookahead_; }
    std::future<Converted> start(const RunTask &task);

private:
    using Job = std::packaged_task<Converted(Converter &)>;

    Converted convert(Converter &converter, const RunTask &task);

    int cores_, threadsEach_, count_;
    size_t lookahead_;
    Channel<Job> jobs_;
    std::atomic<bool> isAbandoned_ = false;

    std::mutex mutex_;
    std::condition_variable freed_;
    size_t bytesInUse_ = 0;

    std::vector<std::thread> threads_;
};

} // namespace twinframe
