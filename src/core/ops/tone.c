#include "tone.h"

#include "lowering.h"

static tw_status prepare_convert(tw_builder *b) {
    const tw_type type = (tw_type)tw_choice(b, "type");
    const tw_convert_args args = {(float)tw_real(b, "scale"), (float)tw_real(b, "offset")};
    if (type == b->shape.type && args.scale == 1 && args.offset == 0)
        return TW_OK;
    return tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_convert, TW_ARGS(args)},
                      tw_with_format(b->shape, type, b->shape.channels));
}

const tw_operator tw_convert_operator = {
    .name = "convert",
    .help = "Changes the type: x * scale + offset, rounded and saturated for integers.",
    .parameters = {{"type", "The output's type.", TW_CHOICE, "f32", TW_CHOICES("u8", "u16", "f32")},
                   {"scale", "257 takes u8 to the full range of u16; 255 takes f32 to u8.", TW_REAL, "1",
                    TW_ANY_NUMBER},
                   {"offset", "Added after scaling.", TW_REAL, "0", TW_ANY_NUMBER, .unit = "levels"}},
    .example = "type=u16 scale=257",
    .opencv = "convertTo",
    .tolerance = {1},
    .prepare = prepare_convert,
};

static tw_status prepare_levels(tw_builder *b) {
    const double black = tw_real(b, "black"),
                 white = tw_real_or(b, "white", tw_type_full_scale(b->shape.type));
    if (!((float)white > (float)black))
        return tw_refuse(b, "black", "black (%g) must be below white (%g)", black, white);
    const tw_levels_args args = {(float)black, (float)(1 / (white - black)),
                                 (float)(1 / tw_real(b, "gamma"))};
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_levels, .keeps_alpha = true, TW_ARGS(args)});
}

const tw_operator tw_levels_operator = {
    .name = "levels",
    .help = "Stretches black..white over the full scale, then applies a gamma curve. Alpha is unchanged.",
    .parameters = {{"black", "The level that becomes 0.", TW_REAL, "0", TW_ANY_NUMBER, .unit = "levels"},
                   {"white", "The level that becomes full scale; full scale unless given.", TW_REAL,
                    TW_ANY_NUMBER, .unit = "levels"},
                   {"gamma", "The curve is x^(1/gamma): above 1 brightens.", TW_REAL, "1", 0.1, 10}},
    .example = "gamma=2.2",
    .opencv = "LUT",
    .tolerance = {1},
    .prepare = prepare_levels,
};

static tw_status prepare_invert(tw_builder *b) {
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_invert, .keeps_alpha = true});
}

const tw_operator tw_invert_operator = {
    .name = "invert",
    .help = "Subtracts each sample from full scale. Alpha is unchanged.",
    .opencv = "bitwise_not",
    .prepare = prepare_invert,
};

static tw_status prepare_tensor(tw_builder *b) {
    const int count = tw_channel_count(b->shape.channels);
    const bool has_order = count > 1 && !(TW_OTHER_SPACES & TW_BIT(b->shape.channels));
    const bool blue_first = has_order && tw_stage_chose(b->stage, "order", "bgr");
    const bool swaps = blue_first != tw_is_blue_first(b->shape.channels);
    double mean[4] = {0}, deviation[4] = {1, 1, 1, 1};
    tw_channel_values(b, "mean", TW_RGB, false, mean);
    tw_channel_values(b, "std", TW_RGB, false, deviation);
    if (count == 1 && (mean[0] != mean[1] || mean[0] != mean[2] || deviation[0] != deviation[1] ||
                       deviation[0] != deviation[2]))
        return tw_refuse(b, nullptr,
                         "a gray image takes one mean and one std; or put \"color to=rgb\" before it");
    const double scale =
        tw_real(b, "scale") != 0 ? tw_real(b, "scale") : 1 / tw_type_full_scale(b->shape.type);
    tw_tensor_args args;
    for (int c = 0; c < 4; c++) {
        args.source_channel[c] = swaps && c < 3 ? 2 - c : c;
        args.planes[c] = (tw_convert_args){(float)(scale / deviation[c]), (float)(-mean[c] / deviation[c])};
    }
    tw_shape output = tw_with_format(b->shape, TW_F32, b->shape.channels);
    if (has_order)
        output.channels = count == 3 ? (blue_first ? TW_BGR : TW_RGB) : (blue_first ? TW_BGRA : TW_RGBA);
    output.planar = true;
    return tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_tensor, .whole = TW_BIT(0), TW_ARGS(args)}, output);
}

const tw_operator tw_tensor_operator = {
    .name = "tensor",
    .help = "Makes a 1xCxHxW float tensor of (x * scale - mean) / std. It ends a pipeline, or goes to infer.",
    .parameters = {{"scale", "Applied first; 0 takes full scale to 1, whatever the type.", TW_REAL, "1",
                    TW_ANY_NUMBER},
                   {"mean", "One number, or one for each colour plane in the output's order.", TW_LIST, "0",
                    TW_ANY_NUMBER, TW_LENGTHS(1, 3)},
                   {"std", "One number, or one for each colour plane in the output's order.", TW_LIST, "1",
                    1e-9, 1e9, TW_LENGTHS(1, 3)},
                   {"order", "Of the planes.", TW_CHOICE, "rgb", TW_CHOICES("rgb", "bgr")}},
    .example = "scale=0.003921569 mean=0.45 std=0.225",
    .opencv = "blobFromImage",
    .tolerance = {1e-5},
    .prepare = prepare_tensor,
};
