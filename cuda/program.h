/* A plan on the device: its steps fused into launches, and its buffers in one allocation. */
#ifndef TWINFRAME_CUDA_PROGRAM_H
#define TWINFRAME_CUDA_PROGRAM_H

#include "launch.h"

/* Steps that run as one launch: perhaps a gray conversion, perhaps a window at `lead`, the main step, and
 * perhaps sample steps. */
typedef struct tw_group {
    int first, lead, main, last;
} tw_group;

typedef struct tw_program {
    tw_arena arena;
    const tw_plan *plan;
    cudaStream_t stream;
    tw_cuda_device device;
    tw_group *groups;
    int group_count;
    bool *joined;     /* by step: it shares a launch with the next */
    tw_plane *planes; /* by buffer; the caller may point the input's and the output's elsewhere */
    tw_outcome *outcome;
    char *memory, *scratch, *zeroed;
    char note[256]; /* for the report; empty without one */
} tw_program;

/* `program` starts zeroed, and is to be destroyed even if this fails. */
tw_status tw_program_create(tw_program *program, tw_context *context, const tw_plan *plan,
                            cudaStream_t stream, tw_error *error);
void tw_program_destroy(tw_program *program);

/* Queues the group's share of its segment's rows from `top` to `bottom`; bands come in order. */
tw_status tw_program_launch(const tw_program *program, const tw_group *group, int top, int bottom,
                            tw_error *error);

#endif
