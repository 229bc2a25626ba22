#include "color.h"

#include "lowering.h"

static tw_status emit_ordered(tw_builder *b, tw_kernel kernel, tw_channels output) {
    const struct tw_order_args args = {tw_is_blue_first(b->shape.channels)};
    return tw_emit_as(b, (tw_step){.kernel = kernel, TW_ARGS(args)},
                      tw_with_format(b->shape, b->shape.type, output));
}

tw_status tw_emit_rgb(tw_builder *b) {
    return b->shape.channels == TW_RGB ? TW_OK : emit_ordered(b, TW_KERNEL_to_rgb, TW_RGB);
}

static tw_status prepare_gray(tw_builder *b) {
    return b->shape.channels == TW_GRAY ? TW_OK : emit_ordered(b, TW_KERNEL_gray, TW_GRAY);
}

const tw_operator tw_gray_operator = {
    .name = "gray",
    .help = "Converts colour to gray with the BT.601 weights. A gray image passes unchanged.",
    .refused_channels = TW_OTHER_SPACES,
    .opencv = "cvtColor",
    .prepare = prepare_gray,
};

static tw_status prepare_channel(tw_builder *b) {
    const int index = tw_integer(b, "index"), count = tw_channel_count(b->shape.channels);
    if (index >= count)
        return tw_refuse(b, "index", "index must be from 0 to %d for %s", count - 1,
                         tw_channels_name(b->shape.channels));
    if (count == 1)
        return TW_OK;
    const tw_channel_args args = {tw_is_blue_first(b->shape.channels) && index < 3 ? 2 - index : index};
    return tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_channel, TW_ARGS(args)},
                      tw_with_format(b->shape, b->shape.type, TW_GRAY));
}

const tw_operator tw_channel_operator = {
    .name = "channel",
    .help = "Takes one channel as a gray image.",
    .parameters = {{"index", "Counts R, G, B, A from 0, whatever the storage order.", TW_INTEGER, "0", 0, 3}},
    .opencv = "extractChannel",
    .prepare = prepare_channel,
};

/* `rows` is in R,G,B order, which BGR storage reverses. */
static tw_status emit_matrix(tw_builder *b, double rows[3][4], tw_channels output) {
    tw_color_matrix_args args;
    for (int c = 0; c < 3; c++)
        for (int k = 0; k < 4; k++)
            args.rows[c][k] = (float)rows[tw_is_blue_first(output) ? 2 - c : c]
                                         [tw_is_blue_first(b->shape.channels) && k < 3 ? 2 - k : k];
    return tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_color_matrix, TW_ARGS(args)},
                      tw_with_format(b->shape, b->shape.type, output));
}

static double neutral_chroma(tw_type type) {
    return type == TW_F32 ? 0.5 : (tw_type_full_scale(type) + 1) / 2;
}

static tw_status emit_to_ycrcb(tw_builder *b) {
    if (tw_channel_count(b->shape.channels) != 3)
        TW_TRY(tw_emit_rgb(b));
    const double neutral = neutral_chroma(b->shape.type);
    double rows[3][4] = {{0.299, 0.587, 0.114, 0}, {0, 0, 0, neutral}, {0, 0, 0, neutral}};
    for (int k = 0; k < 3; k++) {
        rows[1][k] = 0.713 * ((k == 0) - rows[0][k]);
        rows[2][k] = 0.564 * ((k == 2) - rows[0][k]);
    }
    return emit_matrix(b, rows, TW_YCRCB);
}

static tw_status emit_from_ycrcb(tw_builder *b) {
    double rows[3][4] = {{1, 1.403, 0}, {1, -0.714, -0.344}, {1, 0, 1.773}};
    for (int c = 0; c < 3; c++)
        rows[c][3] = -neutral_chroma(b->shape.type) * (rows[c][1] + rows[c][2]);
    return emit_matrix(b, rows, TW_RGB);
}

static tw_status prepare_color(tw_builder *b) {
    static const tw_channels spaces[] = {TW_RGB, TW_HSV, TW_YCRCB};
    const tw_channels wanted = spaces[tw_choice(b, "to")];
    if (b->shape.channels == wanted)
        return TW_OK;
    if (b->shape.channels == TW_HSV)
        TW_TRY(emit_ordered(b, TW_KERNEL_from_hsv, TW_RGB));
    if (b->shape.channels == TW_YCRCB)
        TW_TRY(emit_from_ycrcb(b));
    if (wanted == TW_HSV)
        return emit_ordered(b, TW_KERNEL_to_hsv, TW_HSV);
    return wanted == TW_YCRCB ? emit_to_ycrcb(b) : tw_emit_rgb(b);
}

const tw_operator tw_color_operator = {
    .name = "color",
    .help = "Converts to another colour space and drops alpha. Hue runs from 0 to 179 in u8, to 256 times "
            "that in u16, and to 360 in f32.",
    .parameters = {{"to", "The colour space.", TW_CHOICE, "rgb", TW_CHOICES("rgb", "hsv", "ycrcb")}},
    .example = "to=hsv",
    .opencv = "cvtColor",
    .tolerance = {1},
    .prepare = prepare_color,
};

static tw_status prepare_color_matrix(tw_builder *b) {
    const tw_argument *m = tw_stage_argument(b->stage, "m");
    const int columns = m->count / 3;
    double rows[3][4] = {{0}};
    for (int i = 0; i < m->count; i++)
        rows[i / columns][i % columns] = m->list[i];
    return emit_matrix(b, rows, b->shape.channels);
}

const tw_operator tw_color_matrix_operator = {
    .name = "color-matrix",
    .help = "Multiplies each pixel's R, G, B by a matrix. Alpha is unchanged.",
    .parameters = {{"m", "3x3, or 3x4 with an offset at the end of each row.", TW_LIST, "1,0,0,0,1,0,0,0,1",
                    TW_ANY_NUMBER, TW_LENGTHS(9, 12)}},
    .example = "m=1.5,-0.3,-0.2,-0.2,1.4,-0.2,-0.1,-0.4,1.5",
    .refused_channels = TW_BIT(TW_GRAY) | TW_OTHER_SPACES,
    .opencv = "transform",
    .tolerance = {1},
    .prepare = prepare_color_matrix,
};
