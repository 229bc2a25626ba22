/* The result that a timed engine's is checked against. */
#ifndef TWINFRAME_REFERENCE_H
#define TWINFRAME_REFERENCE_H

#include <twinframe/engine.h>

/* Allocates `reference`, which the caller frees even if this fails, and fills it on the cpu engine. */
static inline tw_status tw_make_reference(tw_context *context, const tw_plan *plan, const tw_image *frame,
                                          const tw_runner_options *options, tw_image *reference,
                                          tw_error *error) {
    tw_runner *runner = nullptr;
    TW_TRY(tw_image_allocate(tw_plan_output(plan), TW_HOST, reference, error));
    TW_TRY(tw_runner_create(context, tw_cpu_engine(), plan, options, &runner, error));
    const tw_status status = tw_runner_run(runner, frame, reference, nullptr, error);
    tw_runner_destroy(runner);
    return status;
}

#endif
