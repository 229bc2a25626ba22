/* The cuda engine. A large frame crosses the bus in bands, so that the first segment's kernels overlap the
 * upload and the last one's the download. Nothing in between returns to the host. */
#include "cpu/threads.h"
#include "device.h"
#include "ferry_service.h"
#include "layout.h"
#include "ops/sample.h"
#include "program.h"
#include "text.h"
#include "transfer.h"

#include <nvtx3/nvToolsExt.h>

#include <stdlib.h>

/* The table's first rows come back with the frame; only a longer one takes a second trip. */
enum { TABLE_HEAD_BYTES = 32 << 10, MOST_COPY_THREADS = 16 };

/* Kernels that are timed together. */
typedef struct stretch {
    cudaEvent_t started, finished;
    cudaEvent_t start_mark; /* `started`, or the upload's end where that is the same moment */
    int step;
} stretch;

typedef struct cuda_state {
    tw_runner_options options;
    cudaStream_t stream;
    tw_program program;
    tw_transfer up, down;
    tw_copiers copiers;
    bool is_ferried;
    tw_ferry_service ferries;
    cudaEvent_t entered;
    stretch *stretches;
    int stretch_capacity, stretch_count;
    bool stretch_is_open;
    tw_outcome *outcome;
    bool outcome_is_pinned;
    double *step_us;
    tw_stage_time *stage_times;
} cuda_state;

static tw_status create_timers(cuda_state *state, tw_error *error) {
    tw_arena *arena = &state->program.arena;
    const int capacity = state->options.time_stages ? state->program.group_count : 2 * TW_MOST_BANDS + 2;
    state->stretches = TW_ARENA_ARRAY(arena, stretch, capacity);
    state->step_us = TW_ARENA_ARRAY(arena, double, state->program.plan->step_count);
    state->stage_times = TW_ARENA_ARRAY(arena, tw_stage_time, TW_MAX_STAGES);
    if (arena->exhausted)
        return tw_out_of_memory(error);
    TW_CUDA_TRY(cudaEventCreateWithFlags(&state->entered, cudaEventDisableTiming));
    while (state->stretch_capacity < capacity) {
        TW_CUDA_TRY(cudaEventCreate(&state->stretches[state->stretch_capacity].started));
        TW_CUDA_TRY(cudaEventCreate(&state->stretches[state->stretch_capacity++].finished));
    }
    return TW_OK;
}

static tw_status create(tw_context *context, const tw_plan *plan, const tw_runner_options *options,
                        void **made, tw_error *error) {
    cuda_state *state = *made = calloc(1, sizeof *state);
    if (!state)
        return tw_out_of_memory(error);
    state->options = *options;
    state->stream = options->stream;
    if (!state->stream)
        TW_TRY(tw_device_stream_create((void **)&state->stream, error));
    TW_TRY(tw_program_create(&state->program, context, plan, state->stream, error));
    state->copiers.count = tw_min(tw_thread_count(options->threads), MOST_COPY_THREADS);
    TW_TRY(tw_transfer_create(&state->up, true, state->program.planes[TW_INPUT_BUFFER],
                              tw_plan_shape(plan, 0), &state->copiers, error));
    TW_TRY(tw_transfer_create(&state->down, false, state->program.planes[plan->output], tw_plan_output(plan),
                              &state->copiers, error));
    TW_TRY(tw_ferry_service_create(&state->ferries, &state->program, &state->up, &state->down, error));
    if (plan->table_stage >= 0) {
        state->outcome = tw_aligned_allocate(tw_outcome_bytes(plan) + TABLE_HEAD_BYTES);
        if (!state->outcome)
            return tw_out_of_memory(error);
        state->outcome_is_pinned = tw_device_pin(state->outcome, TABLE_HEAD_BYTES);
    }
    TW_TRY(create_timers(state, error));
    return tw_cuda_status(cudaStreamSynchronize(state->stream), error);
}

static void destroy(void *opaque) {
    cuda_state *state = opaque;
    for (int i = 0; i < state->stretch_capacity; i++) {
        cudaEventDestroy(state->stretches[i].started);
        if (state->stretches[i].finished)
            cudaEventDestroy(state->stretches[i].finished);
    }
    if (state->entered)
        cudaEventDestroy(state->entered);
    if (state->outcome_is_pinned)
        tw_device_unpin(state->outcome);
    tw_aligned_free(state->outcome);
    tw_ferry_service_destroy(&state->ferries);
    tw_transfer_destroy(&state->up);
    tw_transfer_destroy(&state->down);
    tw_team_destroy(state->copiers.team);
    tw_program_destroy(&state->program);
    if (state->stream && !state->options.stream)
        tw_device_stream_destroy(state->stream);
    free(state);
}

static tw_status close_stretch(cuda_state *state, tw_error *error) {
    if (!state->stretch_is_open)
        return TW_OK;
    state->stretch_is_open = false;
    return tw_cuda_status(cudaEventRecord(state->stretches[state->stretch_count++].finished, state->stream),
                          error);
}

static tw_status launch_group(cuda_state *state, const tw_group *group, int top, int bottom,
                              tw_error *error) {
    const tw_plan *plan = state->program.plan;
    if (!state->stretch_is_open && !state->is_ferried) {
        state->stretch_is_open = true;
        stretch *opened = &state->stretches[state->stretch_count];
        const bool follows_copy =
            state->stretch_count == 0 && state->up.band_count > 0 && state->up.stream == state->stream;
        opened->step = group->main;
        opened->start_mark = follows_copy ? state->up.ended : opened->started;
        if (!follows_copy)
            TW_CUDA_TRY(cudaEventRecord(opened->started, state->stream));
    }
    const bool has_stages = tw_pipeline_stage_count(plan->pipeline) > 0;
    nvtxRangePushA(has_stages
                       ? tw_pipeline_stage(plan->pipeline, plan->steps[group->main].first_stage)->op->name
                       : "copy");
    const tw_status status = tw_program_launch(&state->program, group, top, bottom, error);
    nvtxRangePop();
    return status == TW_OK && state->options.time_stages ? close_stretch(state, error) : status;
}

static tw_status upload_rows(cuda_state *state, int end, int bands, tw_error *error) {
    tw_transfer *up = &state->up;
    const int rows = tw_shape_rows(up->view.shape);
    end = tw_min(end, rows);
    if (end <= tw_transfer_rows_done(up))
        return TW_OK;
    TW_TRY(close_stretch(state, error));
    /* Staging overlaps the copy only piece by piece, even where the kernels need every row at once. */
    const int piece = up->is_staged && up->band_count == 0 && end == rows ? (rows + bands - 1) / bands : rows;
    while (tw_transfer_rows_done(up) < end)
        TW_TRY(tw_transfer_rows(up, tw_min(tw_transfer_rows_done(up) + piece, end),
                                up->band_count == 0 && bands > 1 ? state->entered : nullptr, error));
    if (up->stream != state->stream)
        TW_CUDA_TRY(cudaStreamWaitEvent(state->stream, up->band_done[up->band_count - 1], 0));
    return TW_OK;
}

static tw_status download_rows(cuda_state *state, int end, int bands, tw_error *error) {
    tw_transfer *down = &state->down;
    TW_TRY(close_stretch(state, error));
    const int piece = down->is_staged && down->band_count == 0 && end == tw_shape_rows(down->view.shape)
                          ? (end + bands - 1) / bands
                          : end;
    while (tw_transfer_rows_done(down) < end)
        TW_TRY(tw_transfer_rows(down, tw_min(tw_transfer_rows_done(down) + piece, end),
                                state->stretches[state->stretch_count - 1].finished, error));
    return TW_OK;
}

/* More bands hide more of the first and last copy, and each costs about as much as 200 kB on the bus. */
static int best_band_count(const tw_image *input, const tw_image *output) {
    const size_t up = input->memory == TW_HOST ? tw_shape_bytes(input->shape) : 0;
    const size_t down = output->memory == TW_HOST ? tw_shape_bytes(output->shape) : 0;
    return tw_clamp((int)sqrt((double)(up + down) / 6e5), 1, TW_MOST_BANDS);
}

static tw_status heed_cancel(const cuda_state *state, tw_error *error) {
    return state->options.cancelled && state->options.cancelled(state->options.user)
               ? tw_fail(error, TW_CANCELLED, "cancelled")
               : TW_OK;
}

static tw_status queue_segment(cuda_state *state, int index, int bands, const tw_group **next,
                               tw_error *error) {
    const tw_plan *plan = state->program.plan;
    const tw_segment *segment = &plan->segments[index];
    const tw_group *first = *next, *end = first;
    while (end < state->program.groups + state->program.group_count &&
           end->first < segment->first_step + segment->step_count)
        end++;
    *next = end;
    const bool follows_upload = index == 0 && segment->input_reach < segment->rows && !state->up.is_direct;
    const bool leads_download = index == plan->buffers[plan->output].first_segment &&
                                index == plan->segment_count - 1 && !state->down.is_direct &&
                                !tw_is_barrier(&plan->steps[segment->first_step]);
    const int band = (int)tw_align(
        (size_t)(segment->rows - 1) / (size_t)(follows_upload || leads_download ? bands : 1) + 1, 32);
    for (int top = 0; top < segment->rows; top += band) {
        TW_TRY(heed_cancel(state, error));
        const int bottom = tw_min(top + band, segment->rows);
        TW_TRY(upload_rows(
            state, follows_upload && bottom < segment->rows ? bottom + segment->input_reach : INT32_MAX,
            bands, error));
        for (const tw_group *group = first; group < end; group++)
            TW_TRY(launch_group(state, group, top, bottom, error));
        if (leads_download)
            TW_TRY(download_rows(state, bottom, bands, error));
    }
    return TW_OK;
}

static size_t table_head_bytes(const cuda_state *state) {
    const size_t bytes = tw_outcome_bytes(state->program.plan);
    return bytes < TABLE_HEAD_BYTES ? bytes : TABLE_HEAD_BYTES;
}

static tw_status queue_bands(cuda_state *state, int bands, tw_error *error) {
    const tw_program *program = &state->program;
    /* The frame may be the result of what the caller has queued. */
    if (bands > 1)
        TW_CUDA_TRY(cudaEventRecord(state->entered, state->stream));
    const tw_group *next = program->groups;
    for (int i = 0; i < program->plan->segment_count; i++)
        TW_TRY(queue_segment(state, i, bands, &next, error));
    return download_rows(state, tw_shape_rows(state->down.view.shape), bands, error);
}

static tw_status queue_ferries(cuda_state *state, tw_error *error) {
    const tw_program *program = &state->program;
    TW_TRY(heed_cancel(state, error));
    TW_TRY(tw_ferry_service_upload(&state->ferries, error));
    for (const tw_group *group = program->groups; group < program->groups + program->group_count; group++)
        TW_TRY(launch_group(state, group, 0, program->planes[program->plan->steps[group->last].output].height,
                            error));
    return tw_ferry_service_download(&state->ferries, error);
}

/* Where the caller keeps several frames in flight, they overlap each other and need no bands. */
static tw_status queue_frame(cuda_state *state, const tw_image *input, const tw_image *output, bool is_alone,
                             tw_error *error) {
    tw_program *program = &state->program;
    const bool wants_ferry =
        !state->options.time_stages && tw_ferry_service_pays(&state->ferries, input, output);
    const int bands =
        is_alone && !state->options.time_stages && !wants_ferry ? best_band_count(input, output) : 1;
    const tw_route route = wants_ferry ? TW_BY_FERRY : bands > 1 ? TW_IN_BANDS : TW_IN_ORDER;
    state->stretch_count = 0;
    state->stretch_is_open = false;
    TW_TRY(
        tw_transfer_begin(&state->up, input, state->stream, route, &program->planes[TW_INPUT_BUFFER], error));
    TW_TRY(tw_transfer_begin(&state->down, output, state->stream, route,
                             &program->planes[program->plan->output], error));
    state->is_ferried = wants_ferry && state->up.mapped && (state->down.mapped || state->down.is_direct);
    if (state->outcome)
        TW_CUDA_TRY(cudaMemsetAsync(program->outcome, 0, sizeof(tw_outcome), state->stream));
    TW_TRY(state->is_ferried ? queue_ferries(state, error) : queue_bands(state, bands, error));
    if (state->outcome)
        TW_CUDA_TRY(cudaMemcpyAsync(state->outcome, program->outcome, table_head_bytes(state),
                                    cudaMemcpyDeviceToHost, state->stream));
    return TW_OK;
}

static tw_status fetch_table(cuda_state *state, tw_report *report, tw_error *error) {
    TW_CUDA_TRY(cudaStreamSynchronize(state->stream));
    TW_TRY(tw_outcome_report(state->program.plan, state->outcome, report, error));
    const size_t head = table_head_bytes(state);
    const size_t bytes = sizeof(tw_outcome) + sizeof(double) * (size_t)report->table.row_count *
                                                  (size_t)report->table.column_count;
    if (bytes <= head)
        return TW_OK;
    TW_CUDA_TRY(cudaMemcpyAsync((char *)state->outcome + head, (char *)state->program.outcome + head,
                                bytes - head, cudaMemcpyDeviceToHost, state->stream));
    return tw_cuda_status(cudaStreamSynchronize(state->stream), error);
}

/* In the order in which the parts end, so that reading one's time overlaps the next. */
static tw_status collect_bands(cuda_state *state, tw_report *report, tw_error *error) {
    if (!state->down.is_staged)
        TW_TRY(tw_transfer_finish(&state->up, &report->upload_us, error));
    else
        TW_TRY(tw_transfer_finish(&state->down, &report->download_us, error));
    for (const stretch *timed = state->stretches; timed < state->stretches + state->stretch_count; timed++) {
        TW_CUDA_TRY(cudaEventSynchronize(timed->finished));
        state->step_us[timed->step] = 0;
        TW_TRY(tw_add_elapsed(timed->start_mark, timed->finished, &state->step_us[timed->step], error));
        report->compute_us += state->step_us[timed->step];
    }
    if (state->down.is_staged)
        TW_TRY(tw_transfer_finish(&state->up, &report->upload_us, error));
    else
        TW_TRY(tw_transfer_finish(&state->down, &report->download_us, error));
    if (state->options.time_stages) {
        tw_stage_times(state->program.plan, state->step_us, state->program.joined, state->stage_times);
        report->stages = state->stage_times;
    }
    return TW_OK;
}

/* After a failure the caller's views must be its own again. */
static tw_status drained(const cuda_state *state, tw_status status) {
    if (status != TW_OK) {
        cudaStreamSynchronize(state->up.side_stream);
        cudaStreamSynchronize(state->stream);
        cudaStreamSynchronize(state->down.side_stream);
    }
    return status;
}

static tw_status start(void *state, const tw_image *input, const tw_image *output, tw_error *error) {
    return drained(state, queue_frame(state, input, output, false, error));
}

static tw_status finish(void *opaque, tw_report *report, tw_error *error) {
    cuda_state *state = opaque;
    report->note = state->program.note[0] ? state->program.note : nullptr;
    TW_TRY(drained(state, state->is_ferried ? tw_ferry_service_finish(&state->ferries, report, error)
                                            : collect_bands(state, report, error)));
    return state->outcome ? drained(state, fetch_table(state, report, error)) : TW_OK;
}

static tw_status run(void *state, const tw_image *input, const tw_image *output, tw_report *report,
                     tw_error *error) {
    TW_TRY(drained(state, queue_frame(state, input, output, true, error)));
    return finish(state, report, error);
}

static tw_status probe(tw_context *context, tw_error *error) {
    return tw_context_gpu(context, nullptr, error);
}

const tw_engine *tw_cuda_engine(void) {
    static const tw_engine engine = {"cuda", TW_DEVICE, probe, create, run, nullptr, destroy, start, finish};
    return &engine;
}
