/* Steps that more than one operator is made of. Each works on the builder's current image. */
#ifndef TWINFRAME_LOWERING_H
#define TWINFRAME_LOWERING_H

#include "pipeline/builder.h"
#include "sample.h"

/* The level of `type` that is nearest to a number. */
static inline float tw_level_of(tw_type type, double number) {
    return (float)(type == TW_F32 ? number : fmin(fmax(rint(number), 0), tw_type_full_scale(type)));
}

/* Gray, RGB or BGR, with or without alpha, to RGB. */
tw_status tw_emit_rgb(tw_builder *builder);
/* Gives the buffer of a second image that matches the current one, in its channel order. */
tw_status tw_matching_image(tw_builder *builder, const char *parameter, int *buffer);
/* Turns a gray image into a u8 one that is non-zero in the same places. */
tw_status tw_emit_mask(tw_builder *builder);
tw_status tw_emit_box(tw_builder *builder, int size, tw_border border);
tw_status tw_emit_rectangle(tw_builder *builder, int radius_x, int radius_y, bool dilates);

/* `nearest` picks pixels, where otherwise it interpolates linearly. */
tw_status tw_emit_resize(tw_builder *builder, int width, int height, bool nearest);

/* Along one axis, output i takes source floor(first + i * step), or the fill where that is outside. */
typedef struct tw_axis_map {
    int count;
    double first, step;
} tw_axis_map;

static inline tw_axis_map tw_axis_along(int count, bool backward) {
    return (tw_axis_map){count, backward ? count - 1 : 0, backward ? -1 : 1};
}

/* `transposed` makes the output's x walk the source's rows. `fill` is NULL where the maps stay inside. */
tw_status tw_emit_gather(tw_builder *builder, tw_axis_map x, tw_axis_map y, bool transposed,
                         const double *fill);

#endif
