/* Engines take turns on one plan, so that a drifting clock or a busy neighbour touches them all alike. */
#include "arena.h"
#include "device.h"
#include "infer/model.h"
#include "platform.h"
#include "reference.h"
#include "rotation.h"
#include "text.h"

#include <twinframe/measure.h>

#include <math.h>
#include <stdlib.h>

enum { TURNS = 3, MOST_SAMPLES = 600, PAUSE_US = 2000, SMALLEST_CACHE = 32 << 20, LARGEST_CACHE = 128 << 20 };

typedef enum pass { END_TO_END, RESIDENT, BY_STAGE, PASS_COUNT } pass;
/* The stages' own series follow these. */
typedef enum series { WALL, UPLOAD, DOWNLOAD, COMPUTE, FIRST_STAGE } series;

typedef struct contestant {
    tw_measurement *result;
    tw_runner *runner, *stage_runner;
    void *stream;
    double hold_us;
    double (*samples)[MOST_SAMPLES];
    int *counts;
} contestant;

typedef struct benchmark {
    tw_arena arena;
    tw_context *context;
    const tw_plan *plan;
    const tw_image *frame;
    tw_measure_options options;
    int stage_count;
    tw_rotation rotations[2]; /* by tw_memory */
    tw_image reference, result;
    contestant *contestants;
} benchmark;

static tw_runner_options runner_options(const benchmark *b, void *stream) {
    return (tw_runner_options){.threads = b->options.threads,
                               .stream = stream,
                               .cancelled = b->options.cancelled,
                               .user = b->options.user};
}

static void rest(tw_runner *runner) {
    tw_runner_rest(runner);
    tw_sleep_us(PAUSE_US);
}

static tw_status prepare_device(benchmark *b, contestant *c, tw_error *error) {
    tw_gpu gpu;
    TW_TRY(tw_context_gpu(b->context, &gpu, error));
    if (!b->rotations[TW_DEVICE].block) {
        TW_TRY(tw_rotation_create(b->plan, b->frame, TW_DEVICE, gpu.cache_bytes, &b->rotations[TW_DEVICE],
                                  error));
        if (!b->options.pageable && b->rotations[TW_HOST].block)
            tw_rotation_pin(&b->rotations[TW_HOST]);
    }
    return tw_device_stream_create(&c->stream, error);
}

/* Times the first-call costs, and checks the result before anything else is timed. */
static tw_status enter(benchmark *b, contestant *c) {
    tw_measurement *m = c->result;
    tw_error *failure = &m->failure;
    double start = tw_now_us();
    TW_TRY(m->engine->probe(b->context, failure));
    m->start_us = tw_now_us() - start;
    if (m->engine->memory == TW_DEVICE)
        TW_TRY(prepare_device(b, c, failure));
    tw_runner_options options = runner_options(b, c->stream);
    /* Or a model that is already loaded would hide its cost. */
    tw_plan_forget_sessions(b->plan);
    start = tw_now_us();
    TW_TRY(tw_runner_create(b->context, m->engine, b->plan, &options, &c->runner, failure));
    m->prepare_us = tw_now_us() - start;

    tw_image input = *b->frame, output = b->result;
    if (b->rotations[TW_HOST].block)
        tw_rotation_next(&b->rotations[TW_HOST], &input, &output);
    tw_report report;
    TW_TRY(tw_runner_run(c->runner, &input, &output, &report, failure));
    m->first_run_us = report.end_to_end_us;
    if (report.note)
        tw_append(m->note, sizeof m->note, "%s", report.note);
    m->difference = b->options.skip_difference ? (tw_difference){NAN, NAN}
                                               : tw_image_difference(&b->reference, &output, 0);
    rest(c->runner);
    options.time_stages = true;
    return b->options.skip_stages
               ? TW_OK
               : tw_runner_create(b->context, m->engine, b->plan, &options, &c->stage_runner, failure);
}

static void record(contestant *c, int index, double value) {
    if (c->counts[index] < MOST_SAMPLES)
        c->samples[index][c->counts[index]++] = value;
}

static void record_run(const benchmark *b, contestant *c, pass kind, const tw_report *report) {
    if (kind == END_TO_END) {
        record(c, WALL, report->end_to_end_us);
        record(c, UPLOAD, report->upload_us);
        record(c, DOWNLOAD, report->download_us);
    }
    if (kind == RESIDENT || (kind == END_TO_END && !c->stream))
        record(c, COMPUTE, report->compute_us);
    for (int i = 0; kind == BY_STAGE && report->stages && i < b->stage_count; i++) {
        c->result->stages[i].fused_group = report->stages[i].fused_group;
        record(c, FIRST_STAGE + i, report->stages[i].compute_us);
    }
}

static tw_status sample(benchmark *b, contestant *c, pass kind, double budget_us) {
    tw_runner *runner = kind == BY_STAGE ? c->stage_runner : c->runner;
    const bool on_device = c->stream && kind != END_TO_END;
    tw_rotation *rotation = &b->rotations[on_device ? TW_DEVICE : TW_HOST];
    const double start = tw_now_us();
    /* A first run that wakes threads and clocks is dropped, unless it is too slow for that to matter. */
    for (int i = -1, kept = 0; kept < MOST_SAMPLES / TURNS && (kept == 0 || tw_now_us() - start < budget_us);
         i++) {
        tw_image input, output;
        tw_rotation_next(rotation, &input, &output);
        /* Launches queue up behind a held stream, as they would behind a stream of frames, so the events
         * time the GPU and not the host that feeds it. */
        if (on_device)
            tw_device_stream_hold(c->stream, c->hold_us);
        tw_report report;
        TW_TRY(tw_runner_run(runner, &input, &output, &report, &c->result->failure));
        if (on_device)
            c->hold_us = fmin(100 + 2 * report.compute_us, 1000);
        if (i >= 0 || (kind != BY_STAGE && report.end_to_end_us > fmax(budget_us, 1e5))) {
            record_run(b, c, kind, &report);
            kept++;
        }
    }
    return TW_OK;
}

static tw_status take_turn(benchmark *b, contestant *c, int turn) {
    /* On the CPU, end to end and resident are the same run. */
    const bool wanted[PASS_COUNT] = {!c->stream || !b->options.skip_end_to_end, c->stream != nullptr,
                                     c->stage_runner && turn == 0};
    const double turn_us = (b->options.seconds > 0 ? b->options.seconds : 0.5) * 1e6 / TURNS;
    for (pass kind = END_TO_END; kind < PASS_COUNT; kind++)
        if (wanted[kind])
            TW_TRY(sample(b, c, kind, turn_us / (wanted[END_TO_END] + wanted[RESIDENT])));
    rest(c->runner);
    return TW_OK;
}

static void summarize(const benchmark *b, const contestant *c) {
    tw_measurement *m = c->result;
    if (m->failure.status != TW_OK) {
        *m = (tw_measurement){.engine = m->engine, .failure = m->failure};
        return;
    }
    m->pinned = b->rotations[TW_HOST].pinned;
    tw_summary *const summaries[FIRST_STAGE] = {&m->end_to_end_us, &m->upload_us, &m->download_us,
                                                &m->compute_us};
    for (int i = 0; i < FIRST_STAGE + b->stage_count; i++)
        *(i < FIRST_STAGE ? summaries[i] : &m->stages[i - FIRST_STAGE].compute_us) =
            tw_summarize(c->samples[i], c->counts[i]);
}

static tw_status prepare_host(benchmark *b, const tw_measurement *measurements, int count, tw_error *error) {
    bool rotates = !b->options.skip_end_to_end;
    for (int i = 0; i < count; i++)
        rotates |= measurements[i].engine->memory == TW_HOST;
    if (!rotates)
        return tw_image_allocate(tw_plan_output(b->plan), TW_HOST, &b->result, error);
    const size_t cache = (size_t)fmin(fmax((double)tw_cpu_cache_bytes(), SMALLEST_CACHE), LARGEST_CACHE);
    return tw_rotation_create(b->plan, b->frame, TW_HOST, cache, &b->rotations[TW_HOST], error);
}

static tw_status compete(benchmark *b, tw_measurement *measurements, int count, tw_error *error) {
    b->contestants = TW_ARENA_ARRAY(&b->arena, contestant, count);
    for (int i = 0; b->contestants && i < count; i++) {
        contestant *c = &b->contestants[i];
        measurements[i] = (tw_measurement){.engine = measurements[i].engine};
        c->result = &measurements[i];
        c->samples = tw_arena_take(&b->arena, sizeof *c->samples * (size_t)(FIRST_STAGE + b->stage_count));
        c->counts = TW_ARENA_ARRAY(&b->arena, int, FIRST_STAGE + b->stage_count);
    }
    if (!b->contestants || b->arena.exhausted)
        return tw_out_of_memory(error);
    const tw_runner_options options = runner_options(b, nullptr);
    if (!b->options.skip_difference) {
        const tw_status status =
            tw_make_reference(b->context, b->plan, b->frame, &options, &b->reference, error);
        /* Where cpu lacks a stage the others are still timed. */
        b->options.skip_difference = status == TW_ERROR_UNSUPPORTED;
        if (!b->options.skip_difference)
            TW_TRY(status);
    }
    TW_TRY(prepare_host(b, measurements, count, error));
    for (int turn = -1; turn < TURNS; turn++)
        for (contestant *c = b->contestants; c < b->contestants + count; c++)
            if (c->result->failure.status == TW_OK &&
                (turn < 0 ? enter(b, c) : take_turn(b, c, turn)) == TW_CANCELLED)
                return tw_fail(error, TW_CANCELLED, "cancelled");
    for (int i = 0; i < count; i++)
        summarize(b, &b->contestants[i]);
    return TW_OK;
}

tw_status tw_measure(tw_context *context, const tw_plan *plan, const tw_image *frame,
                     const tw_measure_options *options, tw_measurement *measurements, int count,
                     tw_error *error) {
    benchmark b = {.context = context,
                   .plan = plan,
                   .frame = frame,
                   .stage_count = tw_pipeline_stage_count(tw_plan_pipeline(plan))};
    if (options)
        b.options = *options;
    const tw_status status = compete(&b, measurements, count, error);
    for (int i = 0; b.contestants && i < count; i++) {
        tw_runner_destroy(b.contestants[i].runner);
        tw_runner_destroy(b.contestants[i].stage_runner);
        if (b.contestants[i].stream)
            tw_device_stream_destroy(b.contestants[i].stream);
    }
    tw_rotation_destroy(&b.rotations[TW_HOST]);
    tw_rotation_destroy(&b.rotations[TW_DEVICE]);
    tw_image_free(&b.reference);
    tw_image_free(&b.result);
    tw_arena_free(&b.arena);
    return status;
}
