#include "jobs/compare.h"

#include "jobs/first_frame.h"

#include <array>

namespace twinframe {

ExitStatus Comparison::exitStatus() const {
    for (const tw_measurement &measurement : measurements)
        if (measurement.failure.status != TW_OK &&
            exitStatusOf(measurement.failure.status) == ExitStatus::Failed)
            return ExitStatus::Failed;
    return ExitStatus::Done;
}

Comparison compare(tw_context *context, const Pipeline &pipeline, const QString &input,
                   const Engines &engines, const tw_measure_options &options) {
    const Frame frame = firstFrame(context, input);
    const PlanHandle plan = pipeline.plan(frame.shape());

    Comparison comparison;
    comparison.input = input;
    comparison.shape = frame.shape();
    comparison.threads = options.threads;
    for (int stage = 0; stage < pipeline.stageCount(); ++stage)
        comparison.stages << pipeline.stage(stage).op->name;
    std::vector<tw_measurement> &measurements = comparison.measurements;
    for (const tw_engine *engine : engines)
        measurements.emplace_back().engine = engine;

    const int count = int(measurements.size());
    call(tw_measure, context, plan.get(), &frame.image(), &options, measurements.data(), count);

    std::array<char, 512> verdict{};
    tw_verdict(pipeline.get(), measurements.data(), count, verdict.data(), verdict.size());
    comparison.verdict = verdict.data();
    for (const tw_measurement &measurement : measurements) {
        tw_gpu gpu{};
        if (measurement.engine->memory == TW_DEVICE && tw_context_gpu(context, &gpu, nullptr) == TW_OK)
            comparison.gpu = gpu.name;
    }
    return comparison;
}

} // namespace twinframe
