#include "jobs/processor.h"

#include "jobs/error.h"

namespace twinframe {

Processor::Processor(tw_context *context, std::shared_ptr<const Pipeline> pipeline, Engines candidates,
                     std::function<bool()> cancelled, int threads)
    : context_(context), pipeline_(std::move(pipeline)), candidates_(std::move(candidates)),
      cancelled_(std::move(cancelled)), threads_(threads) {}

bool Processor::prepare(tw_shape input) {
    if (runner_ && tw_shape_equal(input, tw_plan_shape(plan_.get(), 0)))
        return false;
    // Finding that an engine lacks a model's operator takes too long to do for every frame.
    if (lack_ && tw_shape_equal(input, lack_->first))
        throw Error(lack_->second);
    runner_.reset();
    stageRunner_.reset();
    plan_ = pipeline_->plan(input);
    stageInputs_.clear();
    for (int stage = 0; stage < pipeline_->stageCount(); ++stage)
        stageInputs_ << tw_plan_shape(plan_.get(), pipeline_->stage(stage).input);

    const tw_runner_options options = runnerOptions(false);
    tw_error failure{};
    for (const tw_engine *candidate : candidates_) {
        engine_ = candidate;
        tw_runner *runner = nullptr;
        const tw_status status =
            tw_runner_create(context_, candidate, plan_.get(), &options, &runner, &failure);
        if (status == TW_OK) {
            runner_.reset(runner);
            return true;
        }
        if (status != TW_ERROR_UNAVAILABLE && status != TW_ERROR_UNSUPPORTED && status != TW_ERROR_MEMORY)
            break;
    }
    if (failure.status == TW_ERROR_UNSUPPORTED && candidates_.size() == 1)
        lack_ = {input, failure};
    throw Error(failure);
}

Result Processor::run(const Frame &input, bool timeStages) {
    prepare(input.shape());
    Result result;
    result.frame = Frame::acquire(context_, tw_plan_output(plan_.get()), "the result");
    call(tw_runner_run, timeStages ? stageRunner() : runner_.get(), &input.image(), &result.frame.image(),
         &result.report);
    result.table = Table(result.report.table);
    result.stageInputs = stageInputs_;
    return result;
}

tw_runner_options Processor::runnerOptions(bool timeStages) {
    tw_runner_options options{};
    options.threads = threads_;
    options.time_stages = timeStages;
    if (cancelled_) {
        options.cancelled = [](void *self) { return static_cast<Processor *>(self)->cancelled_(); };
        options.user = this;
    }
    return options;
}

// Where memory holds only one runner, the picture matters more than its stages' times.
tw_runner *Processor::stageRunner() {
    if (!stageRunner_) {
        const tw_runner_options options = runnerOptions(true);
        tw_runner *runner = nullptr;
        tw_runner_create(context_, engine_, plan_.get(), &options, &runner, nullptr);
        stageRunner_.emplace(runner);
    }
    return *stageRunner_ ? stageRunner_->get() : runner_.get();
}

} // namespace twinframe
