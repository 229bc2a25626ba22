#include "builder.h"

#include "layout.h"
#include "stages.h"
#include "text.h"

int tw_add_buffer(tw_plan *plan, tw_shape shape, void *constant) {
    tw_buffer *buffers = tw_arena_grow(&plan->arena, plan->buffers, plan->buffer_count, sizeof *buffers);
    if (!buffers)
        return TW_NO_BUFFER;
    plan->buffers = buffers;
    buffers[plan->buffer_count] = (tw_buffer){shape, constant, -1, -1, 0};
    return plan->buffer_count++;
}

tw_status tw_add_table(tw_plan *plan, tw_type type, int width, int height, int *buffer, tw_image *table,
                       tw_error *error) {
    const tw_shape shape = {width, height, type, TW_GRAY, false};
    *table = (tw_image){tw_arena_take(&plan->arena, tw_shape_bytes(shape)), tw_shape_stride(shape), shape,
                        TW_HOST, true};
    *buffer = table->data ? tw_add_buffer(plan, shape, table->data) : TW_NO_BUFFER;
    return *buffer ? TW_OK : tw_out_of_memory(error);
}

void tw_select(tw_builder *builder, int buffer) {
    builder->current = buffer;
    builder->shape = builder->plan->buffers[buffer].shape;
    /* What a stage makes of a network's picture is an ordinary one. */
    builder->shape.axes = (tw_axes){0};
}

tw_status tw_require_fit(const tw_builder *builder, tw_shape shape) {
    const tw_status status = tw_shape_check(shape, builder->error);
    return status == TW_OK ? TW_OK
                           : tw_pipeline_blame(builder->plan->pipeline, builder->stage_index, nullptr, status,
                                               builder->error);
}

tw_status tw_emit_as(tw_builder *builder, tw_step step, tw_shape output) {
    tw_plan *plan = builder->plan;
    TW_TRY(tw_require_fit(builder, output));
    if (!step.inputs[0])
        step.inputs[0] = builder->current;
    step.first_stage = step.last_stage = builder->stage_index;
    step.args = tw_arena_copy(&plan->arena, step.args, step.args_size);
    step.output = tw_add_buffer(plan, output, nullptr);
    tw_step *steps = tw_arena_grow(&plan->arena, plan->steps, plan->step_count, sizeof step);
    if (!step.args || !step.output || !steps)
        return tw_out_of_memory(builder->error);
    plan->steps = steps;
    steps[plan->step_count++] = step;
    tw_select(builder, step.output);
    return TW_OK;
}

tw_status tw_emit(tw_builder *builder, tw_step step) {
    return tw_emit_as(builder, step, builder->shape);
}

int tw_integer(const tw_builder *builder, const char *parameter) {
    return (int)tw_real(builder, parameter);
}
double tw_real(const tw_builder *builder, const char *parameter) {
    const tw_plan *plan = builder->plan;
    return tw_stage_number_for(builder->stage, parameter, tw_plan_shape(plan, builder->stage->input).type);
}

double tw_real_or(const tw_builder *builder, const char *parameter, double unless_given) {
    return tw_stage_argument(builder->stage, parameter)->given ? tw_real(builder, parameter) : unless_given;
}

int tw_choice(const tw_builder *builder, const char *parameter) {
    return tw_stage_argument(builder->stage, parameter)->choice;
}

int tw_image_buffer(const tw_builder *builder, const char *parameter) {
    return builder->plan->image_buffers[tw_stage_argument(builder->stage, parameter)->image];
}

void tw_channel_values(const tw_builder *builder, const char *parameter, tw_channels channels,
                       bool with_alpha, double values[4]) {
    const tw_argument *argument = tw_stage_argument(builder->stage, parameter);
    const int count = argument->count == 1 ? 3 + with_alpha : argument->count;
    for (int i = 0; i < count; i++)
        values[tw_is_blue_first(channels) && i < 3 ? 2 - i : i] =
            argument->count == 1 ? tw_real(builder, parameter) : argument->list[i];
}

tw_status tw_refuse(const tw_builder *builder, const char *parameter, const char *format, ...) {
    char reason[sizeof builder->error->message];
    va_list values;
    va_start(values, format);
    tw_write_text(reason, sizeof reason, format, values);
    va_end(values);
    tw_fail(builder->error, TW_ERROR_PIPELINE, "%s: %s", builder->stage->op->name, reason);
    return tw_pipeline_blame(builder->plan->pipeline, builder->stage_index, parameter, TW_ERROR_PIPELINE,
                             builder->error);
}

tw_status tw_require_format(const tw_builder *builder, unsigned refused_types, unsigned refused_channels) {
    const tw_shape shape = builder->shape;
    if (refused_channels & TW_BIT(shape.channels)) {
        const char *cure = !(refused_channels & TW_BIT(TW_RGB))       ? "color to=rgb"
                           : TW_OTHER_SPACES & TW_BIT(shape.channels) ? "channel"
                                                                      : "gray";
        return tw_refuse(builder, nullptr, "cannot take %s; put \"%s\" before it",
                         tw_channels_name(shape.channels), cure);
    }
    if (refused_types & TW_BIT(shape.type))
        return tw_refuse(builder, nullptr, "cannot take %s; put \"convert type=u16 scale=65535\" before it",
                         tw_type_name(shape.type));
    return TW_OK;
}
