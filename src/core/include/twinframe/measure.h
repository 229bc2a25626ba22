/* Statistics, differences, and the benchmark in which engines take turns. */
#ifndef TWINFRAME_MEASURE_H
#define TWINFRAME_MEASURE_H

#include "engine.h"

TW_BEGIN_DECLARATIONS

typedef struct tw_summary {
    double median, p99;
    int count;
    double p25, p75; /* the middle half of the samples lies between these */
} tw_summary;

/* Sorts `samples`. */
tw_summary tw_summarize(double *samples, int count);

typedef struct tw_difference {
    double largest; /* in the image's units; infinite where only one side is NaN or infinite */
    double share;   /* of the pixels, those that differ by more than the allowance */
} tw_difference;

/* Takes two host views of one shape. Integer hue is compared around its circle. */
tw_difference tw_image_difference(const tw_image *a, const tw_image *b, double allowance);

typedef struct tw_measure_options {
    int threads;    /* of the CPU engines; 0 takes every core */
    double seconds; /* to sample each engine for; 0 is half a second */
    bool pageable;  /* keeps host frames unpinned, as a caller's own buffers would be */
    bool skip_end_to_end, skip_stages, skip_difference;
    bool (*cancelled)(void *user);
    void *user;
} tw_measure_options;

typedef struct tw_stage_summary {
    int fused_group;
    tw_summary compute_us; /* of the whole group */
} tw_stage_summary;

typedef struct tw_measurement {
    const tw_engine *engine; /* set by the caller; tw_measure fills the rest */
    tw_error failure;        /* unless its status is TW_OK there are no figures, and it says why */
    double start_us, prepare_us, first_run_us; /* first-call costs: probe, runner, first frame */
    bool pinned;
    tw_summary end_to_end_us, upload_us, download_us; /* host memory to host memory */
    tw_summary compute_us;    /* the whole pipeline, with input and output resident on the engine */
    tw_difference difference; /* against the cpu engine; NaN when skipped */
    tw_stage_summary stages[TW_MAX_STAGES];
    char note[256]; /* as in tw_report; empty without one */
} tw_measurement;

/* Times each engine on copies of `frame`, back to back, rotating through enough of them to overflow the
 * caches. An engine that fails gets its `failure`; the call fails only when nothing can be measured.
 * `options` may be NULL. */
tw_status tw_measure(tw_context *context, const tw_plan *plan, const tw_image *frame,
                     const tw_measure_options *options, tw_measurement *measurements, int count,
                     tw_error *error);

/* Times what bounds a GPU pipeline that reads and writes so many bytes. For TW_DEVICE that is a device copy
 * with as much traffic; for TW_HOST, the pinned upload and download at once. */
tw_status tw_measure_floor(tw_context *context, tw_memory memory, size_t read, size_t written,
                           tw_summary *microseconds, tw_error *error);

typedef struct tw_stream_measurement {
    tw_summary frame_us; /* from one frame's end to the next one's */
    tw_summary bus_us;   /* the same for its upload and download alone, back to back and both ways at once */
    tw_difference difference; /* against the cpu engine */
} tw_stream_measurement;

/* Times `cuda` on a stream of pinned copies of `frame`, six of them in flight. `seconds` is how long to
 * sample. */
tw_status tw_measure_stream(tw_context *context, const tw_plan *plan, const tw_image *frame, double seconds,
                            tw_stream_measurement *measurement, tw_error *error);

/* Who is faster. A lead takes medians 10% apart whose middle halves do not overlap. */
typedef enum tw_lead { TW_NO_CONTEST, TW_LEVEL, TW_FIRST_LEADS, TW_SECOND_LEADS } tw_lead;
tw_lead tw_lead_of(tw_summary first, tw_summary second);

/* The measurement that speaks for one side, or NULL where no engine of it was timed end to end. For TW_HOST
 * it is the fastest; for TW_DEVICE it is cuda's, and another's only without that. */
const tw_measurement *tw_champion(const tw_measurement *measurements, int count, tw_memory side);

/* One sentence: the GPU end to end against the fastest CPU engine, and what dominates. Without a GPU it says
 * why and compares the CPU engines. `pipeline` gives the stages their names, and may be NULL. */
void tw_verdict(const tw_pipeline *pipeline, const tw_measurement *measurements, int count, char *text,
                size_t size);

/* Two rivals' times at one image size. A count of 0 means that one was not timed. */
typedef struct tw_duel {
    double pixels;
    tw_summary first, second;
} tw_duel;

typedef struct tw_crossing {
    double pixels;    /* where the medians meet, interpolated on logarithmic axes */
    int below, above; /* the duels on either side that have a lead */
} tw_crossing;

/* Finds where the lead changes hands among duels of rising size, and returns how often. Level duels change
 * nothing, so noise makes no crossing. `crossings` has room for `count`. */
int tw_find_crossings(const tw_duel *duels, int count, tw_crossing *crossings);

/* Three figures and a unit, in UTF-8: "1.25 ms". */
typedef struct tw_duration {
    char text[32];
} tw_duration;
tw_duration tw_format_duration(double microseconds);

/* A monotonic clock. */
double tw_now_us(void);

TW_END_DECLARATIONS
#endif
