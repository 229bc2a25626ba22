/* Stages to steps. */
#include "builder.h"
#include "stages.h"
#include "text.h"

#include <stdlib.h>

static tw_status add_sources(tw_plan *plan, tw_shape input, tw_error *error) {
    const tw_pipeline *pipeline = plan->pipeline;
    const int first_file = 1 + pipeline->stage_count;
    plan->image_buffers =
        tw_arena_take(&plan->arena, sizeof(int) * (size_t)(first_file + pipeline->file_count));
    plan->networks = tw_arena_take(&plan->arena, sizeof(void *) * (size_t)pipeline->stage_count);
    tw_add_buffer(plan, (tw_shape){0}, nullptr);
    input.axes = (tw_axes){0};
    if (plan->arena.exhausted || tw_add_buffer(plan, input, nullptr) != TW_INPUT_BUFFER)
        return tw_out_of_memory(error);
    plan->image_buffers[0] = TW_INPUT_BUFFER;
    for (int i = 0; i < pipeline->file_count; i++) {
        const tw_file *file = &pipeline->files[i];
        if (!file->image.data)
            return tw_fail(error, TW_ERROR_ARGUMENT, "\"%s\" has not been attached", file->path);
        plan->image_buffers[first_file + i] = tw_add_buffer(plan, file->image.shape, file->image.data);
        if (!plan->image_buffers[first_file + i])
            return tw_out_of_memory(error);
    }
    return TW_OK;
}

static tw_status lower_stage(tw_builder *builder) {
    const tw_operator *op = builder->stage->op;
    tw_select(builder, builder->plan->image_buffers[builder->stage->input]);
    if (op->for_networks)
        return op->prepare(builder);
    const tw_axes axes = builder->plan->buffers[builder->current].shape.axes;
    if (builder->shape.planar && axes.count)
        return tw_refuse(builder, nullptr,
                         "the network's %s output is no picture; put \"classify\", \"detect\" or \"segment\" "
                         "after \"infer\"",
                         tw_format_axes(axes).text);
    bool reads_tensor = builder->shape.planar;
    for (const tw_parameter *parameter = op->parameters; parameter->name; parameter++)
        if (parameter->type == TW_IMAGE)
            reads_tensor |= builder->plan->buffers[tw_image_buffer(builder, parameter->name)].shape.planar;
    if (reads_tensor)
        return tw_refuse(builder, nullptr, "cannot take a tensor; put it before \"tensor\"");
    TW_TRY(tw_require_format(builder, op->refused_types, op->refused_channels));
    return op->prepare(builder);
}

static tw_status lower_stages(tw_plan *plan, tw_error *error) {
    const tw_pipeline *pipeline = plan->pipeline;
    plan->table_stage = -1;
    for (int i = 0; i < pipeline->stage_count; i++)
        if (pipeline->stages[i].op->columns)
            plan->table_stage = i;

    tw_builder builder = {.plan = plan, .error = error};
    tw_select(&builder, TW_INPUT_BUFFER);
    for (int i = 0; i < pipeline->stage_count; i++) {
        builder.stage = &pipeline->stages[i];
        builder.stage_index = i;
        TW_TRY(lower_stage(&builder));
        plan->image_buffers[1 + i] = builder.current;
    }
    if (builder.current == TW_INPUT_BUFFER || plan->buffers[builder.current].constant)
        TW_TRY(tw_emit(&builder, (tw_step){.kernel = TW_KERNEL_copy}));
    plan->output = builder.current;
    return TW_OK;
}

static tw_status build(tw_plan *plan, tw_shape input, bool unfused, tw_error *error) {
    TW_TRY(tw_shape_check(input, error));
    TW_TRY(add_sources(plan, input, error));
    TW_TRY(lower_stages(plan, error));
    TW_TRY(tw_plan_prune(plan, error));
    if (!unfused)
        TW_TRY(tw_plan_fold(plan, error));
    TW_TRY(tw_plan_schedule(plan, error));
    for (int i = 0; unfused && i + 1 < plan->step_count; i++)
        plan->steps[i].feeds_next_only &= plan->steps[i].last_stage == plan->steps[i + 1].first_stage;
    return TW_OK;
}

tw_status tw_plan_create(const tw_pipeline *pipeline, tw_shape input, const tw_plan_options *options,
                         tw_plan **plan, tw_error *error) {
    *plan = calloc(1, sizeof **plan);
    if (!*plan)
        return tw_out_of_memory(error);
    (*plan)->pipeline = pipeline;
    const tw_status status = build(*plan, input, options && options->unfused, error);
    if (status != TW_OK) {
        tw_plan_destroy(*plan);
        *plan = nullptr;
    }
    return status;
}

void tw_plan_destroy(tw_plan *plan) {
    if (plan)
        tw_arena_free(&plan->arena);
    free(plan);
}

const tw_pipeline *tw_plan_pipeline(const tw_plan *plan) {
    return plan->pipeline;
}
tw_shape tw_plan_shape(const tw_plan *plan, int image) {
    return plan->buffers[plan->image_buffers[image]].shape;
}
tw_shape tw_plan_output(const tw_plan *plan) {
    return plan->buffers[plan->output].shape;
}
int tw_plan_table_stage(const tw_plan *plan) {
    return plan->table_stage;
}
