/* A plan's insides. Each stage is lowered to steps; a step is one kernel from buffers to a buffer. */
#ifndef TWINFRAME_STEPS_H
#define TWINFRAME_STEPS_H

#include "arena.h"
#include "ops/registry.h"

#include <twinframe/engine.h>

TW_BEGIN_DECLARATIONS

enum { TW_STEP_INPUTS = 4 };
/* Buffers are numbered so that an input left at zero is none. */
enum { TW_NO_BUFFER, TW_INPUT_BUFFER };

typedef struct tw_step {
    tw_kernel kernel;
    int inputs[TW_STEP_INPUTS];
    int output;
    int halo;         /* rows of inputs[0] that it reads above and below each output row */
    unsigned whole;   /* bits by input: those that it reads anywhere, such as a table or a warp's source */
    bool keeps_alpha; /* it copies the fourth channel */
    bool tabulates;   /* it writes the run's table */
    const void *args; /* plain data, which a GPU kernel takes by value */
    size_t args_size;
    int first_stage, last_stage;

    int reach;            /* rows past its segment's band that later steps need of it */
    bool feeds_next_only; /* the next step, in the same segment, is all that reads its output */
} tw_step;

typedef struct tw_buffer {
    tw_shape shape;
    void *constant;                  /* pixels or a table known when planning, laid out as layout.h says */
    int first_segment, last_segment; /* that write and read it; -1 when none does */
    int reach;                       /* its writer's */
} tw_buffer;

/* Steps that can pass band by band. Between segments stands a barrier. */
typedef struct tw_segment {
    int first_step, step_count;
    int rows;
    int input_reach; /* rows of the frame that a band needs past its own; `rows` or more when it needs all */
} tw_segment;

struct tw_plan {
    tw_arena arena;
    const tw_pipeline *pipeline;
    tw_step *steps;
    tw_buffer *buffers;
    tw_segment *segments;
    int *image_buffers; /* by the pipeline's image number */
    int step_count, buffer_count, segment_count;
    int output; /* buffer */
    int table_stage;
    int most_table_rows;                /* 0 leaves it to the image's size */
    const struct tw_network **networks; /* by stage */
};

static inline bool tw_is_barrier(const tw_step *step) {
    return step->kernel >= TW_FIRST_FRAME_KERNEL;
}
static inline bool tw_is_sample_step(const tw_step *step) {
    return step->kernel <= TW_KERNEL_lookup;
}

/* Drops the steps that neither the output nor the table needs. */
tw_status tw_plan_prune(tw_plan *plan, tw_error *error);
/* Turns runs of 8-bit steps that map one level to another into one table. */
tw_status tw_plan_fold(tw_plan *plan, tw_error *error);
/* Cuts the steps into segments, and finds each one's reach and each buffer's lifetime. */
tw_status tw_plan_schedule(tw_plan *plan, tw_error *error);

/* How many steps read each buffer, the caller counted as one for the output; NULL when memory is short. */
int *tw_plan_count_readers(tw_plan *plan);

/* Lists in order, and counts, the frame's rows on which the result depends. `rows` has room for all. */
int tw_plan_rows_read(const tw_plan *plan, int *rows);

/* Lays the buffers marked in `wanted` out in one block, where those that never live at once share bytes.
 * Fills their `offsets`, and gives the block's size. */
tw_status tw_plan_place(const tw_plan *plan, const bool *wanted, size_t *offsets, size_t *bytes,
                        tw_error *error);

TW_END_DECLARATIONS
#endif
