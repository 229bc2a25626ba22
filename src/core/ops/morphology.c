#include "morphology.h"

#include "lowering.h"
#include "smooth.h"

tw_status tw_emit_rectangle(tw_builder *b, int radius_x, int radius_y, bool dilates) {
    /* Radii add up over passes, and one that spans the image can do no more. */
    const int span = tw_max(b->shape.width, b->shape.height);
    for (int x = tw_min(radius_x, span), y = tw_min(radius_y, span); x > 0 || y > 0;
         x -= TW_MAX_RADIUS, y -= TW_MAX_RADIUS) {
        const tw_rectangle_args args = {tw_clamp(x, 0, TW_MAX_RADIUS), tw_clamp(y, 0, TW_MAX_RADIUS),
                                        dilates};
        TW_TRY(tw_emit(b, (tw_step){.kernel = TW_KERNEL_rectangle, .halo = args.radius_y, TW_ARGS(args)}));
    }
    return TW_OK;
}

static tw_status emit_passes(tw_builder *b, bool dilates) {
    const int radius = tw_integer(b, "size") / 2, iterations = tw_integer(b, "iterations");
    if (radius == 0 || tw_stage_chose(b->stage, "shape", "rect"))
        return tw_emit_rectangle(b, radius * iterations, radius * iterations, dilates);
    if (radius > TW_MAX_SHAPE_RADIUS)
        return tw_refuse(b, "size", "size must be from 1 to %d for an ellipse or a cross",
                         2 * TW_MAX_SHAPE_RADIUS + 1);
    const bool is_ellipse = tw_stage_chose(b->stage, "shape", "ellipse");
    tw_shape_args args = {radius, dilates, {(uint8_t)radius}};
    for (int dy = 1; is_ellipse && dy <= radius; dy++)
        args.half_widths[dy] = (uint8_t)rint(sqrt(radius * radius - dy * dy));
    for (int i = 0; i < iterations; i++)
        TW_TRY(tw_emit(b, (tw_step){.kernel = TW_KERNEL_shape, .halo = radius, TW_ARGS(args)}));
    return TW_OK;
}

static tw_status prepare_erode(tw_builder *b) {
    return emit_passes(b, false);
}
static tw_status prepare_dilate(tw_builder *b) {
    return emit_passes(b, true);
}

static tw_status prepare_open(tw_builder *b) {
    TW_TRY(prepare_erode(b));
    return prepare_dilate(b);
}

static tw_status prepare_close(tw_builder *b) {
    TW_TRY(prepare_dilate(b));
    return prepare_erode(b);
}

static tw_status prepare_tophat(tw_builder *b) {
    const int source = b->current;
    TW_TRY(prepare_open(b));
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_subtract, .inputs = {source, b->current}});
}

static tw_status prepare_blackhat(tw_builder *b) {
    const int source = b->current;
    TW_TRY(prepare_close(b));
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_subtract, .inputs = {b->current, source}});
}

#define TW_MORPHOLOGY_OPERATOR(operator_name, text)                                                          \
    const tw_operator tw_##operator_name##_operator = {                                                      \
        .name = #operator_name,                                                                              \
        .help = (text),                                                                                      \
        .parameters =                                                                                        \
            {TW_ODD_PIXELS("size", "Side of the shape; at most 63 unless it is a rectangle.", "3", 1, 255),  \
             {"shape", "Of the window.", TW_CHOICE, "rect", TW_CHOICES("rect", "ellipse", "cross")},         \
             {"iterations", "How often each erosion and dilation is repeated.", TW_INTEGER, "1", 1, 100}},   \
        .opencv = "morphologyEx",                                                                            \
        .prepare = prepare_##operator_name,                                                                  \
    }

TW_MORPHOLOGY_OPERATOR(erode, "Takes the minimum of a window, so bright areas shrink.");
TW_MORPHOLOGY_OPERATOR(dilate, "Takes the maximum of a window, so bright areas grow.");
TW_MORPHOLOGY_OPERATOR(open, "Erodes, then dilates: removes bright specks.");
TW_MORPHOLOGY_OPERATOR(close, "Dilates, then erodes: fills dark gaps.");
TW_MORPHOLOGY_OPERATOR(tophat,
                       "Subtracts the opening from the image: keeps bright detail smaller than the shape.");
TW_MORPHOLOGY_OPERATOR(blackhat,
                       "Subtracts the image from its closing: keeps dark detail smaller than the shape.");
