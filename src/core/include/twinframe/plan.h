/* A plan is a pipeline prepared for one input shape: every image's shape, weights, tables, fused groups and
 * bands. It never changes, so any number of runners and threads may share it. Its pipeline must outlive it.
 */
#ifndef TWINFRAME_PLAN_H
#define TWINFRAME_PLAN_H

#include "pipeline.h"

TW_BEGIN_DECLARATIONS

typedef struct tw_plan tw_plan;

typedef struct tw_plan_options {
    bool unfused; /* keeps every stage apart, to time each one; the result is the same */
} tw_plan_options;

/* `options` may be NULL. A stage that cannot take its input gives TW_ERROR_PIPELINE with its position. */
tw_status tw_plan_create(const tw_pipeline *pipeline, tw_shape input, const tw_plan_options *options,
                         tw_plan **plan, tw_error *error);
void tw_plan_destroy(tw_plan *plan);

const tw_pipeline *tw_plan_pipeline(const tw_plan *plan);
tw_shape tw_plan_shape(const tw_plan *plan, int image); /* by the pipeline's numbering; 0 is the input */
tw_shape tw_plan_output(const tw_plan *plan);
/* The last stage that yields a table, which is the table that a run returns; -1 when none does. */
int tw_plan_table_stage(const tw_plan *plan);

TW_END_DECLARATIONS
#endif
