/* The infer step, as the engines see it. */
#ifndef TWINFRAME_INFER_STEP_H
#define TWINFRAME_INFER_STEP_H

#include "arithmetic.h"
#include "pipeline/steps.h"

TW_BEGIN_DECLARATIONS

typedef struct tw_infer_args {
    tw_network network;
    bool exact;
    int reordered_input, reordered_output; /* as in tw_packing */
} tw_infer_args;

/* Points a failure to prepare at the stage. An engine that misses a library lacks this stage, and no more. */
tw_status tw_infer_blame(const tw_plan *plan, const tw_step *step, tw_status status, tw_error *error);

TW_END_DECLARATIONS
#endif
