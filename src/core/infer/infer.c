/* The infer operator: a tensor is checked against what the model wants, and its output gets a shape. */
#include "model.h"
#include "ops/lowering.h"
#include "pipeline/stages.h"
#include "step.h"
#include "text.h"

tw_status tw_infer_blame(const tw_plan *plan, const tw_step *step, tw_status status, tw_error *error) {
    if (status == TW_ERROR_UNAVAILABLE)
        status = TW_ERROR_UNSUPPORTED;
    return status == TW_OK
               ? TW_OK
               : tw_pipeline_blame(plan->pipeline, step->first_stage, "model",
                                   error ? tw_fail(error, status, "infer: %s", error->message) : status,
                                   error);
}

const tw_network *tw_plan_network(const tw_plan *plan, int stage) {
    return plan->networks[stage];
}

static bool is_channel_count(int size) {
    return size == 1 || size == 3 || size == 4;
}

static tw_status bind_input(const tw_builder *b, const tw_port *wanted, tw_port *port) {
    const tw_shape shape = b->shape;
    const tw_axes *axes = &wanted->axes;
    if ((axes->count != 4 && axes->count != 0) ||
        (wanted->element != TW_ELEMENT_F32 && wanted->element != TW_ELEMENT_F16 &&
         wanted->element != TW_ELEMENT_U8))
        return tw_refuse(b, "model",
                         "the model's input \"%s\" (%s) is no picture: that has four axes, of f32, f16 or u8",
                         wanted->name, tw_format_axes(*axes).text);
    *port = *wanted;
    const bool last = port->channels_last =
        is_channel_count(axes->sizes[3]) && !is_channel_count(axes->sizes[1]);
    const int channels = tw_channel_count(shape.channels);
    port->axes = last ? (tw_axes){4, {1, shape.height, shape.width, channels}}
                      : (tw_axes){4, {1, channels, shape.height, shape.width}};
    bool differs[4] = {false};
    for (int i = 0; i < axes->count; i++)
        differs[i] = axes->sizes[i] > 0 && axes->sizes[i] != port->axes.sizes[i];
    const int c = last ? 3 : 1, y = last ? 1 : 2, x = y + 1;
    if (differs[0] || (differs[c] && axes->sizes[c] != 1 && axes->sizes[c] != 3))
        return tw_refuse(b, "model", "the model wants %s, and infer has one picture to give it, as %s",
                         tw_format_axes(*axes).text, tw_format_axes(port->axes).text);
    char cure[96] = "";
    if (differs[x] || differs[y])
        tw_append(cure, sizeof cure, "letterbox width=%d height=%d",
                  differs[x] ? axes->sizes[x] : shape.width, differs[y] ? axes->sizes[y] : shape.height);
    if (differs[c])
        tw_append(cure, sizeof cure, "%s%s", cure[0] ? " | " : "",
                  axes->sizes[c] == 1 ? "gray" : "color to=rgb");
    if (!shape.planar)
        return tw_refuse(b, nullptr, "the model wants a %s tensor; put \"%s%stensor\" before it",
                         tw_format_axes(axes->count ? *axes : port->axes).text, cure, cure[0] ? " | " : "");
    return cure[0] ? tw_refuse(b, nullptr, "the model wants %s, not %s; use \"%s\" before \"tensor\"",
                               tw_format_axes(*axes).text, tw_format_axes(port->axes).text, cure)
                   : TW_OK;
}

static tw_status choose_output(const tw_builder *b, const tw_onnx_file *file,
                               const tw_declared_port **chosen) {
    const char *name = tw_stage_argument(b->stage, "output")->text;
    char names[224] = "";
    for (int i = 0; i < file->output_count; i++) {
        *chosen = &file->outputs[i];
        if (!name || strcmp(name, (*chosen)->port.name) == 0)
            return TW_OK;
        tw_append(names, sizeof names, "%s%s", tw_list_separator(i, file->output_count),
                  (*chosen)->port.name);
    }
    return tw_refuse(b, "output", "the model has no output \"%.48s\"; choose %s", name, names);
}

static tw_status bind_output(const tw_builder *b, tw_network *network) {
    const tw_onnx_file *file = &network->model->file;
    const tw_declared_port *declared = file->outputs;
    TW_TRY(choose_output(b, file, &declared));
    tw_port *port = &network->output;
    *port = declared->port;
    if (!tw_element_size(port->element))
        return tw_refuse(
            b, "output",
            "the model's output \"%s\" is no tensor of up to %d axes of floats, u8, i32, i64 or bool",
            port->name, TW_MAX_AXES);
    /* Exporters name other sizes alike that are not, so only the batch's name is believed. */
    const char *batch = file->input.size_names[0];
    if (batch && declared->size_names[0] && strcmp(batch, declared->size_names[0]) == 0)
        port->axes.sizes[0] = 1;
    bool is_open = port->axes.count == 0;
    for (int i = 0; i < port->axes.count; i++)
        is_open |= port->axes.sizes[i] < 0;
    const tw_status status = is_open ? tw_model_try(network, b->error) : TW_OK;
    if (status != TW_OK)
        return tw_infer_blame(b->plan, &(tw_step){.first_stage = b->stage_index}, status, b->error);
    if (port->axes.count == 0 || tw_port_bytes(port) == 0)
        return tw_refuse(
            b, "output", "the model's output \"%s\" is %s; export a detector without its own suppression",
            port->name,
            port->axes.count ? "empty for a blank picture, and must keep one size" : "without axes");
    return TW_OK;
}

/* A picture where the axes are one's. Otherwise a tensor, whose rows lie along its last long axis. */
static tw_shape shape_of_output(tw_shape input, tw_port *port) {
    const int *sizes = port->axes.sizes, count = port->axes.count;
    const tw_channels colour = tw_is_blue_first(input.channels) ? TW_BGR : TW_RGB;
    if (count == 4 && sizes[0] == 1 && (sizes[1] == 1 || sizes[1] == 3) && sizes[2] > 1 && sizes[3] > 1)
        return (tw_shape){sizes[3], sizes[2], TW_F32, sizes[1] == 1 ? TW_GRAY : colour, false, port->axes};
    port->channels_last =
        count == 4 && sizes[0] == 1 && (sizes[3] == 1 || sizes[3] == 3) && sizes[1] > 1 && sizes[2] > 1;
    if (port->channels_last)
        return (tw_shape){sizes[2], sizes[1], TW_F32, sizes[3] == 1 ? TW_GRAY : colour, false, port->axes};
    if (count == 3 && sizes[0] == 1 && sizes[1] == input.height && sizes[2] == input.width)
        return (tw_shape){sizes[2], sizes[1], TW_F32, TW_GRAY, false, port->axes};
    int last = count - 1;
    while (last > 0 && sizes[last] == 1)
        last--;
    double rows = 1;
    for (int i = 0; i < last; i++)
        rows *= sizes[i];
    return (tw_shape){sizes[last], (int)fmin(rows, 2e9), TW_F32, TW_GRAY, true, port->axes};
}

static tw_status prepare_infer(tw_builder *b) {
    tw_model *model = b->plan->pipeline->attachments[b->stage_index].model;
    const char *path = tw_stage_argument(b->stage, "model")->text;
    if (!path)
        return tw_refuse(b, nullptr, "needs a model: model=\"FILE.onnx\"");
    if (!model)
        return tw_refuse(b, "model", "\"%s\" has not been attached", path);
    if (b->shape.planar && (b->plan->buffers[b->current].shape.axes.count || b->shape.type != TW_F32))
        return tw_refuse(b, nullptr, "takes only what \"tensor\" has made");
    tw_infer_args args = {{model, model->bytes, model->size, model->file.has_external_weights},
                          tw_stage_chose(b->stage, "precision", "f32")};
    tw_network *network = &args.network;
    TW_TRY(bind_input(b, &model->file.input.port, &network->input));
    TW_TRY(bind_output(b, network));
    const tw_shape output = shape_of_output(b->shape, &network->output);
    args.reordered_input = network->input.channels_last ? tw_channel_count(b->shape.channels) : 0;
    args.reordered_output = output.channels != TW_GRAY && !network->output.channels_last ? 3 : 0;
    TW_TRY(tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_infer, TW_ARGS(args)}, output));
    const tw_infer_args *kept = b->plan->steps[b->plan->step_count - 1].args;
    b->plan->networks[b->stage_index] = &kept->network;
    return TW_OK;
}

const tw_operator tw_infer_operator = {
    .name = "infer",
    .help = "Runs a neural network on the result of tensor. An output that is a picture or a mask becomes an "
            "f32 image; any other goes to classify, detect or segment. Either can be saved as .npy.",
    .parameters = {{"model", "An ONNX file with one picture as its input.", TW_PATH},
                   {"output", "The name of one of its outputs; the first unless given.", TW_NAME},
                   {"precision",
                    "On the GPU, tf32 rounds the factors of products to 11 bits, which is faster.", TW_CHOICE,
                    "tf32", TW_CHOICES("tf32", "f32")}},
    .example = "model=\"resnet18.onnx\"",
    .opencv = "dnn::Net",
    .tolerance = {1e-3},
    .prepare = prepare_infer,
    .for_networks = true,
};
