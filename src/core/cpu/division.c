#include "division.h"

#include "cache.h"
#include "layout.h"
#include "ops/geometry.h"

/* A band's rows through all the rings should fit this much of L2, or for the sake of tiles this much memory.
 */
enum { BAND_BYTES = 192 << 10, TILED_BAND_BYTES = 1 << 20, SHORTEST_BAND = 2, TALLEST_BAND = 32 };
/* A thread is woken for no less work. */
enum { THREAD_BYTES = 256 << 10 };

bool tw_is_ring(const tw_plan *plan, int buffer) {
    const tw_buffer *b = &plan->buffers[buffer];
    return buffer != plan->output && b->first_segment >= 0 && b->first_segment == b->last_segment &&
           !tw_is_barrier(&plan->steps[plan->segments[b->first_segment].first_step]);
}

/* Roughly, against a copy of the same bytes. */
static int relative_cost(const tw_step *step) {
    switch (step->kernel) {
    case TW_KERNEL_match:
        return 64;
    case TW_KERNEL_bilateral:
    case TW_KERNEL_nlmeans:
    case TW_KERNEL_median:
    case TW_KERNEL_convolve:
        return (1 + step->halo) * (1 + step->halo);
    default:
        return (1 + step->halo) * (step->whole & 1 ? 4 : 1);
    }
}

/* Kernels that work on tiles redo a tile's margin for each band, or would use only part of each cache line.
 */
static int wanted_band(const tw_step *step) {
    switch (step->kernel) {
    case TW_KERNEL_median:
        return step->halo > 2 ? 256 : 0;
    case TW_KERNEL_gather:
        return ((const tw_gather_args *)step->args)->transposed ? 128 : 0;
    case TW_KERNEL_bilateral:
        return 64;
    case TW_KERNEL_nlmeans:
    case TW_KERNEL_warp:
        return 32;
    default:
        return 0;
    }
}

bool tw_overflows_cache(const tw_plan *plan, const tw_step *step) {
    size_t touched = tw_shape_bytes(plan->buffers[step->output].shape);
    for (int i = 0; i < TW_STEP_INPUTS && step->inputs[i]; i++)
        touched += tw_shape_bytes(plan->buffers[step->inputs[i]].shape);
    return tw_exceeds_cache(touched);
}

tw_division tw_divide_segment(const tw_plan *plan, const tw_segment *segment, int threads) {
    double effort = 0;
    double row_bytes = 0, ring_row_bytes = 1;
    int overlap = 0, lead = 0, wanted = 0;
    for (int i = 0; i < segment->step_count; i++) {
        const tw_step *step = &plan->steps[segment->first_step + i];
        const tw_shape in = plan->buffers[step->inputs[0]].shape, out = plan->buffers[step->output].shape;
        row_bytes += (double)tw_shape_stride(out);
        ring_row_bytes += tw_is_ring(plan, step->output) ? (double)tw_shape_stride(out) : 0;
        effort += (double)(tw_shape_bytes(in) + tw_shape_bytes(out)) * relative_cost(step);
        overlap = tw_max(overlap, step->reach + step->halo);

        lead = tw_max(lead, step->reach);
        wanted = tw_max(wanted, wanted_band(step));
    }
    const double cached = fmin(BAND_BYTES / row_bytes, TALLEST_BAND),
                 tiled = fmin(wanted, TILED_BAND_BYTES / ring_row_bytes);
    tw_division divided = {.band = (int)fmax(fmax(cached, tiled), SHORTEST_BAND), .lead = 2 * lead};
    divided.threads = (int)fmin(1 + effort / THREAD_BYTES, threads);
    /* More strips than threads even out their pace, where the rows that strips repeat are few. Among many
     * threads one is always late, which is worth more repeated rows. */
    const bool are_many = divided.threads >= 8;
    const int rounds = tw_clamp(segment->rows / divided.threads / ((are_many ? 5 : 16) * (overlap + 1)), 1,
                                are_many ? 8 : 4);
    divided.strips = divided.threads == 1 ? 1 : tw_min(divided.threads * rounds, segment->rows);
    return divided;
}

/* How far behind its own band a step's result is still read. A box takes off the row before its window. */
static int rows_behind(const tw_plan *plan, const tw_segment *segment, const tw_step *maker) {
    int behind = 0;
    for (const tw_step *step = maker + 1; step < plan->steps + segment->first_step + segment->step_count;
         step++)
        for (int i = 0; i < TW_STEP_INPUTS; i++)
            if (step->inputs[i] == maker->output)
                behind = tw_max(behind, maker->reach - step->reach + (i == 0 ? step->halo : 0) +
                                            (step->kernel == TW_KERNEL_box));
    return behind;
}

int tw_ring_rows(const tw_plan *plan, const tw_segment *segment, const tw_step *maker, int band) {
    int rows = 1;
    while (rows < tw_min(band + rows_behind(plan, segment, maker), segment->rows))
        rows *= 2;
    return rows;
}
