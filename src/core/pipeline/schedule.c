/* Segments, reaches, and where buffers lie. */
#include "layout.h"
#include "steps.h"
#include "text.h"

#include <stdlib.h>

/* Past these a segment ends: its threads would repeat too many rows, or keep too many buffers alive. */
enum { LONGEST_REACH = 64, LONGEST_SEGMENT = 16 };

static int rows_of(const tw_plan *plan, const tw_step *step) {
    return tw_shape_rows(plan->buffers[step->output].shape);
}

typedef struct demand {
    int readers, reach;
    bool whole;
} demand;

/* What `count` steps ask of a buffer. */
static demand demand_on(const tw_step *steps, int count, int buffer) {
    demand total = {0};
    for (const tw_step *step = steps; step < steps + count; step++)
        for (int i = 0; i < TW_STEP_INPUTS; i++) {
            if (step->inputs[i] != buffer)
                continue;
            const int reach = step->reach + (i == 0 ? step->halo : 0);
            total.readers++;
            total.reach = reach > total.reach ? reach : total.reach;
            total.whole |= tw_is_barrier(step) || (step->whole >> i & 1);
        }
    return total;
}

/* Puts `step` at the head of the segment that follows it, if it can pass band by band with it. */
static bool join(tw_plan *plan, const int *readers, tw_step *step, tw_segment *segment) {
    const tw_step *next = step + 1;
    const demand asked = demand_on(next, segment->step_count, step->output);
    /* Threads repeat the rows within reach, which they may do only in buffers of their own. */
    const bool is_private = asked.readers == readers[step->output];
    if (tw_is_barrier(step) || tw_is_barrier(next) || asked.whole || rows_of(plan, step) != segment->rows ||
        segment->step_count == LONGEST_SEGMENT || asked.reach > (is_private ? LONGEST_REACH : 0))
        return false;
    step->reach = asked.reach;
    step->feeds_next_only = readers[step->output] == 1 && demand_on(next, 1, step->output).readers == 1;
    segment->first_step--;
    segment->step_count++;
    return true;
}

tw_status tw_plan_schedule(tw_plan *plan, tw_error *error) {
    const int *readers = tw_plan_count_readers(plan);
    tw_segment *room = tw_arena_take(&plan->arena, sizeof *room * (size_t)plan->step_count);
    if (!readers || !room)
        return tw_out_of_memory(error);
    plan->segments = room + plan->step_count;
    for (int i = plan->step_count - 1; i >= 0; i--)
        if (plan->segment_count == 0 || !join(plan, readers, &plan->steps[i], plan->segments)) {
            *--plan->segments = (tw_segment){i, 1, rows_of(plan, &plan->steps[i]), 0};
            plan->segment_count++;
        }

    for (int s = 0; s < plan->segment_count; s++) {
        tw_segment *segment = &plan->segments[s];
        const tw_step *steps = &plan->steps[segment->first_step];
        const demand on_input = demand_on(steps, segment->step_count, TW_INPUT_BUFFER);
        segment->input_reach = on_input.whole ? 4 * TW_MAX_SIDE : on_input.reach;
        for (const tw_step *step = steps; step < steps + segment->step_count; step++) {
            tw_buffer *output = &plan->buffers[step->output];
            output->first_segment = output->last_segment = s;
            output->reach = step->reach;
            for (int i = 0; i < TW_STEP_INPUTS; i++)
                if (step->inputs[i])
                    plan->buffers[step->inputs[i]].last_segment = s;
        }
    }
    return TW_OK;
}

typedef struct slot {
    size_t bytes, offset;
    int last_segment;
} slot;

/* The free slot that is nearest in size, or `count` for a new one. */
static size_t choose_slot(const slot *slots, size_t count, const tw_buffer *buffer) {
    const size_t bytes = tw_shape_bytes(buffer->shape);
    size_t best = count, best_gap = (size_t)-1;
    for (size_t i = 0; i < count; i++) {
        const size_t gap = slots[i].bytes > bytes ? slots[i].bytes - bytes : bytes - slots[i].bytes;
        if (slots[i].last_segment < buffer->first_segment && gap < best_gap) {
            best = i;
            best_gap = gap;
        }
    }
    return best;
}

tw_status tw_plan_place(const tw_plan *plan, const bool *wanted, size_t *offsets, size_t *bytes,
                        tw_error *error) {
    slot *slots = calloc((size_t)plan->step_count, sizeof *slots);
    if (!slots)
        return tw_out_of_memory(error);
    size_t count = 0;
    for (int i = 0; i < plan->step_count; i++) {
        const int id = plan->steps[i].output;
        if (!wanted[id])
            continue;
        const tw_buffer *buffer = &plan->buffers[id];
        const size_t needed = tw_align(tw_shape_bytes(buffer->shape), 256);
        slot *chosen = &slots[choose_slot(slots, count, buffer)];
        count += chosen == slots + count;
        chosen->bytes = needed > chosen->bytes ? needed : chosen->bytes;
        chosen->last_segment = buffer->last_segment;
        offsets[id] = (size_t)(chosen - slots);
    }
    *bytes = 0;
    for (size_t i = 0; i < count; i++) {
        slots[i].offset = *bytes;
        *bytes += slots[i].bytes;
    }
    for (int id = 0; id < plan->buffer_count; id++)
        if (wanted[id])
            offsets[id] = slots[offsets[id]].offset;
    free(slots);
    return TW_OK;
}
