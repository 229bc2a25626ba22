#include "arithmetic.h"

#include "lowering.h"

static tw_status require_size(const tw_builder *b, const char *parameter, tw_shape own, tw_shape other) {
    if (own.width == other.width && own.height == other.height)
        return TW_OK;
    return tw_refuse(b, parameter, "%s is %dx%d, but the image is %dx%d; \"resize\" or \"crop\" one of them",
                     parameter, other.width, other.height, own.width, own.height);
}

tw_status tw_matching_image(tw_builder *b, const char *parameter, int *buffer) {
    const int own_buffer = b->current;
    const tw_shape own = b->shape;
    tw_select(b, tw_image_buffer(b, parameter));
    const tw_shape other = b->shape;
    const char *hint =
        b->plan->buffers[b->current].constant ? " (a stage can work on the file: in=\"PATH\" as=NAME)" : "";
    if (other.type != own.type)
        return tw_refuse(b, parameter, "%s is %s, but the image is %s; \"convert\" one of them%s", parameter,
                         tw_type_name(other.type), tw_type_name(own.type), hint);
    if (other.channels != own.channels) {
        const unsigned both = TW_BIT(other.channels) | TW_BIT(own.channels);
        if (tw_channel_count(other.channels) != tw_channel_count(own.channels) || (both & TW_OTHER_SPACES))
            return tw_refuse(
                b, parameter, "%s is %s, but the image is %s; make them alike with \"gray\" or \"color\"%s",
                parameter, tw_channels_name(other.channels), tw_channels_name(own.channels), hint);
        TW_TRY(tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_swap_red_blue},
                          tw_with_format(other, own.type, own.channels)));
    }
    *buffer = b->current;
    tw_select(b, own_buffer);
    return TW_OK;
}

static tw_status same_shaped_image(tw_builder *b, const char *parameter, int *buffer) {
    TW_TRY(tw_matching_image(b, parameter, buffer));
    return require_size(b, parameter, b->shape, b->plan->buffers[*buffer].shape);
}

static tw_status emit_with(tw_builder *b, tw_step step) {
    TW_TRY(same_shaped_image(b, "with", &step.inputs[1]));
    return tw_emit(b, step);
}

#define TW_TWO_IMAGE_OPERATOR(kernel_name, text)                                                             \
    static tw_status prepare_##kernel_name(tw_builder *b) {                                                  \
        return emit_with(b, (tw_step){.kernel = TW_KERNEL_##kernel_name});                                   \
    }                                                                                                        \
    const tw_operator tw_##kernel_name##_operator = {                                                        \
        .name = #kernel_name,                                                                                \
        .help = (text),                                                                                      \
        .parameters = {TW_IMAGE_PARAMETER("with", "An image of the same size and format.")},                 \
        .opencv = #kernel_name,                                                                              \
        .prepare = prepare_##kernel_name,                                                                    \
    }

TW_TWO_IMAGE_OPERATOR(add, "Adds a second image. Integers saturate.");
TW_TWO_IMAGE_OPERATOR(subtract, "Subtracts a second image. Integers stop at 0.");
TW_TWO_IMAGE_OPERATOR(absdiff, "Takes the absolute difference from a second image.");

static tw_status prepare_blend(tw_builder *b) {
    const double alpha = tw_real(b, "alpha");
    const tw_blend_args args = {(float)(1 - alpha), (float)alpha};
    return emit_with(b, (tw_step){.kernel = TW_KERNEL_blend, TW_ARGS(args)});
}

const tw_operator tw_blend_operator = {
    .name = "blend",
    .help = "Mixes in a second image: (1 - alpha) * x + alpha * with.",
    .parameters = {TW_IMAGE_PARAMETER("with", "An image of the same size and format."),
                   {"alpha", "The second image's share.", TW_REAL, "0.5", 0, 1}},
    .example = "alpha=0.3",
    .opencv = "addWeighted",
    .tolerance = {1},
    .prepare = prepare_blend,
};

/* The current image is the mask. */
static tw_status emit_paint(tw_builder *b, int canvas, tw_paint_args args) {
    TW_TRY(tw_emit_mask(b));
    const int mask = b->current;
    tw_select(b, canvas);
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_paint, .inputs[1] = mask, TW_ARGS(args)});
}

static tw_status prepare_mask(tw_builder *b) {
    const int canvas = b->current;
    const tw_shape own = b->shape;
    tw_select(b, tw_image_buffer(b, "with"));
    if (b->shape.channels != TW_GRAY)
        return tw_refuse(b, "with",
                         "with is %s, but a mask is gray; pass it through \"gray\" or \"in-range\"",
                         tw_channels_name(b->shape.channels));
    TW_TRY(require_size(b, "with", own, b->shape));
    return emit_paint(b, canvas, (tw_paint_args){.where_set = false});
}

const tw_operator tw_mask_operator = {
    .name = "mask",
    .help = "Keeps the pixels where a mask is not 0, and clears the rest.",
    .parameters = {TW_IMAGE_PARAMETER("with", "A gray image of the same size, of any type.")},
    .opencv = "copyTo",
    .prepare = prepare_mask,
};

static tw_status prepare_overlay(tw_builder *b) {
    const int mask = b->current;
    const tw_shape own = b->shape;
    tw_select(b, tw_image_buffer(b, "on"));
    TW_TRY(require_size(b, "on", own, b->shape));
    if (TW_OTHER_SPACES & TW_BIT(b->shape.channels))
        return tw_refuse(b, "on", "on is %s; pass it through \"color to=rgb\"",
                         tw_channels_name(b->shape.channels));
    if (b->shape.channels == TW_GRAY)
        TW_TRY(tw_emit_rgb(b));
    const int canvas = b->current;
    const double full = tw_type_full_scale(b->shape.type);
    double color[4] = {0, full, 0, full};
    tw_channel_values(b, "color", b->shape.channels, false, color);
    tw_paint_args args = {.where_set = true};
    for (int c = 0; c < 4; c++)
        args.color[c] = tw_level_of(b->shape.type, color[c]);
    tw_select(b, mask);
    return emit_paint(b, canvas, args);
}

const tw_operator tw_overlay_operator = {
    .name = "overlay",
    .help = "Paints a colour on another image wherever this gray one is not 0.",
    .parameters = {TW_IMAGE_PARAMETER("on", "The image to paint on; a gray one becomes RGB."),
                   {"color", "R,G,B; full-scale green unless given.", TW_LIST, TW_ANY_NUMBER,
                    .unit = "levels", TW_LENGTHS(3)}},
    .refused_channels = TW_ALL_BUT_GRAY,
    .opencv = "setTo",
    .prepare = prepare_overlay,
};

static tw_status prepare_flat_field(tw_builder *b) {
    const int source = b->current;
    int dark = TW_NO_BUFFER, flat = TW_NO_BUFFER;
    TW_TRY(same_shaped_image(b, "dark", &dark));
    TW_TRY(same_shaped_image(b, "flat", &flat));
    TW_TRY(tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_mean_span, .inputs = {dark, flat}},
                      (tw_shape){4, 1, TW_F32, TW_GRAY, false}));
    const int means = b->current;
    tw_select(b, source);
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_flat_field,
                                .inputs = {source, dark, flat, means},
                                .whole = TW_BIT(3),
                                .keeps_alpha = true});
}

const tw_operator tw_flat_field_operator = {
    .name = "flat-field",
    .help = "Evens out lighting and sensor gain: (x - dark) * mean(flat - dark) / (flat - dark) in each "
            "colour channel, and 0 where flat is not above dark.",
    .parameters = {TW_IMAGE_PARAMETER("dark", "A frame taken with no light."),
                   TW_IMAGE_PARAMETER("flat", "A frame of an even surface.")},
    .opencv = "subtract, divide",
    .tolerance = {1},
    .prepare = prepare_flat_field,
};
