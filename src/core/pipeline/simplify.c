/* Fewer steps for the same bytes. */
#include "builder.h"
#include "cpu/kernels.h"
#include "text.h"

#include <stdint.h>
#include <string.h>

int *tw_plan_count_readers(tw_plan *plan) {
    int *readers = tw_arena_take(&plan->arena, sizeof(int) * (size_t)plan->buffer_count);
    if (!readers)
        return nullptr;
    readers[plan->output]++;
    for (int i = 0; i < plan->step_count; i++)
        for (int j = 0; j < TW_STEP_INPUTS; j++)
            readers[plan->steps[i].inputs[j]]++;
    return readers;
}

tw_status tw_plan_prune(tw_plan *plan, tw_error *error) {
    int *readers = tw_plan_count_readers(plan);
    if (!readers)
        return tw_out_of_memory(error);
    int first_kept = plan->step_count;
    for (int i = plan->step_count - 1; i >= 0; i--) {
        const tw_step step = plan->steps[i];
        if (readers[step.output] || step.tabulates)
            plan->steps[--first_kept] = step;
        else
            for (int j = 0; j < TW_STEP_INPUTS; j++)
                readers[step.inputs[j]]--;
    }
    plan->steps += first_kept;
    plan->step_count -= first_kept;
    return TW_OK;
}

static bool maps_levels(const tw_plan *plan, const tw_step *step) {
    return tw_is_sample_step(step) && !step->inputs[1] && plan->buffers[step->output].shape.type == TW_U8;
}

/* The table is the steps' own arithmetic, run over every level. */
static tw_status tabulate(tw_plan *plan, const tw_step *run, int count, tw_step *lookup, tw_error *error) {
    int buffer = TW_NO_BUFFER;
    tw_image table;
    TW_TRY(tw_add_table(plan, TW_U8, 256, 1, &buffer, &table, error));
    uint8_t *levels = table.data, before[256];
    for (int i = 0; i < 256; i++)
        levels[i] = (uint8_t)i;
    for (int i = 0; i < count; i++) {
        memcpy(before, levels, sizeof before);
        tw_work work = {.step = &run[i],
                        .in[0] = tw_plane_of(before, sizeof before, table.shape),
                        .out = tw_plane_of(levels, sizeof before, table.shape),
                        .bottom = 1};
        tw_cpu_kernels_u8_baseline[run[i].kernel](&work);
    }
    const tw_step *last = &run[count - 1];
    *lookup = (tw_step){.kernel = TW_KERNEL_lookup,
                        .inputs = {run->inputs[0], buffer},
                        .output = last->output,
                        .whole = TW_BIT(1),
                        .keeps_alpha = run->keeps_alpha,
                        .first_stage = run->first_stage,
                        .last_stage = last->last_stage};
    return TW_OK;
}

static bool continues_run(const tw_plan *plan, const int *readers, const tw_step *step) {
    const tw_step *previous = step - 1;
    const bool has_alpha = tw_channel_count(plan->buffers[step->output].shape.channels) == 4;
    return maps_levels(plan, previous) && maps_levels(plan, step) && step->inputs[0] == previous->output &&
           readers[previous->output] == 1 && (!has_alpha || step->keeps_alpha == previous->keeps_alpha);
}

tw_status tw_plan_fold(tw_plan *plan, tw_error *error) {
    const int *readers = tw_plan_count_readers(plan);
    if (!readers)
        return tw_out_of_memory(error);
    int kept = 0;
    for (int first = 0, count = 0; first < plan->step_count; first += count) {
        tw_step step = plan->steps[first];
        count = 1;
        while (first + count < plan->step_count && continues_run(plan, readers, &plan->steps[first + count]))
            count++;
        /* Alone, only `levels` costs more than a look-up. */
        if (count > 1 || (step.kernel == TW_KERNEL_levels && maps_levels(plan, &step)))
            TW_TRY(tabulate(plan, &plan->steps[first], count, &step, error));
        plan->steps[kept++] = step;
    }
    plan->step_count = kept;
    return TW_OK;
}
