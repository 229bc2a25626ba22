// Figures to judge and to show, computed and not measured, so that tests reach the cases that need a GPU.
#pragma once

#include "jobs/compare.h"
#include "jobs/first_frame.h"

#include <cmath>

namespace twinframe::fake {

inline tw_summary steady(double microseconds) {
    return {microseconds, microseconds * 1.25, 100, microseconds * 0.99, microseconds * 1.01};
}

// An engine's end-to-end time for so many pixels. Below 0 it runs out of memory.
using TimeModel = std::function<double(const QString &engine, double pixels)>;

// cuda meets cpu at 100,000 pixels.
inline double typicalTime(const QString &engine, double pixels) {
    return engine == "cpu"    ? pixels / 1000
           : engine == "cuda" ? 90 + pixels / 10000
           : engine == "npp"  ? 150 + pixels / 5000
                              : 10 + pixels / 400;
}

// On a GPU, transfers dominate and the first two stages are fused.
inline void model(tw_measurement &m, double microseconds, int stageCount) {
    m = {m.engine};
    if (microseconds < 0) {
        tw_fail(&m.failure, TW_ERROR_MEMORY, "out of memory");
        return;
    }
    const bool isGpu = m.engine->memory == TW_DEVICE;
    m.pinned = isGpu;
    m.first_run_us = 3 * microseconds;
    m.end_to_end_us = steady(microseconds);
    m.compute_us = steady(isGpu ? microseconds / 5 : microseconds);
    m.upload_us = steady(isGpu ? microseconds * 0.6 : 0);
    m.download_us = steady(isGpu ? microseconds * 0.25 : 0);
    for (int stage = 0; stage < stageCount; ++stage)
        m.stages[stage] = {isGpu ? std::max(stage - 1, 0) : stage, steady(m.compute_us.median / stageCount)};
}

inline MeasureFunction modelledMachine(const TimeModel &time = typicalTime) {
    return [time](tw_context *, const tw_plan *plan, const tw_image *frame, const tw_measure_options *options,
                  tw_measurement *measurements, int count, tw_error *error) {
        for (tw_measurement *m = measurements; m < measurements + count; ++m) {
            model(*m, time(m->engine->name, double(frame->shape.width) * frame->shape.height),
                  options->skip_stages ? 0 : tw_pipeline_stage_count(tw_plan_pipeline(plan)));
            if (options->skip_difference)
                m->difference = {NAN, NAN};
        }
        return options->cancelled(options->user) ? tw_fail(error, TW_CANCELLED, "cancelled") : TW_OK;
    };
}

inline CompareRequest modelledRequest(tw_context *context,
                                      const QString &pipeline = "gray | gaussian | canny",
                                      const QString &input = "scene:640x360") {
    CompareRequest request{Pipeline::load(context, {pipeline}), input, firstFrame(context, input), 30,
                           allEngines()};
    request.sweep = {{80, 45}, {160, 90}, {320, 180}, {1280, 720}, {1920, 1080}};
    request.measure = modelledMachine();
    return request;
}

} // namespace twinframe::fake
