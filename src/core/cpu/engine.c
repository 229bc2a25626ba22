/* The cpu engine. Threads take strips of a segment's rows, and pass each strip through all its steps band
 * by band. What only the segment reads lives in a ring of rows that stays in the thread's cache. */
#include "division.h"
#include "infer/host_network.h"
#include "kernels.h"
#include "layout.h"
#include "ops/tone.h"
#include "pipeline/stages.h"
#include "platform_threads.h"
#include "text.h"
#include "threads.h"

#include <twinframe/measure.h>

#include <stdlib.h>

typedef struct step_state {
    tw_cpu_kernel *kernel;
    size_t scratch_offset; /* in a thread's block */
    bool streams;
    tw_plane curve; /* where it has pixels, the step is a look-up in them */
    tw_host_network *network;
} step_state;

typedef struct segment_state {
    tw_division cut;
    size_t thread_bytes;
} segment_state;

typedef struct cpu_state {
    tw_arena arena;
    const tw_plan *plan;
    tw_runner_options options;
    step_state *steps;
    segment_state *segments;
    tw_plane *planes; /* by buffer; a ring's has no data, but an offset in a thread's block */
    size_t *offsets;
    char *frames;    /* the buffers that cross a barrier */
    char *workspace; /* the running segment's thread blocks */
    tw_outcome *outcome;
    tw_team *team;
    tw_atomic *step_ns;
    double *step_us;
    tw_stage_time *stage_times;
    bool has_run; /* to its end */
} cpu_state;

/* The means of two files are the same for every frame, so they are found once and have a place of their own.
 */
static bool is_fixed(const tw_plan *plan, const tw_step *step) {
    return step->kernel == TW_KERNEL_mean_span && plan->buffers[step->inputs[0]].constant &&
           plan->buffers[step->inputs[1]].constant;
}

static tw_plane plane_for(const cpu_state *state, int buffer, char *block) {
    tw_plane plane = state->planes[buffer];
    if (block && plane.row_mask >= 0)
        plane.data = block + state->offsets[buffer];
    return plane;
}

static tw_work work_for(const cpu_state *state, int index, int threads, char *block) {
    const tw_step *step = &state->plan->steps[index];
    tw_work work = {.step = step,
                    .out = plane_for(state, step->output, block),
                    .team = state->team,
                    .threads = threads,
                    .streams = state->steps[index].streams,
                    .outcome = state->outcome,
                    .network = state->steps[index].network};
    for (int i = 0; i < TW_STEP_INPUTS && step->inputs[i]; i++)
        work.in[i] = plane_for(state, step->inputs[i], block);
    if (state->steps[index].curve.data)
        work.in[1] = state->steps[index].curve;
    work.scratch = block ? block + state->steps[index].scratch_offset : nullptr;
    return work;
}

/* The planner makes tables of 8-bit curves. Here one of 16 bits pays too, in a frame much larger than it. */
static void tabulate_curve(cpu_state *state, int index, tw_cpu_kernel *const *kernels) {
    enum { LEVELS = 65536 };
    const tw_step *step = &state->plan->steps[index];
    const tw_shape shape = state->plan->buffers[step->output].shape,
                   row = {LEVELS, 1, TW_U16, TW_GRAY, false};
    if (step->kernel != TW_KERNEL_levels || shape.type != TW_U16 ||
        ((const tw_levels_args *)step->args)->exponent == 1 ||
        tw_shape_bytes(shape) < 4 * tw_shape_bytes(row))
        return;
    uint16_t *ramp = TW_ARENA_ARRAY(&state->arena, uint16_t, 2 * LEVELS);
    if (!ramp)
        return;
    for (int level = 0; level < LEVELS; level++)
        ramp[level] = (uint16_t)level;
    tw_work work = {step, {tw_plane_of(ramp, 0, row)}, tw_plane_of(ramp + LEVELS, 0, row), .bottom = 1};
    kernels[TW_KERNEL_levels](&work);
    state->steps[index].kernel = kernels[TW_KERNEL_lookup];
    state->steps[index].curve = work.out;
}

static size_t lay_out_segment(cpu_state *state, int index, tw_cpu_kernel *const *kernels[TW_TYPE_COUNT]) {
    const tw_plan *plan = state->plan;
    const tw_segment *segment = &plan->segments[index];
    segment_state *own = &state->segments[index];
    own->cut = tw_divide_segment(plan, segment, state->options.threads);
    for (int i = segment->first_step; i < segment->first_step + segment->step_count; i++) {
        const tw_step *step = &plan->steps[i];
        if (tw_is_ring(plan, step->output)) {
            const int rows = tw_ring_rows(plan, segment, step, own->cut.band);
            state->planes[step->output].row_mask = rows - 1;
            state->offsets[step->output] = own->thread_bytes;
            own->thread_bytes += (size_t)rows * state->planes[step->output].stride;
        }
        state->steps[i] =
            (step_state){kernels[plan->buffers[step->inputs[0]].shape.type][step->kernel], own->thread_bytes};
        tabulate_curve(state, i, kernels[TW_U16]);
        tw_work sizing = work_for(state, i, own->cut.threads, nullptr);
        state->steps[i].kernel(&sizing);
        own->thread_bytes += sizing.taken;
        /* Alpha is put back after the row is made, and a later step of the segment would read it at once. */
        state->steps[i].streams = i == segment->first_step + segment->step_count - 1 &&
                                  !(step->keeps_alpha && state->planes[step->output].channels == 4) &&
                                  tw_overflows_cache(plan, step);
    }
    return own->thread_bytes *
           (size_t)(tw_is_barrier(&plan->steps[segment->first_step]) ? 1 : own->cut.threads);
}

static tw_status place_frames(cpu_state *state, tw_error *error) {
    const tw_plan *plan = state->plan;
    bool *is_frame = tw_arena_take(&state->arena, (size_t)plan->buffer_count);
    if (!is_frame)
        return tw_out_of_memory(error);
    for (int id = TW_INPUT_BUFFER; id < plan->buffer_count; id++)
        is_frame[id] = plan->buffers[id].first_segment >= 0 && id != plan->output && !tw_is_ring(plan, id);
    for (const tw_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        is_frame[step->output] &= !is_fixed(plan, step);
    size_t bytes = 0;
    TW_TRY(tw_plan_place(plan, is_frame, state->offsets, &bytes, error));
    state->frames = tw_aligned_allocate(bytes);
    if (!state->frames)
        return tw_out_of_memory(error);
    for (int id = TW_INPUT_BUFFER; id < plan->buffer_count; id++) {
        const tw_buffer *buffer = &plan->buffers[id];
        void *data = is_frame[id] ? state->frames + state->offsets[id] : buffer->constant;
        state->planes[id] = tw_plane_of(data, tw_shape_stride(buffer->shape), buffer->shape);
    }
    for (const tw_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        if (is_fixed(plan, step))
            state->planes[step->output].data =
                tw_arena_take(&state->arena, state->planes[step->output].stride);
    return state->arena.exhausted ? tw_out_of_memory(error) : TW_OK;
}

static tw_status create(tw_context *context, const tw_plan *plan, const tw_runner_options *options,
                        void **made, tw_error *error) {
    (void)context;
    tw_cpu_kernel *const *kernels[TW_TYPE_COUNT];
    TW_TRY(tw_cpu_choose_kernels(kernels, error));
    cpu_state *state = *made = calloc(1, sizeof *state);
    if (!state)
        return tw_out_of_memory(error);
    state->plan = plan;
    state->options = *options;
    state->options.threads = tw_thread_count(options->threads);
    tw_arena *arena = &state->arena;
    state->steps = TW_ARENA_ARRAY(arena, step_state, plan->step_count);
    state->step_ns = TW_ARENA_ARRAY(arena, tw_atomic, plan->step_count);
    state->step_us = TW_ARENA_ARRAY(arena, double, plan->step_count);
    state->segments = TW_ARENA_ARRAY(arena, segment_state, plan->segment_count);
    state->planes = TW_ARENA_ARRAY(arena, tw_plane, plan->buffer_count);
    state->offsets = TW_ARENA_ARRAY(arena, size_t, plan->buffer_count);
    state->stage_times = TW_ARENA_ARRAY(arena, tw_stage_time, TW_MAX_STAGES);
    state->outcome = tw_arena_take(arena, tw_outcome_bytes(plan));
    if (arena->exhausted)
        return tw_out_of_memory(error);
    TW_TRY(place_frames(state, error));

    size_t workspace_bytes = 0;
    int threads = 1;
    for (int i = 0; i < plan->segment_count; i++) {
        const size_t bytes = lay_out_segment(state, i, kernels);
        workspace_bytes = bytes > workspace_bytes ? bytes : workspace_bytes;
        threads = tw_max(threads, state->segments[i].cut.threads);
    }
    for (int i = 0; i < plan->step_count; i++)
        if (plan->steps[i].kernel == TW_KERNEL_infer)
            TW_TRY(tw_host_network_take(plan, &plan->steps[i], state->options.threads,
                                        &state->steps[i].network, error));
    state->workspace = tw_aligned_allocate(workspace_bytes);
    state->team = tw_team_create(threads);
    return state->workspace && state->team ? TW_OK : tw_out_of_memory(error);
}

static bool is_cancelled(const cpu_state *state) {
    return state->options.cancelled && state->options.cancelled(state->options.user);
}

/* `share` is the part of the machine that this call stands for. */
static void run_step(const cpu_state *state, int index, tw_work *work, double share) {
    const double start = state->options.time_stages ? tw_now_us() : 0;
    state->steps[index].kernel(work);
    if (state->options.time_stages)
        tw_atomic_add(&state->step_ns[index], (int64_t)((tw_now_us() - start) * share * 1e3));
}

typedef struct segment_run {
    const cpu_state *state;
    int index;
    tw_atomic was_cancelled;
} segment_run;

static void run_strip(void *context, tw_part strip) {
    segment_run *running = context;
    const cpu_state *state = running->state;
    const tw_segment *segment = &state->plan->segments[running->index];
    const segment_state *own = &state->segments[running->index];
    const int top = strip.first, bottom = strip.end;
    char *block = state->workspace + (size_t)strip.thread * own->thread_bytes;
    for (int y = top - own->cut.lead; y < bottom; y += own->cut.band) {
        if (is_cancelled(state)) {
            tw_atomic_store(&running->was_cancelled, true);
            return;
        }
        for (int i = segment->first_step; i < segment->first_step + segment->step_count; i++) {
            tw_work work = work_for(state, i, 1, block);
            const int reach = work.step->reach, first = tw_max(top - reach, 0);
            work.top = tw_max(y + reach, first);
            work.resumes = work.top > first;
            work.bottom = tw_min(tw_min(y + own->cut.band, bottom) + reach, segment->rows);
            if (work.top < work.bottom)
                run_step(state, i, &work, 1.0 / tw_min(own->cut.threads, own->cut.strips));
        }
    }
}

static tw_status run_segment(const cpu_state *state, int index, tw_error *error) {
    const tw_segment *segment = &state->plan->segments[index];
    const segment_state *own = &state->segments[index];
    if (tw_is_barrier(&state->plan->steps[segment->first_step])) {
        if (is_cancelled(state))
            return tw_fail(error, TW_CANCELLED, "cancelled");
        tw_work work = work_for(state, segment->first_step, own->cut.threads, state->workspace);
        work.error = error;
        run_step(state, segment->first_step, &work, 1);
        return work.status == TW_OK ? TW_OK
                                    : tw_pipeline_blame(state->plan->pipeline, work.step->first_stage,
                                                        nullptr, work.status, error);
    }
    segment_run running = {state, index};
    tw_team_run(state->team, (tw_job){run_strip, &running, segment->rows, own->cut.strips, own->cut.threads});
    return tw_atomic_load(&running.was_cancelled) ? tw_fail(error, TW_CANCELLED, "cancelled") : TW_OK;
}

static tw_status run(void *opaque, const tw_image *input, const tw_image *output, tw_report *report,
                     tw_error *error) {
    cpu_state *state = opaque;
    const tw_plan *plan = state->plan;
    const double start = tw_now_us();
    state->planes[TW_INPUT_BUFFER] = tw_plane_of(input->data, input->stride, input->shape);
    state->planes[plan->output] = tw_plane_of(output->data, output->stride, output->shape);
    *state->outcome = (tw_outcome){0};
    memset(state->step_ns, 0, sizeof(tw_atomic) * (size_t)plan->step_count);
    for (int i = 0; i < plan->segment_count; i++) {
        const bool is_known = state->has_run && is_fixed(plan, &plan->steps[plan->segments[i].first_step]);
        if (!is_known)
            TW_TRY(run_segment(state, i, error));
    }
    state->has_run = true;
    report->compute_us = tw_now_us() - start;
    if (state->options.time_stages) {
        for (int i = 0; i < plan->step_count; i++)
            state->step_us[i] = (double)tw_atomic_load(&state->step_ns[i]) * 1e-3;
        tw_stage_times(plan, state->step_us, nullptr, state->stage_times);
        report->stages = state->stage_times;
    }
    return tw_outcome_report(plan, state->outcome, report, error);
}

static void rest(void *opaque) {
    tw_team_rest(((cpu_state *)opaque)->team);
}

static void destroy(void *opaque) {
    cpu_state *state = opaque;
    for (int i = 0; state->steps && i < state->plan->step_count; i++)
        tw_host_network_leave(state->steps[i].network);
    tw_team_destroy(state->team);
    tw_aligned_free(state->frames);
    tw_aligned_free(state->workspace);
    tw_arena_free(&state->arena);
    free(state);
}

static tw_status probe(tw_context *context, tw_error *error) {
    (void)context, (void)error;
    return TW_OK;
}

const tw_engine *tw_cpu_engine(void) {
    static const tw_engine engine = {"cpu", TW_HOST, probe, create, run, rest, destroy, nullptr, nullptr};
    return &engine;
}
