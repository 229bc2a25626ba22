/* Where a stage's result lies in the frame. */
#include "pipeline/stages.h"

#include <twinframe/network.h>

#include <math.h>
#include <string.h>

static bool is_named(const tw_stage *stage, const char *name) {
    return strcmp(stage->op->name, name) == 0;
}

/* Of the pixels that positions in the image count. */
static tw_shape grid_of(const tw_plan *plan, int image) {
    const tw_shape shape = tw_plan_shape(plan, image);
    return shape.planar && shape.axes.count ? grid_of(plan, tw_plan_pipeline(plan)->stages[image - 1].input)
                                            : shape;
}

static tw_placement whole(const tw_plan *plan, int image) {
    const tw_shape shape = tw_plan_shape(plan, image);
    return (tw_placement){image, 0, 0, 1, 1, 0, 0, shape.width, shape.height};
}

tw_placement tw_plan_placement(const tw_plan *plan, int image) {
    const tw_pipeline *pipeline = tw_plan_pipeline(plan);
    if (image == 0 || image > pipeline->stage_count)
        return whole(plan, image);
    const tw_stage *stage = &pipeline->stages[image - 1];
    if (is_named(stage, "flip") || is_named(stage, "rotate") || is_named(stage, "warp") ||
        is_named(stage, "undistort"))
        return whole(plan, image);
    tw_placement place = tw_plan_placement(plan, stage->input);
    const tw_shape from = grid_of(plan, stage->input), to = grid_of(plan, image);
    if (is_named(stage, "detect") || is_named(stage, "to-frame"))
        return whole(plan, place.frame);
    if (is_named(stage, "crop")) {
        place.x += tw_stage_number(stage, "x") * place.scale_x;
        place.y += tw_stage_number(stage, "y") * place.scale_y;
        place.left = fmax(place.left, place.x);
        place.top = fmax(place.top, place.y);
        place.right = fmin(place.right, place.x + to.width * place.scale_x);
        place.bottom = fmin(place.bottom, place.y + to.height * place.scale_y);
        return place;
    }
    double width = to.width, height = to.height;
    if (is_named(stage, "letterbox")) {
        const double scale = fmin(width / from.width, height / from.height);
        width = fmax(rint(from.width * scale), 1);
        height = fmax(rint(from.height * scale), 1);
    } else if (!is_named(stage, "resize") && !stage->op->for_networks) {
        return from.width == to.width && from.height == to.height ? place : whole(plan, image);
    }
    place.scale_x *= from.width / width;
    place.scale_y *= from.height / height;
    place.x -= floor((to.width - width) / 2) * place.scale_x;
    place.y -= floor((to.height - height) / 2) * place.scale_y;
    return place;
}
