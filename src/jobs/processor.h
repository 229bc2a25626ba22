#pragma once

#include "jobs/engines.h"
#include "jobs/pipeline.h"
#include "jobs/table.h"
#include "media/frame.h"

#include <QVector>

#include <functional>
#include <optional>

namespace twinframe {

struct Result {
    Frame frame;
    Table table;
    QVector<tw_shape> stageInputs; // the shape of the image that each stage worked on
    tw_report report{};            // only its times outlive the next run
};

// Runs one pipeline on frames of any shape, on the first of its engines that can. One thread at a time.
class Processor {
public:
    // `cancelled` is asked during a run, from any thread; true makes the run throw with TW_CANCELLED.
    // `threads` limits a CPU engine; 0 takes every core.
    Processor(tw_context *context, std::shared_ptr<const Pipeline> pipeline, Engines candidates,
              std::function<bool()> cancelled, int threads = 0);
    Q_DISABLE_COPY_MOVE(Processor)
    ~Processor() = default;

    // The one that the last prepare() or run() took.
    const tw_engine *engine() const { return engine_; }

    // Plans and picks the engine, unless that is done for this shape. Returns whether it had to.
    bool prepare(tw_shape input);
    // Timing the stages slows a run, and on a GPU ends the overlap, so it has a runner of its own.
    Result run(const Frame &input, bool timeStages = false);

private:
    tw_runner_options runnerOptions(bool timeStages);
    tw_runner *stageRunner();

    tw_context *context_;
    std::shared_ptr<const Pipeline> pipeline_;
    Engines candidates_;
    std::function<bool()> cancelled_;
    int threads_;
    const tw_engine *engine_ = nullptr;
    PlanHandle plan_;
    QVector<tw_shape> stageInputs_;
    std::optional<std::pair<tw_shape, tw_error>> lack_;
    RunnerHandle runner_;
    std::optional<RunnerHandle> stageRunner_; // null when there was no room for it
};

} // namespace twinframe
