/* What every engine gets alike: checked views, a zeroed report and the wall clock. */
#include "device.h"
#include "text.h"

#include <twinframe/measure.h>

#include <stdint.h>
#include <stdlib.h>

struct tw_runner {
    const tw_engine *engine;
    const tw_plan *plan;
    void *state;
    int gpu; /* that it was made on, or -1 */
    bool is_in_flight;
    double began_us;
    tw_report report;
};

tw_status tw_runner_create(tw_context *context, const tw_engine *engine, const tw_plan *plan,
                           const tw_runner_options *options, tw_runner **runner, tw_error *error) {
    *runner = nullptr;
    const tw_runner_options chosen = options ? *options : (tw_runner_options){0};
    if (chosen.threads < 0 || chosen.threads > TW_MAX_THREADS)
        return tw_fail(error, TW_ERROR_ARGUMENT, "threads must be from 0 to %d", TW_MAX_THREADS);
    TW_TRY(engine->probe(context, error));
    tw_runner *made = malloc(sizeof *made);
    if (!made)
        return tw_out_of_memory(error);
    *made = (tw_runner){
        .engine = engine, .plan = plan, .gpu = engine->memory == TW_DEVICE ? tw_device_current() : -1};
    const tw_status status = engine->create(context, plan, &chosen, &made->state, error);
    if (status == TW_OK)
        *runner = made;
    else
        tw_runner_destroy(made);
    return status;
}

void tw_runner_destroy(tw_runner *runner) {
    if (runner && runner->is_in_flight)
        tw_runner_finish(runner, nullptr, nullptr);
    if (runner && runner->state) {
        tw_device_use(runner->gpu);
        runner->engine->destroy(runner->state);
    }
    free(runner);
}

static tw_status check_view(const tw_runner *runner, const char *role, const tw_image *view, tw_shape wanted,
                            tw_error *error) {
    if (!view || !view->data)
        return tw_fail(error, TW_ERROR_ARGUMENT, "the %s has no pixels", role);
    if (!tw_shape_equal(view->shape, wanted))
        return tw_fail(error, TW_ERROR_ARGUMENT, "the %s must be the plan's: %dx%d %s %s%s", role,
                       wanted.width, wanted.height, tw_type_name(wanted.type),
                       tw_channels_name(wanted.channels), wanted.planar ? ", planar" : "");
    if (view->stride < tw_shape_row_bytes(wanted))
        return tw_fail(error, TW_ERROR_ARGUMENT, "the %s's stride is shorter than its rows", role);
    if (((uintptr_t)view->data | view->stride) % (size_t)tw_type_size(wanted.type) != 0)
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "the %s's address and stride must be multiples of its sample size", role);
    if (view->memory == TW_DEVICE && runner->engine->memory != TW_DEVICE)
        return tw_fail(error, TW_ERROR_ARGUMENT, "the %s is in device memory, which %s cannot reach", role,
                       runner->engine->name);
    return TW_OK;
}

static uintptr_t end_of(const tw_image *view) {
    return (uintptr_t)tw_image_row(view, tw_shape_rows(view->shape) - 1) + tw_shape_row_bytes(view->shape);
}

static bool overlap(const tw_image *a, const tw_image *b) {
    const uintptr_t a_start = (uintptr_t)a->data, b_start = (uintptr_t)b->data;
    if (a_start > b_start)
        return overlap(b, a);
    if (b_start >= end_of(a))
        return false;
    /* Two regions of one picture may lie side by side. */
    const size_t shift = (b_start - a_start) % a->stride;
    return a->stride != b->stride || shift < tw_shape_row_bytes(a->shape) ||
           shift + tw_shape_row_bytes(b->shape) > a->stride;
}

static tw_status begin_frame(tw_runner *runner, const tw_image *input, const tw_image *output,
                             tw_error *error) {
    if (runner->is_in_flight)
        return tw_fail(error, TW_ERROR_ARGUMENT,
                       "the runner has a frame in flight: call tw_runner_finish first");
    runner->began_us = tw_now_us();
    runner->report = (tw_report){0};
    TW_TRY(check_view(runner, "input", input, tw_plan_shape(runner->plan, 0), error));
    TW_TRY(check_view(runner, "output", output, tw_plan_output(runner->plan), error));
    if (overlap(input, output))
        return tw_fail(error, TW_ERROR_ARGUMENT, "the input and the output overlap");
    tw_device_use(runner->gpu);
    return TW_OK;
}

static tw_status end_frame(tw_runner *runner, tw_report *report) {
    runner->report.end_to_end_us = tw_now_us() - runner->began_us;
    if (report)
        *report = runner->report;
    return TW_OK;
}

tw_status tw_runner_run(tw_runner *runner, const tw_image *input, const tw_image *output, tw_report *report,
                        tw_error *error) {
    TW_TRY(begin_frame(runner, input, output, error));
    TW_TRY(runner->engine->run(runner->state, input, output, &runner->report, error));
    return end_frame(runner, report);
}

tw_status tw_runner_start(tw_runner *runner, const tw_image *input, const tw_image *output, tw_error *error) {
    const tw_engine *engine = runner->engine;
    TW_TRY(begin_frame(runner, input, output, error));
    TW_TRY(engine->start ? engine->start(runner->state, input, output, error)
                         : engine->run(runner->state, input, output, &runner->report, error));
    runner->is_in_flight = true;
    return TW_OK;
}

tw_status tw_runner_finish(tw_runner *runner, tw_report *report, tw_error *error) {
    if (!runner->is_in_flight)
        return tw_fail(error, TW_ERROR_ARGUMENT, "the runner has no frame in flight");
    runner->is_in_flight = false;
    tw_device_use(runner->gpu);
    if (runner->engine->start)
        TW_TRY(runner->engine->finish(runner->state, &runner->report, error));
    return end_frame(runner, report);
}

void tw_runner_rest(tw_runner *runner) {
    if (runner->engine->rest)
        runner->engine->rest(runner->state);
}
