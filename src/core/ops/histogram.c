#include "histogram.h"

#include "lowering.h"

#include <limits.h>

static int bins_of(tw_shape shape) {
    return (int)tw_type_full_scale(shape.type) + 1;
}

static tw_status emit_tables_then(tw_builder *b, tw_kernel applier, tw_tone_args args) {
    const int source = b->current;
    TW_TRY(tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_tone_table, TW_ARGS(args)},
                      tw_with_size(b->shape, bins_of(b->shape), args.tiles * args.tiles)));
    const int tables = b->current;
    tw_select(b, source);
    return tw_emit(b, (tw_step){.kernel = applier, .inputs[1] = tables, .whole = TW_BIT(1), TW_ARGS(args)});
}

tw_status tw_emit_tone_lookup(tw_builder *b, tw_tone_rule rule) {
    return emit_tables_then(b, TW_KERNEL_lookup,
                            (tw_tone_args){rule, 1, b->shape.width, b->shape.height, INT_MAX});
}

static tw_status prepare_equalize(tw_builder *b) {
    return tw_emit_tone_lookup(b, TW_TONE_EQUALIZE);
}

const tw_operator tw_equalize_operator = {
    .name = "equalize",
    .help = "Spreads the levels so that the histogram is flat.",
    .refused_types = TW_BIT(TW_F32),
    .refused_channels = TW_ALL_BUT_GRAY,
    .opencv = "equalizeHist",
    .prepare = prepare_equalize,
};

static tw_status prepare_clahe(tw_builder *b) {
    const int tiles = tw_integer(b, "tiles");
    /* When either side does not divide, OpenCV pads both: the one that did grows by a pixel a tile. */
    const bool pads = b->shape.width % tiles || b->shape.height % tiles;
    tw_tone_args args = {TW_TONE_CLAHE, tiles, b->shape.width / tiles + pads, b->shape.height / tiles + pads,
                         INT_MAX};
    const double clip = tw_real(b, "clip") * (args.tile_width * args.tile_height) / bins_of(b->shape);
    if (clip > 0)
        args.clip = (int)fmin(fmax(clip, 1), INT_MAX);
    return emit_tables_then(b, TW_KERNEL_clahe, args);
}

const tw_operator tw_clahe_operator = {
    .name = "clahe",
    .help = "Equalises tile by tile with a limit on contrast, and blends between the tiles.",
    .parameters = {{"clip",
                    "The most that a level may count, in multiples of the mean count; 0 sets no limit.",
                    TW_REAL, "2", 0, 1000},
                   {"tiles", "Tiles along each axis.", TW_INTEGER, "8", 1, 32}},
    .refused_types = TW_BIT(TW_F32),
    .refused_channels = TW_ALL_BUT_GRAY,
    .opencv = "CLAHE",
    .tolerance = {1},
    .prepare = prepare_clahe,
};
