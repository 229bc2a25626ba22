/* Operators that yield a table. */
#include "find.h"

#include "lowering.h"

static tw_status prepare_blobs(tw_builder *b) {
    const tw_blobs_args args = {tw_integer(b, "min-area")};
    TW_TRY(tw_emit_mask(b));
    return tw_emit(b, (tw_step){.kernel = TW_KERNEL_blobs, .tabulates = tw_tabulates(b), TW_ARGS(args)});
}

const tw_operator tw_blobs_operator = {
    .name = "blobs",
    .help = "Finds the 8-connected groups of non-zero pixels. Gives a gray u8 mask of those kept, and a "
            "table of them in raster order of their first pixels.",
    .parameters = {{"min-area", "Smaller groups are dropped.", TW_INTEGER, "1", 0, TW_MAX_PIXELS,
                    .unit = "pixels"}},
    .example = "min-area=5",
    .refused_channels = TW_ALL_BUT_GRAY,
    .columns = (const char *const[]){"x", "y", "width", "height", "area", "cx", "cy", nullptr},
    .opencv = "connectedComponentsWithStats",
    .prepare = prepare_blobs,
};

static tw_status prepare_match(tw_builder *b) {
    tw_step step = {.kernel = TW_KERNEL_match};
    TW_TRY(tw_matching_image(b, "template", &step.inputs[1]));
    const tw_shape image = b->shape, part = b->plan->buffers[step.inputs[1]].shape;
    if (part.width > image.width || part.height > image.height)
        return tw_refuse(b, "template", "the %dx%d template does not fit in the %dx%d image", part.width,
                         part.height, image.width, image.height);
    TW_TRY(tw_emit_as(
        b, step,
        (tw_shape){image.width - part.width + 1, image.height - part.height + 1, TW_F32, TW_GRAY, false}));
    if (!tw_tabulates(b))
        return TW_OK;
    const int scores = b->current;
    const tw_peaks_args args = {(float)tw_real(b, "threshold"), part.width, part.height};
    TW_TRY(tw_emit_rectangle(b, tw_max(part.width / 2, 1), tw_max(part.height / 2, 1), true));
    TW_TRY(tw_emit_as(
        b,
        (tw_step){
            .kernel = TW_KERNEL_peaks, .inputs = {scores, b->current}, .tabulates = true, TW_ARGS(args)},
        tw_with_size(b->shape, 1, 1)));
    tw_select(b, scores);
    return TW_OK;
}

const tw_operator tw_match_operator = {
    .name = "match",
    .help = "Scores a template at every position by normalised correlation, from -1 to 1. Gives the scores "
            "as gray f32, and a table of the peaks: "
            "places that are the best within half a template. A flat window scores 0, and NaN and infinity "
            "count as 0.",
    .parameters = {TW_IMAGE_PARAMETER("template", "An image of the same format, no larger, and not flat."),
                   {"threshold", "The lowest score of a peak.", TW_REAL, "0.8", -1, 1}},
    .columns = (const char *const[]){"x", "y", "width", "height", "score", nullptr},
    .opencv = "matchTemplate",
    .tolerance = {1e-3},
    .prepare = prepare_match,
};
