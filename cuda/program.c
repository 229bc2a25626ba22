#include "program.h"

#include "blas.h"
#include "device_network.h"
#include "layout.h"
#include "ops/color.h"
#include "pipeline/stages.h"
#include "plugin/step.h"
#include "text.h"

#define TW_LAUNCHER(name) [TW_KERNEL_##name] = tw_cuda_##name,
#define TW_POINT_LAUNCHER(name, ...) TW_LAUNCHER(name)
static tw_launcher *const launchers[TW_KERNEL_COUNT] = {TW_SAMPLE_KERNELS(TW_POINT_LAUNCHER) TW_PIXEL_KERNELS(
    TW_POINT_LAUNCHER) TW_ROW_KERNELS(TW_LAUNCHER) TW_FRAME_KERNELS(TW_LAUNCHER)};

static tw_after after_step(const tw_program *program, const tw_step *step) {
    const bool other_first = step->inputs[0] != step[-1].output;
    tw_after after = tw_after_of(step, program->planes[step->inputs[!other_first]],
                                 program->planes[step->output].channels);
    after.other_first = other_first;
    return after;
}

static tw_launch launch_for(const tw_program *program, const tw_group *group) {
    const tw_step *steps = program->plan->steps, *step = &steps[group->main];
    tw_launch launch = {.step = step,
                        .out = program->planes[steps[group->last].output],
                        .device = &program->device,
                        .stream = program->stream,
                        .outcome = program->outcome,
                        .scratch = program->scratch,
                        .zeroed = program->zeroed};
    for (int i = 0; i < TW_STEP_INPUTS; i++)
        launch.in[i] = program->planes[step->inputs[i]];
    launch.in[0] = program->planes[steps[group->first].inputs[0]];
    launch.before = group->lead < group->main ? &steps[group->lead] : nullptr;
    if (group->first < group->lead) {
        launch.loads_gray = true;
        launch.blue_first = ((const tw_gray_args *)steps[group->first].args)->blue_first;
    }
    for (int i = group->main + 1; i <= group->last; i++)
        launch.after[launch.after_count++] = after_step(program, &steps[i]);
    return launch;
}

tw_status tw_program_launch(const tw_program *program, const tw_group *group, int top, int bottom,
                            tw_error *error) {
    tw_launch launch = launch_for(program, group);
    const int reach = program->plan->steps[group->last].reach;
    launch.top = top ? top + reach : 0;
    launch.bottom = tw_min(bottom + reach, launch.out.height);
    launch.error = error;
    if (launch.top < launch.bottom)
        launchers[launch.step->kernel](&launch);
    if (launch.status != TW_OK)
        return tw_pipeline_blame(program->plan->pipeline, launch.step->first_stage, nullptr, launch.status,
                                 error);
    return tw_cuda_status(launch.result, error);
}

static tw_launch size_steps(const tw_program *program, int lead, int main_step) {
    tw_launch launch = launch_for(program, &(tw_group){lead, lead, main_step, main_step});
    launch.sizing = true;
    launch.bottom = launch.out.height;
    launchers[launch.step->kernel](&launch);
    return launch;
}

static bool leads_next(const tw_step *step) {
    return step->feeds_next_only && step[1].inputs[0] == step->output;
}

static bool can_load_as_gray(const tw_program *program, int index) {
    const tw_step *step = &program->plan->steps[index];
    return step->kernel == TW_KERNEL_gray && leads_next(step) &&
           program->planes[step->output].type == TW_U8 &&
           (size_steps(program, index + 1, index + 1).abilities & TW_LOADS_GRAY);
}

static bool can_run_ahead(const tw_program *program, int index) {
    return leads_next(&program->plan->steps[index]) &&
           (size_steps(program, index, index + 1).abilities & TW_TAKES_BEFORE);
}

static void form_groups(tw_program *program, size_t *scratch_bytes, size_t *zeroed_bytes) {
    const tw_step *steps = program->plan->steps;
    for (int first = 0; first < program->plan->step_count;) {
        const int lead = first + can_load_as_gray(program, first),
                  main_step = lead + can_run_ahead(program, lead);
        const tw_launch sized = size_steps(program, lead, main_step);
        *scratch_bytes = sized.scratch_taken > *scratch_bytes ? sized.scratch_taken : *scratch_bytes;
        *zeroed_bytes = sized.zeroed_taken > *zeroed_bytes ? sized.zeroed_taken : *zeroed_bytes;
        int last = main_step;
        while ((sized.abilities & TW_RUNS_AFTER) && last - main_step < TW_MOST_AFTER &&
               steps[last].feeds_next_only && tw_is_sample_step(&steps[last + 1]))
            last++;
        program->groups[program->group_count++] = (tw_group){first, lead, main_step, last};
        for (; first <= last; first++)
            program->joined[first] = first < last;
    }
}

static size_t reserve(size_t *total, size_t bytes) {
    const size_t offset = *total;
    *total += tw_align(bytes, 256);
    return offset;
}

static tw_status allocate(tw_program *program, size_t scratch_bytes, size_t zeroed_bytes, tw_error *error) {
    const tw_plan *plan = program->plan;
    bool *is_stored = TW_ARENA_ARRAY(&program->arena, bool, plan->buffer_count);
    size_t *offsets = TW_ARENA_ARRAY(&program->arena, size_t, plan->buffer_count), total = 0;
    if (program->arena.exhausted)
        return tw_out_of_memory(error);
    for (int i = 0; i < plan->step_count; i++)
        is_stored[plan->steps[i].output] = !program->joined[i] && plan->steps[i].output != plan->output;
    TW_TRY(tw_plan_place(plan, is_stored, offsets, &total, error));
    for (int id = TW_INPUT_BUFFER; id < plan->buffer_count; id++)
        if (id == TW_INPUT_BUFFER || id == plan->output || plan->buffers[id].constant)
            offsets[id] = reserve(&total, tw_shape_bytes(plan->buffers[id].shape));
    const size_t scratch = reserve(&total, scratch_bytes), zeroed = reserve(&total, zeroed_bytes),
                 outcome = reserve(&total, tw_outcome_bytes(plan));

    TW_CUDA_TRY(cudaMalloc((void **)&program->memory, total));
    program->scratch = program->memory + scratch;
    program->zeroed = program->memory + zeroed;
    program->outcome = (tw_outcome *)(program->memory + outcome);
    TW_CUDA_TRY(cudaMemsetAsync(program->zeroed, 0, zeroed_bytes, program->stream));
    for (int id = TW_INPUT_BUFFER; id < plan->buffer_count; id++) {
        const tw_buffer *buffer = &plan->buffers[id];
        program->planes[id].data = program->memory + offsets[id];
        if (buffer->constant)
            TW_CUDA_TRY(cudaMemcpyAsync(program->planes[id].data, buffer->constant,
                                        tw_shape_bytes(buffer->shape), cudaMemcpyHostToDevice,
                                        program->stream));
    }
    return TW_OK;
}

static tw_status describe_device(tw_program *program, tw_context *context, tw_error *error) {
    int index = 0, shared_bytes = 0;
    TW_CUDA_TRY(cudaGetDevice(&index));
    TW_CUDA_TRY(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, index));
    TW_CUDA_TRY(
        cudaDeviceGetAttribute(&program->device.multiprocessors, cudaDevAttrMultiProcessorCount, index));
    TW_CUDA_TRY(cudaDeviceGetAttribute(&program->device.threads_per_multiprocessor,
                                       cudaDevAttrMaxThreadsPerMultiProcessor, index));
    program->device.shared_bytes = (size_t)shared_bytes;
    program->device.overlaps_launches = tw_cuda_kernels_wait();
    for (int i = 0; i < program->plan->step_count; i++)
        if (program->plan->steps[i].kernel == TW_KERNEL_match)
            return tw_blas_create(context, program->stream, &program->device.blas, error);
    return TW_OK;
}

static tw_status take_networks(tw_program *program, tw_error *error) {
    const tw_plan *plan = program->plan;
    program->device.networks = tw_arena_take(&program->arena, sizeof(void *) * TW_MAX_STAGES);
    if (!program->device.networks)
        return tw_out_of_memory(error);
    for (const tw_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        if (step->kernel == TW_KERNEL_infer)
            TW_TRY(tw_device_network_take(plan, step, &program->device.networks[step->first_stage],
                                          program->note, sizeof program->note, error));
    return TW_OK;
}

tw_status tw_program_create(tw_program *program, tw_context *context, const tw_plan *plan,
                            cudaStream_t stream, tw_error *error) {
    TW_TRY(tw_plugin_require_gpu(plan, error));
    program->plan = plan;
    program->stream = stream;
    program->groups = TW_ARENA_ARRAY(&program->arena, tw_group, plan->step_count);
    program->joined = TW_ARENA_ARRAY(&program->arena, bool, plan->step_count);
    program->planes = TW_ARENA_ARRAY(&program->arena, tw_plane, plan->buffer_count);
    if (program->arena.exhausted)
        return tw_out_of_memory(error);
    TW_TRY(describe_device(program, context, error));
    TW_TRY(take_networks(program, error));
    for (int id = TW_INPUT_BUFFER; id < plan->buffer_count; id++)
        program->planes[id] =
            tw_plane_of(nullptr, tw_shape_stride(plan->buffers[id].shape), plan->buffers[id].shape);
    size_t scratch_bytes = 0, zeroed_bytes = 0;
    form_groups(program, &scratch_bytes, &zeroed_bytes);
    return allocate(program, scratch_bytes, zeroed_bytes, error);
}

void tw_program_destroy(tw_program *program) {
    for (int stage = 0; program->device.networks && stage < TW_MAX_STAGES; stage++)
        tw_device_network_leave(program->device.networks[stage]);
    tw_blas_destroy(program->device.blas);
    cudaFree(program->memory);
    tw_arena_free(&program->arena);
}
