/* Operators that only move pixels. */
#include "geometry.h"
#include "lowering.h"

static tw_status add_indices(tw_builder *b, tw_axis_map map, int source_count, bool fills, int *buffer,
                             const int **indices) {
    tw_image table;
    TW_TRY(tw_add_table(b->plan, TW_F32, map.count, 1, buffer, &table, b->error));
    for (int i = 0; i < map.count; i++) {
        const int index = (int)floor(map.first + i * map.step), inside = tw_clamp(index, 0, source_count - 1);
        ((int *)table.data)[i] = fills && index != inside ? -1 : inside;
    }
    *indices = table.data;
    return TW_OK;
}

tw_status tw_emit_gather(tw_builder *b, tw_axis_map x, tw_axis_map y, bool transposed, const double *fill) {
    const int width = b->shape.width, height = b->shape.height;
    tw_gather_args args = {.transposed = transposed, .mirrored = !transposed && x.step == -1};
    tw_step step = {.kernel = TW_KERNEL_gather, .whole = TW_BIT(0) | TW_BIT(1) | TW_BIT(2), TW_ARGS(args)};
    const int *columns = nullptr, *rows = nullptr;
    TW_TRY(add_indices(b, x, transposed ? height : width, fill != nullptr, &step.inputs[1], &columns));
    TW_TRY(add_indices(b, y, transposed ? width : height, fill != nullptr, &step.inputs[2], &rows));
    for (int c = 0; fill && c < 4; c++)
        args.fill[c] = tw_level_of(b->shape.type, fill[c]);
    for (int i = 0; !transposed && x.step == 1 && i < x.count; i++) {
        args.run_first += columns[i] < 0 && args.run_count == 0;
        args.run_count += columns[i] >= 0;
    }
    return tw_emit_as(b, step, tw_with_size(b->shape, x.count, y.count));
}

static tw_status prepare_crop(tw_builder *b) {
    const int x = tw_integer(b, "x"), y = tw_integer(b, "y");
    const int width = tw_integer(b, "width") ? tw_integer(b, "width") : b->shape.width - x;
    const int height = tw_integer(b, "height") ? tw_integer(b, "height") : b->shape.height - y;
    if (width < 1 || height < 1 || x + width > b->shape.width || y + height > b->shape.height)
        return tw_refuse(b, nullptr, "the rectangle at %d,%d does not fit in the %dx%d image", x, y,
                         b->shape.width, b->shape.height);
    if (width == b->shape.width && height == b->shape.height)
        return TW_OK;
    return tw_emit_gather(b, (tw_axis_map){width, x, 1}, (tw_axis_map){height, y, 1}, false, nullptr);
}

const tw_operator tw_crop_operator = {
    .name = "crop",
    .help = "Cuts out a rectangle, which must lie inside the image.",
    .parameters = {TW_PIXELS("x", "Its left edge.", "0", 0), TW_PIXELS("y", "Its top edge.", "0", 0),
                   TW_PIXELS("width", "0 reaches to the right edge.", "0", 0),
                   TW_PIXELS("height", "0 reaches to the bottom edge.", "0", 0)},
    .example = "x=5 y=3",
    .opencv = "Mat::operator()",
    .prepare = prepare_crop,
};

static tw_status prepare_flip(tw_builder *b) {
    return tw_emit_gather(b, tw_axis_along(b->shape.width, !tw_stage_chose(b->stage, "axis", "vertical")),
                          tw_axis_along(b->shape.height, !tw_stage_chose(b->stage, "axis", "horizontal")),
                          false, nullptr);
}

const tw_operator tw_flip_operator = {
    .name = "flip",
    .help = "Mirrors the image.",
    .parameters = {{"axis", "horizontal swaps left and right.", TW_CHOICE, "horizontal",
                    TW_CHOICES("horizontal", "vertical", "both")}},
    .opencv = "flip",
    .prepare = prepare_flip,
};
