#include "jobs/processor.h"

#include "jobs/error.h"

namespace twinframe {

Processor::Processor(tw_context *context, std::shared_ptr<const Pipeline> pipeline, Engines candidates,
                     std::function<bool()> cancelled)
    : context_(context), pipeline_(std::move(pipeline)), candidates_(std::move(candidates)),
      cancelled_(std::move(cancelled)) {}

bool Processor::prepare(tw_shape input) {
    if (runner_ && tw_shape_equal(input, tw_plan_shape(plan_.get(), 0)))
        return false;
    runner_.reset();
    plan_ = pipeline_->plan(input);
    stageTypes_.clear();
    for (int stage = 0; stage < pipeline_->stageCount(); ++stage)
        stageTypes_ << tw_plan_shape(plan_.get(), pipeline_->stage(stage).input).type;

    tw_runner_options options{};
    if (cancelled_) {
        options.cancelled = [](void *self) { return static_cast<Processor *>(self)->cancelled_(); };
        options.user = this;
    }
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
    throw Error(failure);
}

Result Processor::run(const Frame &input) {
    prepare(input.shape());
    Result result;
    result.frame = Frame::acquire(context_, tw_plan_output(plan_.get()), "the result");
    call(tw_runner_run, runner_.get(), &input.image(), &result.frame.image(), &result.report);
    result.table = Table(result.report.table);
    result.stageTypes = stageTypes_;
    return result;
}

} // namespace twinframe
