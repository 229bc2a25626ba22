#include "outcome.h"

#include "stages.h"

#include <twinframe/network.h>

int tw_table_columns(const tw_plan *plan) {
    int count = 0;
    while (plan->table_stage >= 0 && plan->pipeline->stages[plan->table_stage].op->columns[count])
        count++;
    return count;
}

size_t tw_outcome_bytes(const tw_plan *plan) {
    /* No two blobs or peaks touch, so each 2x2 block starts at most one. */
    const tw_shape shape = tw_plan_shape(plan, 1 + plan->table_stage);
    const size_t blocks = (size_t)((shape.width + 1) / 2) * (size_t)((shape.height + 1) / 2);
    const size_t rows = plan->most_table_rows        ? (size_t)plan->most_table_rows
                        : blocks < TW_MAX_TABLE_ROWS ? blocks
                                                     : TW_MAX_TABLE_ROWS;
    return sizeof(tw_outcome) + rows * (size_t)tw_table_columns(plan) * sizeof(double);
}

tw_status tw_outcome_report(const tw_plan *plan, const tw_outcome *outcome, tw_report *report,
                            tw_error *error) {
    if (outcome->flat_template) {
        tw_fail(error, TW_ERROR_RUN, "match: the template is flat, so it resembles every place alike");
        return tw_pipeline_blame(plan->pipeline, outcome->flat_template - 1, "template", TW_ERROR_RUN, error);
    }
    if (outcome->crowded) {
        tw_fail(error, TW_ERROR_LIMIT, "detect: found over %d boxes; raise the threshold", TW_MAX_DETECTIONS);
        return tw_pipeline_blame(plan->pipeline, outcome->crowded - 1, "threshold", TW_ERROR_LIMIT, error);
    }
    if (plan->table_stage < 0)
        return TW_OK;
    const tw_operator *op = plan->pipeline->stages[plan->table_stage].op;
    if (outcome->rows > TW_MAX_TABLE_ROWS) {
        tw_fail(error, TW_ERROR_LIMIT, "%s: found %d rows, and a table holds at most %d", op->name,
                outcome->rows, TW_MAX_TABLE_ROWS);
        return tw_pipeline_blame(plan->pipeline, plan->table_stage, nullptr, TW_ERROR_LIMIT, error);
    }
    report->table =
        (tw_table){op->columns, tw_table_columns(plan), outcome->rows, (const double *)(outcome + 1),
                   tw_pipeline_labels(plan->pipeline, plan->table_stage)};
    return TW_OK;
}

void tw_stage_times(const tw_plan *plan, const double *step_us, const bool *joined, tw_stage_time *stages) {
    int step = 0;
    for (int first = 0, group = 0; first < plan->pipeline->stage_count; group++) {
        int last = first;
        double total = 0;
        for (; step < plan->step_count && plan->steps[step].first_stage <= last; step++) {
            last = plan->steps[step + (joined && joined[step])].last_stage;
            total += step_us[step];
        }
        for (; first <= last; first++)
            stages[first] = (tw_stage_time){group, total};
    }
}
