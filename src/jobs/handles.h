// Owners of the core's objects.
#pragma once

#include <twinframe/engine.h>

#include <memory>
#include <new>

namespace twinframe {

template <auto destroy>
struct Destroyer {
    template <typename Object>
    void operator()(Object *object) const {
        destroy(object);
    }
};

using ContextHandle = std::unique_ptr<tw_context, Destroyer<tw_context_destroy>>;
using PipelineHandle = std::unique_ptr<tw_pipeline, Destroyer<tw_pipeline_destroy>>;
using PlanHandle = std::unique_ptr<tw_plan, Destroyer<tw_plan_destroy>>;
using RunnerHandle = std::unique_ptr<tw_runner, Destroyer<tw_runner_destroy>>;

inline ContextHandle makeContext() {
    ContextHandle context(tw_context_create());
    if (!context)
        throw std::bad_alloc();
    return context;
}

} // namespace twinframe
