#include "step.h"

#include "cpu/kernels.h"
#include "pipeline/builder.h"
#include "pipeline/stages.h"

#include <twinframe/plugin_host.h>

bool tw_operator_is_from_plugin(const tw_operator *op) {
    return op->prepare == tw_plugin_prepare;
}

static tw_plugin_format format_of(tw_shape shape) {
    return (tw_plugin_format){shape.width, shape.height, shape.type, shape.channels,
                              tw_channel_count(shape.channels)};
}

tw_status tw_plugin_prepare(tw_builder *b) {
    const tw_operator *op = b->stage->op;
    const tw_plugin_format input = format_of(b->shape);
    tw_plugin_args args = {((const tw_hosted_operator *)op)->plugin, {.input = input, .output = input}};
    tw_plugin_stage *stage = &args.stage;
    for (int i = 0; i < tw_parameter_count(op); i++) {
        const char *name = op->parameters[i].name;
        stage->values[i] = op->parameters[i].type == TW_CHOICE ? tw_choice(b, name) : tw_real(b, name);
    }
    const char *refusal = args.plugin->prepare ? args.plugin->prepare(stage) : nullptr;
    if (refusal)
        return tw_refuse(b, nullptr, "%s", refusal);

    const tw_shape output = {stage->output.width, stage->output.height, stage->output.type,
                             stage->output.channels, false};
    if ((unsigned)output.type >= TW_TYPE_COUNT || (unsigned)output.channels >= TW_CHANNELS_COUNT)
        return tw_refuse(b, nullptr, "the plugin asks for an output format that does not exist");
    if (stage->radius < TW_PLUGIN_ANY_ROW || stage->radius > TW_PLUGIN_LONGEST_RADIUS)
        return tw_refuse(b, nullptr, "the plugin's radius must be from 0 to %d, or TW_PLUGIN_ANY_ROW, not %d",
                         TW_PLUGIN_LONGEST_RADIUS, stage->radius);
    stage->input = input;
    stage->output = format_of(output);
    const bool whole = stage->radius == TW_PLUGIN_ANY_ROW || output.height != input.height;
    return tw_emit_as(
        b,
        (tw_step){
            .kernel = TW_KERNEL_plugin, .halo = whole ? 0 : stage->radius, .whole = whole, TW_ARGS(args)},
        output);
}

static tw_plugin_plane plane_for_plugin(tw_plane plane) {
    return (tw_plugin_plane){plane.data, plane.stride, plane.row_mask};
}

tw_plugin_work tw_plugin_work_for(const tw_plugin_args *args, tw_plane in, tw_plane out, int top,
                                  int bottom) {
    return (tw_plugin_work){args->stage, plane_for_plugin(in), plane_for_plugin(out), top, bottom};
}

void tw_plugin_rows(tw_work *work) {
    if (tw_is_sizing(work))
        return;
    const tw_plugin_args *args = work->step->args;
    const tw_plugin_work rows = tw_plugin_work_for(args, work->in[0], work->out, work->top, work->bottom);
    args->plugin->cpu(&rows);
}

tw_status tw_plugin_require_gpu(const tw_plan *plan, tw_error *error) {
    for (const tw_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        const tw_plugin_args *args = step->args;
        if (step->kernel == TW_KERNEL_plugin && !args->plugin->gpu)
            return tw_pipeline_blame(plan->pipeline, step->first_stage, nullptr,
                                     tw_fail(error, TW_ERROR_UNSUPPORTED,
                                             "the plugin's %s has no GPU function", args->plugin->name),
                                     error);
    }
    return TW_OK;
}
