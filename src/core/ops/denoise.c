#include "denoise.h"

#include "lowering.h"
#include "median.h"

#include <limits.h>

static tw_status prepare_median(tw_builder *b) {
    const tw_median_args args = {tw_integer(b, "size") / 2};
    return args.radius == 0
               ? TW_OK
               : tw_emit(b, (tw_step){.kernel = TW_KERNEL_median, .halo = args.radius, TW_ARGS(args)});
}

const tw_operator tw_median_operator = {
    .name = "median",
    .help = "Takes the median of a square window in each channel. NaN sorts last.",
    .parameters = {TW_SIZE("3", 63)},
    .opencv = "medianBlur",
    .prepare = prepare_median,
};

static tw_status prepare_bilateral(tw_builder *b) {
    const int radius = tw_integer(b, "size") / 2, size = 2 * radius + 1;
    const double color = tw_real(b, "color"), space = tw_real(b, "space");
    tw_bilateral_args args = {radius, (float)(-0.5 / (color * color * log(2))), {0}};
    tw_step step = {
        .kernel = TW_KERNEL_bilateral, .halo = radius, .whole = TW_BIT(1) | TW_BIT(2), TW_ARGS(args)};
    tw_image table;
    TW_TRY(tw_add_table(b->plan, TW_F32, size * size, 1, &step.inputs[1], &table, b->error));
    for (int dy = -radius, i = 0; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            ((float *)table.data)[i++] = (float)exp(-0.5 * (dx * dx + dy * dy) / (space * space));
    for (int dy = 0; dy <= radius; dy++)
        args.half_widths[dy] = (uint8_t)sqrt(radius * radius - dy * dy);
    if (b->shape.type == TW_U8) {
        TW_TRY(tw_add_table(b->plan, TW_F32, 256 * tw_channel_count(b->shape.channels), 1, &step.inputs[2],
                            &table, b->error));
        /* Weights too small to matter become 0: denormal ones would slow a CPU a hundredfold. */
        for (int distance = 0; distance < table.shape.width && distance < 8 * color; distance++)
            ((float *)table.data)[distance] = (float)exp(-0.5 * distance * distance / (color * color));
    }
    return tw_emit(b, step);
}

const tw_operator tw_bilateral_operator = {
    .name = "bilateral",
    .help = "Smooths within a circular window, and keeps edges. Colour distance is the sum of the channels' "
            "differences.",
    .parameters = {TW_ODD_PIXELS("size", "Diameter of the window.", "9", 3, 63),
                   {"color", "Sigma of the colour distance.", TW_REAL, "50", 1e-6, 1e9, .unit = "levels"},
                   {"space", "Sigma of the distance in the image.", TW_REAL, "3", 0.1, 1000,
                    .unit = "pixels"}},
    .opencv = "bilateralFilter",
    .tolerance = {1},
    .prepare = prepare_bilateral,
};

static tw_status prepare_nlmeans(tw_builder *b) {
    const int patch = tw_integer(b, "patch"), search = tw_integer(b, "search");
    const int channels = tw_channel_count(b->shape.channels);
    const double strength = (float)tw_real(b, "strength"), least_weight = 0.001;
    /* The sum of squares over a patch at which its weight falls to 1/e, and to the least that counts. */
    const double falloff = strength * strength * channels * patch * patch,
                 cutoff = -log(least_weight) * falloff;
    tw_nlmeans_args args = {.patch_radius = patch / 2, .search_radius = search / 2};
    double entry_width; /* in sums of squares */
    if (b->shape.type == TW_U8) {
        while (1 << args.shift < patch * patch)
            args.shift++;
        entry_width = 1 << args.shift;
        args.last_weight = (int)(fmin(cutoff, 255.0 * 255 * channels * patch * patch) / entry_width) + 1;
    } else {
        args.shift = 10;
        args.last_weight = TW_NLMEANS_CUTOFF >> args.shift;
        args.gain = (float)sqrt(TW_NLMEANS_CUTOFF / cutoff);
        entry_width = cutoff / args.last_weight;
    }
    tw_step step = {
        .kernel = TW_KERNEL_nlmeans, .halo = patch / 2 + search / 2, .whole = TW_BIT(1), TW_ARGS(args)};
    tw_image table;
    TW_TRY(tw_add_table(b->plan, TW_F32, args.last_weight + 1, 1, &step.inputs[1], &table, b->error));
    const int unit_weight = INT_MAX / (search * search * 255);
    for (int i = 0; i < args.last_weight; i++) {
        const double weight = rint(unit_weight * exp(-i * entry_width / falloff));
        /* OpenCV cuts off after rounding. Deep types end exactly at the cutoff, with the table. */
        ((int *)table.data)[i] =
            b->shape.type == TW_U8 && weight < least_weight * unit_weight ? 0 : (int)weight;
    }
    return tw_emit(b, step);
}

const tw_operator tw_nlmeans_operator = {
    .name = "nlmeans",
    .help = "Non-local means: averages each pixel with those nearby whose surroundings look alike.",
    .parameters = {{"strength", "Near the noise's standard deviation; more smooths more.", TW_REAL, "10",
                    1e-6, 1e6, .unit = "levels"},
                   TW_ODD_PIXELS("patch", "Side of the surroundings that are compared.", "7", 1,
                                 TW_MAX_PATCH),
                   TW_ODD_PIXELS("search", "Side of the window that is searched.", "21", 1, TW_MAX_SEARCH)},
    .example = "strength=20 patch=5 search=11",
    .opencv = "fastNlMeansDenoising",
    .tolerance = {1},
    .prepare = prepare_nlmeans,
};
