#include "jobs/run_workers.h"

#include <omp.h>

#include <algorithm>

namespace twinframe {
namespace {

// Of the decoded inputs that are worked on at once. A larger picture has its turn alone.
constexpr size_t budgetBytes = size_t{1} << 30;
// A worker waits for the disk before each rename, and another has its core meanwhile.
constexpr int workersPerCore = 2;
// Each holds up to three of the pool's frames.
constexpr int mostWorkers = TW_MAX_FRAMES / 4;

} // namespace

// OpenMP's count, unlike Qt's, follows a cluster's allocation and OMP_NUM_THREADS.
PictureWorkers::PictureWorkers(tw_context *context, const RunRequest &request, const RunObserver &observer,
                               int pictures)
    : cores_(std::min<int>(omp_get_max_threads(), TW_MAX_THREADS)),
      threadsEach_(std::max(cores_ / std::max(pictures, 1), 1)),
      count_(std::min({workersPerCore * cores_, mostWorkers, pictures})), lookahead_(16 * size_t(count_)),
      jobs_(lookahead_) {
    const auto work = [this, context, &request, &observer] {
        Converter converter(context, request, observer,
                            [&] { return isAbandoned_ || (observer.cancelled && observer.cancelled()); });
        while (std::optional<Job> job = jobs_.pop())
            (*job)(converter);
    };
    try {
        while (int(threads_.size()) < count_)
            threads_.emplace_back(work);
    } catch (const std::system_error &) {
        // Where the system gives fewer threads, those do all the work.
        if (threads_.empty())
            throw;
    }
}

PictureWorkers::~PictureWorkers() {
    isAbandoned_ = true;
    jobs_.abandon();
    for (std::thread &thread : threads_)
        thread.join();
}

std::future<Converted> PictureWorkers::start(const RunTask &task) {
    Job job([this, task](Converter &converter) { return convert(converter, task); });
    std::future<Converted> converted = job.get_future();
    jobs_.push(std::move(job));
    return converted;
}

Converted PictureWorkers::convert(Converter &converter, const RunTask &task) {
    size_t bytes = 0;
    Converted converted = converter.convertFrame(task, [&](tw_shape shape) {
        bytes = std::min(tw_shape_row_bytes(shape) * size_t(tw_shape_rows(shape)), budgetBytes);
        std::unique_lock lock(mutex_);
        freed_.wait(lock, [&] { return bytesInUse_ + bytes <= budgetBytes; });
        bytesInUse_ += bytes;
        // Where few fit at once, each takes its share of the cores.
        return std::max(threadsEach_, int(size_t(cores_) * bytes / budgetBytes));
    });
    if (bytes > budgetBytes / size_t(count_))
        converter.freeBuffers();
    const std::lock_guard lock(mutex_);
    bytesInUse_ -= bytes;
    freed_.notify_all();
    return converted;
}

} // namespace twinframe
