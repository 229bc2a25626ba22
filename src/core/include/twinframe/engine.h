/* Engines run plans. A runner is one plan prepared on one engine: one thread at a time may use it, and after
 * its first frame it allocates nothing. Its context and plan must outlive it. */
#ifndef TWINFRAME_ENGINE_H
#define TWINFRAME_ENGINE_H

#include "plan.h"

TW_BEGIN_DECLARATIONS

enum { TW_MAX_TABLE_ROWS = 1000000, TW_MAX_THREADS = 1024 };

typedef struct tw_runner tw_runner;

typedef struct tw_runner_options {
    int threads;      /* CPU engines, and copies of pageable frames; 0 takes every core */
    void *stream;     /* GPU engines: a cudaStream_t to work on; NULL makes one */
    bool time_stages; /* fills tw_report.stages, which costs a little time */
    /* Asked between bands, possibly from several threads; true ends the run with TW_CANCELLED. */
    bool (*cancelled)(void *user);
    void *user;
} tw_runner_options;

typedef struct tw_table {
    const char *const *columns; /* NULL when the pipeline yields no table */
    int column_count, row_count;
    const double *cells;       /* row-major, in host memory */
    const char *const *labels; /* the names that the column "class" counts; NULL without a labels file */
} tw_table;

typedef struct tw_stage_time {
    int fused_group;   /* from 0; stages that run as one share it */
    double compute_us; /* of the whole group: count it once */
} tw_stage_time;

/* What it points to belongs to the runner, until the next run. */
typedef struct tw_report {
    double end_to_end_us;                      /* wall time of the call */
    double upload_us, compute_us, download_us; /* on a GPU from events; with overlap they add up to more */
    const tw_stage_time *stages;               /* one for each stage, or NULL without time_stages */
    tw_table table;
    const char
        *note; /* what a reader of these times must know, such as a GPU engine's use of the CPU; or NULL */
} tw_report;

typedef struct tw_engine {
    const char *name;
    tw_memory memory; /* where it computes; an engine on the device takes host views too */
    /* TW_ERROR_UNAVAILABLE, with the reason, when it cannot run on this machine. */
    tw_status (*probe)(tw_context *context, tw_error *error);
    /* TW_ERROR_UNSUPPORTED when it lacks a stage. If it fails after setting `state`, destroy is called. */
    tw_status (*create)(tw_context *context, const tw_plan *plan, const tw_runner_options *options,
                        void **state, tw_error *error);
    /* Gets checked views and a zeroed report, fills all but end_to_end_us, and returns when it is done. */
    tw_status (*run)(void *state, const tw_image *input, const tw_image *output, tw_report *report,
                     tw_error *error);
    /* Stops its idle threads from spinning during another engine's turn. May be NULL. */
    void (*rest)(void *state);
    void (*destroy)(void *state);
    /* `run` in two halves, of which the first need not wait. Both may be NULL. */
    tw_status (*start)(void *state, const tw_image *input, const tw_image *output, tw_error *error);
    tw_status (*finish)(void *state, tw_report *report, tw_error *error);
} tw_engine;

const tw_engine *tw_cpu_engine(void);
const tw_engine *tw_cuda_engine(void); /* in a build without CUDA it is unavailable, and says so */

/* Probes the engine first. `options` may be NULL. */
tw_status tw_runner_create(tw_context *context, const tw_engine *engine, const tw_plan *plan,
                           const tw_runner_options *options, tw_runner **runner, tw_error *error);
void tw_runner_destroy(tw_runner *runner);

/* The views have the plan's input and output shapes and do not overlap. Bytes outside them are neither read
 * nor written. `report` may be NULL. */
tw_status tw_runner_run(tw_runner *runner, const tw_image *input, const tw_image *output, tw_report *report,
                        tw_error *error);
void tw_runner_rest(tw_runner *runner);

/* tw_runner_run in two halves. `cuda` works between them, so one thread that takes turns with six runners
 * keeps the bus busy both ways; other engines do all the work in the first. A runner has one frame in flight,
 * whose pixels are the runner's until tw_runner_finish returns. A start that fails needs no finish. */
tw_status tw_runner_start(tw_runner *runner, const tw_image *input, const tw_image *output, tw_error *error);
tw_status tw_runner_finish(tw_runner *runner, tw_report *report, tw_error *error);

TW_END_DECLARATIONS
#endif
