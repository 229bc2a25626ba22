// One input through the pipeline into one output.
#pragma once

#include "jobs/processor.h"
#include "jobs/run_tasks.h"

namespace twinframe {

struct Converted {
    RunStatus status;
    std::optional<Error> error;
    bool isSaved = false; // after an error too, if the source was live
    Table table;          // of a single frame
};

// Keeps its engine prepared from one input to the next. One thread at a time.
class Converter {
public:
    using FrameListener = std::function<void(const RunStatus &, const Table &, qint64 frame)>;

    // `cancelled` stands in for the observer's.
    Converter(tw_context *context, const RunRequest &request, const RunObserver &observer,
              std::function<bool()> cancelled);

    // `admit` may wait for memory, and gives the number of threads for a picture of that shape.
    Converted convertFrame(const RunTask &task, const std::function<int(tw_shape)> &admit);
    // Decodes, processes, converts and encodes on a thread each.
    Converted convertVideo(const RunTask &task, const FrameListener &listener);
    void freeBuffers() { processor_.reset(); }

private:
    Converted attempt(const RunTask &task, const std::function<void(Converted &)> &work);
    void prepare(tw_shape shape, int threads, RunStatus &status);
    Result process(const Frame &input, const RunTask &task, RunStatus &status);
    void stopIfCancelled() const;

    tw_context *context_;
    const RunRequest &request_;
    const RunObserver &observer_;
    std::function<bool()> cancelled_;
    std::optional<Processor> processor_;
    int threads_ = 0;
};

} // namespace twinframe
