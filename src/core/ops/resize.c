#include "lowering.h"

/* The first four are the choices of `method`. */
typedef enum method { LINEAR, NEAREST, CUBIC, AREA, AREA_ENLARGING } method;

static double cubic_weight(double distance) {
    const double a = -0.75, d = fabs(distance);
    return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4);
}

/* The source pixels that one output pixel draws on. They may overhang the image. */
typedef struct footprint {
    int first, count;
    double centre; /* or the left edge, for AREA */
} footprint;

static footprint footprint_of(method how, int i, double scale, double inverse_scale) {
    if (how == AREA) {
        const int first = (int)floor(i * scale + 1e-9);
        return (footprint){first, (int)ceil((i + 1) * scale - 1e-9) - first, i * scale};
    }
    double centre = (i + 0.5) * scale - 0.5;
    if (how == AREA_ENLARGING) {
        /* Only an output pixel that straddles two source pixels mixes them. */
        const double left = floor(i * scale), overhang = (float)(i + 1 - (left + 1) * inverse_scale);
        centre = left + (overhang <= 0 ? 0 : overhang - floor(overhang));
    }
    return (footprint){(int)floor(centre) - (how == CUBIC), how == CUBIC ? 4 : 2, centre};
}

static double weight_of(method how, footprint at, int source, double scale) {
    if (how == AREA)
        return (fmin(source + 1, at.centre + scale) - fmax(source, at.centre)) / scale;
    return how == CUBIC ? cubic_weight(source - at.centre) : 1 - fabs(source - at.centre);
}

/* The reciprocal of a ratio, as OpenCV has it: its last bit decides some of the nearest pixels. */
static double scale_of(int source_count, int count) {
    return 1 / ((double)count / source_count);
}

static tw_status add_taps(tw_builder *b, method how, int source_count, int count, int *buffer) {
    const double scale = scale_of(source_count, count), inverse_scale = (double)count / source_count;
    int taps = 1;
    for (int i = 0; i < count; i++)
        taps = tw_max(taps, tw_min(footprint_of(how, i, scale, inverse_scale).count, source_count));
    tw_image table;
    TW_TRY(tw_add_table(b->plan, TW_F32, count, 1 + taps, buffer, &table, b->error));
    for (int i = 0; i < count; i++) {
        /* Weight that overhangs goes to the edge pixel, so no kernel needs a border. */
        const footprint at = footprint_of(how, i, scale, inverse_scale);
        const int first = tw_clamp(at.first, 0, source_count - taps);
        ((int *)table.data)[i] = first;
        for (int source = at.first; source < at.first + at.count; source++) {
            float *weights = tw_image_row(&table, 1 + tw_clamp(source, 0, source_count - 1) - first);
            weights[i] += (float)weight_of(how, at, source, scale);
        }
    }
    return TW_OK;
}

static tw_status emit_resize(tw_builder *b, double wanted_width, double wanted_height, method how) {
    const int width = (int)fmin(fmax(rint(wanted_width), 1), 2e9),
              height = (int)fmin(fmax(rint(wanted_height), 1), 2e9);
    const tw_shape from = b->shape, to = tw_with_size(from, width, height);
    if (tw_shape_equal(from, to))
        return TW_OK;
    TW_TRY(tw_require_fit(b, to));
    if (how == NEAREST)
        return tw_emit_gather(b, (tw_axis_map){width, 0, scale_of(from.width, width)},
                              (tw_axis_map){height, 0, scale_of(from.height, height)}, false, nullptr);
    if (how == AREA && (width > from.width || height > from.height))
        how = AREA_ENLARGING;
    tw_step step = {.kernel = TW_KERNEL_resize, .whole = TW_BIT(0) | TW_BIT(1) | TW_BIT(2)};
    TW_TRY(add_taps(b, how, from.width, width, &step.inputs[1]));
    TW_TRY(add_taps(b, how, from.height, height, &step.inputs[2]));
    return tw_emit_as(b, step, to);
}

tw_status tw_emit_resize(tw_builder *b, int width, int height, bool nearest) {
    return emit_resize(b, width, height, nearest ? NEAREST : LINEAR);
}

static tw_status prepare_resize(tw_builder *b) {
    const double width = tw_real(b, "width"), height = tw_real(b, "height");
    if (width == 0 && height == 0)
        return TW_OK;
    return emit_resize(b, width > 0 ? width : height * b->shape.width / b->shape.height,
                       height > 0 ? height : width * b->shape.height / b->shape.width,
                       (method)tw_choice(b, "method"));
}

const tw_operator tw_resize_operator = {
    .name = "resize",
    .help = "Changes the size. All methods but nearest sample at pixel centres.",
    .parameters = {TW_PIXELS("width", "0 keeps the aspect ratio.", "0", 0),
                   TW_PIXELS("height", "0 keeps the aspect ratio.", "0", 0),
                   {"method", "area is best for shrinking.", TW_CHOICE, "linear",
                    TW_CHOICES("linear", "nearest", "cubic", "area")}},
    .example = "width=100 height=75",
    .opencv = "resize",
    .tolerance = {1},
    .prepare = prepare_resize,
};

static tw_status prepare_letterbox(tw_builder *b) {
    const int width = tw_integer(b, "width"), height = tw_integer(b, "height");
    const double scale = fmin((double)width / b->shape.width, (double)height / b->shape.height);
    double fill[4] = {0, 0, 0, tw_type_full_scale(b->shape.type)};
    tw_channel_values(b, "fill", b->shape.channels, false, fill);
    if (b->shape.channels == TW_GRAY && (fill[0] != fill[1] || fill[0] != fill[2]))
        return tw_refuse(b, "fill", "a gray image takes one fill level; or put \"color to=rgb\" before it");
    TW_TRY(emit_resize(b, b->shape.width * scale, b->shape.height * scale, LINEAR));
    if (b->shape.width == width && b->shape.height == height)
        return TW_OK;
    const int left = (width - b->shape.width) / 2, top = (height - b->shape.height) / 2;
    return tw_emit_gather(b, (tw_axis_map){width, -left, 1}, (tw_axis_map){height, -top, 1}, false, fill);
}

const tw_operator tw_letterbox_operator = {
    .name = "letterbox",
    .help =
        "Scales the image linearly to fit a size, keeps its aspect ratio, and centres it on a plain ground.",
    .parameters = {TW_PIXELS("width", "Of the output.", "640", 1),
                   TW_PIXELS("height", "Of the output.", "640", 1),
                   {"fill", "The ground: one level, or R,G,B.", TW_LIST, "114", TW_ANY_NUMBER,
                    .unit = "levels", TW_LENGTHS(1, 3)}},
    .example = "width=96 height=80",
    .opencv = "resize, copyMakeBorder",
    .tolerance = {1},
    .prepare = prepare_letterbox,
};
