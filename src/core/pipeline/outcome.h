/* What a run yields beside its image, and how the cpu and cuda engines turn that into a report. */
#ifndef TWINFRAME_OUTCOME_H
#define TWINFRAME_OUTCOME_H

#include "steps.h"

TW_BEGIN_DECLARATIONS

/* Zeroed before each run. The table's cells follow it in memory. */
typedef struct tw_outcome {
    int rows;          /* that the table should have; only TW_MAX_TABLE_ROWS are written */
    int flat_template; /* 1 + the stage that met one */
    int crowded;       /* 1 + the stage that found too many boxes */
    int padding;       /* aligns the cells */
} tw_outcome;

int tw_table_columns(const tw_plan *plan);
/* Of the outcome with the most cells that this plan can yield. */
size_t tw_outcome_bytes(const tw_plan *plan);
tw_status tw_outcome_report(const tw_plan *plan, const tw_outcome *outcome, tw_report *report,
                            tw_error *error);

/* Sums the steps' times by fused group. `joined` marks the steps that ran as one with the next; it may be
 * NULL. */
void tw_stage_times(const tw_plan *plan, const double *step_us, const bool *joined, tw_stage_time *stages);

TW_END_DECLARATIONS
#endif
