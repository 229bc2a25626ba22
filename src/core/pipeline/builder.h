/* What an operator's prepare function works with. */
#ifndef TWINFRAME_BUILDER_H
#define TWINFRAME_BUILDER_H

#include "steps.h"

typedef struct tw_builder {
    tw_plan *plan;
    const tw_stage *stage;
    int stage_index;
    int current;    /* the stage's input, then the output of its latest step; at the end its result */
    tw_shape shape; /* of `current` */
    tw_error *error;
} tw_builder;

#define TW_ARGS(value) .args = &(value), .args_size = sizeof(value)

/* Adds a step, which reads `current` unless it names a first input, and makes its output current. */
tw_status tw_emit_as(tw_builder *builder, tw_step step, tw_shape output);
/* The same, for an output of the current shape. */
tw_status tw_emit(tw_builder *builder, tw_step step);
void tw_select(tw_builder *builder, int buffer);

/* Adds a zeroed table for the caller to fill. Four-byte integers go in a TW_F32 one. */
tw_status tw_add_table(tw_plan *plan, tw_type type, int width, int height, int *buffer, tw_image *table,
                       tw_error *error);
/* Returns TW_NO_BUFFER when memory is short. */
int tw_add_buffer(tw_plan *plan, tw_shape shape, void *constant);

int tw_integer(const tw_builder *builder, const char *parameter);
double tw_real(const tw_builder *builder, const char *parameter);
double tw_real_or(const tw_builder *builder, const char *parameter, double unless_given);
int tw_choice(const tw_builder *builder, const char *parameter);
int tw_image_buffer(const tw_builder *builder, const char *parameter);
/* Spreads a list of one number, or of R,G,B(,A), over `values` in the storage order of `channels`. One
 * number reaches alpha only if `with_alpha`; what the list does not reach keeps its value. */
void tw_channel_values(const tw_builder *builder, const char *parameter, tw_channels channels,
                       bool with_alpha, double values[4]);

/* Fails at the stage's `parameter`, or at the stage when that is NULL. */
tw_status tw_refuse(const tw_builder *builder, const char *parameter, const char *format, ...)
    TW_PRINTF(3, 4);
/* Refuses a shape past the limits. */
tw_status tw_require_fit(const tw_builder *builder, tw_shape shape);
/* Refuses the current image's format, and names the stage that would convert it. */
tw_status tw_require_format(const tw_builder *builder, unsigned refused_types, unsigned refused_channels);

static inline bool tw_tabulates(const tw_builder *builder) {
    return builder->stage_index == builder->plan->table_stage;
}

static inline tw_shape tw_with_format(tw_shape shape, tw_type type, tw_channels channels) {
    return (tw_shape){shape.width, shape.height, type, channels, false};
}

static inline tw_shape tw_with_size(tw_shape shape, int width, int height) {
    return (tw_shape){width, height, shape.type, shape.channels, false};
}

/* The pieces that descriptors share. */
#define TW_BIT(index) (1U << (index))
#define TW_ALL_BUT_GRAY (TW_BIT(TW_CHANNELS_COUNT) - 1 - TW_BIT(TW_GRAY))
#define TW_OTHER_SPACES (TW_BIT(TW_HSV) | TW_BIT(TW_YCRCB))
#define TW_CHOICES(...)                                                                                      \
    .choices = (const char *const[]) {                                                                       \
        __VA_ARGS__, nullptr                                                                                 \
    }
#define TW_LENGTHS(...) .lengths = (const int[]){__VA_ARGS__, 0}
#define TW_ANY_NUMBER .min = -1e9, .max = 1e9
#define TW_PIXELS(name, help, usual, least)                                                                  \
    {name, help, TW_INTEGER, usual, least, TW_MAX_SIDE, .unit = "pixels"}
#define TW_ODD_PIXELS(name, help, usual, least, most)                                                        \
    {name, help, TW_INTEGER, usual, least, most, .unit = "pixels", .odd = true}
#define TW_SIZE(usual, most) TW_ODD_PIXELS("size", "Side of the window.", usual, 1, most)
#define TW_IMAGE_PARAMETER(name, help) {name, help, TW_IMAGE, .default_text = "input"}

#endif
