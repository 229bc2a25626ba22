#include "threshold.h"

#include "histogram.h"
#include "lowering.h"

static tw_status prepare_threshold(tw_builder *b) {
    if (tw_stage_chose(b->stage, "mode", "otsu")) {
        TW_TRY(tw_require_format(b, TW_BIT(TW_F32), TW_ALL_BUT_GRAY));
        return tw_emit_tone_lookup(b, TW_TONE_OTSU);
    }
    const double full = tw_type_full_scale(b->shape.type), value = tw_real_or(b, "value", full / 2);
    tw_threshold_args args = {(float)value, tw_stage_chose(b->stage, "mode", "inverse")};
    if (b->shape.type != TW_F32) {
        /* Everything exceeds a negative value: the opposite of nothing exceeding full scale. */
        args.level = (float)(value < 0 ? full : fmin(floor(value), full));
        args.inverse ^= value < 0;
    }
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_threshold, TW_ARGS(args)});
}

const tw_operator tw_threshold_operator = {
    .name = "threshold",
    .help = "Gives full scale where a sample is above the value, and 0 elsewhere.",
    .parameters = {{"value", "Half of full scale unless given; otsu finds its own.", TW_REAL, TW_ANY_NUMBER,
                    .unit = "levels"},
                   {"mode", "inverse swaps the two outputs; otsu needs a gray u8 or u16 image.", TW_CHOICE,
                    "binary", TW_CHOICES("binary", "inverse", "otsu")}},
    .opencv = "threshold",
    .prepare = prepare_threshold,
};

static tw_status emit_in_range(tw_builder *b, tw_in_range_args args) {
    return tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_in_range, TW_ARGS(args)},
                      tw_with_format(b->shape, TW_U8, TW_GRAY));
}

tw_status tw_emit_mask(tw_builder *b) {
    return b->shape.type == TW_U8 ? TW_OK : emit_in_range(b, (tw_in_range_args){.inside = 0});
}

static tw_status prepare_in_range(tw_builder *b) {
    const int channels = tw_channel_count(b->shape.channels);
    const double full = tw_type_full_scale(b->shape.type);
    double low[4], high[4];
    for (int side = 0; side < 2; side++) {
        const char *name = side ? "high" : "low";
        const int count = tw_stage_argument(b->stage, name)->count;
        if (count > channels)
            return tw_refuse(b, name, "%s has %d numbers, but %s has %d channel%s", name, count,
                             tw_channels_name(b->shape.channels), channels, channels == 1 ? "" : "s");
        for (int c = 0; c < 4; c++)
            (side ? high : low)[c] = !side ? -INFINITY : count ? INFINITY : full;
        tw_channel_values(b, name, b->shape.channels, true, side ? high : low);
    }
    tw_in_range_args args = {.inside = 255};
    for (int c = 0; c < 4; c++) {
        if (b->shape.type != TW_F32) {
            low[c] = fmax(rint(low[c]), 0);
            high[c] = fmin(rint(high[c]), full);
        }
        args.low[c] = low[c] > high[c] ? 1 : (float)low[c];
        args.high[c] = low[c] > high[c] ? 0 : (float)high[c];
    }
    return emit_in_range(b, args);
}

const tw_operator tw_in_range_operator = {
    .name = "in-range",
    .help = "Makes a gray u8 mask: 255 where every channel lies from low to high. Bounds are one number for "
            "all channels, or one for each; three leave alpha free.",
    .parameters = {{"low", "The lowest level inside.", TW_LIST, "0", TW_ANY_NUMBER, .unit = "levels",
                    TW_LENGTHS(1, 3, 4)},
                   {"high", "The highest level inside; full scale unless given.", TW_LIST, TW_ANY_NUMBER,
                    .unit = "levels", TW_LENGTHS(1, 3, 4)}},
    .example = "low=60 high=200",
    .opencv = "inRange",
    .prepare = prepare_in_range,
};

static tw_status prepare_adaptive_threshold(tw_builder *b) {
    const int source = b->current;
    const double offset = tw_real(b, "offset");
    const tw_exceeds_args args = {(float)-(b->shape.type == TW_F32 ? offset : ceil(offset))};
    TW_TRY(tw_emit_box(b, tw_integer(b, "size"), TW_REPLICATE));
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_exceeds, .inputs = {source, b->current}, TW_ARGS(args)});
}

const tw_operator tw_adaptive_threshold_operator = {
    .name = "adaptive-threshold",
    .help =
        "Gives full scale where a sample is above the mean of its window less the offset, and 0 elsewhere.",
    .parameters = {TW_ODD_PIXELS("size", "Side of the window.", "15", 3, 255),
                   {"offset", "Taken from the mean.", TW_REAL, "10", TW_ANY_NUMBER, .unit = "levels"}},
    .opencv = "adaptiveThreshold",
    .prepare = prepare_adaptive_threshold,
};
