/* Which of the frame's rows a plan can do without. Shrinking and cropping pass over most. */
#include "ops/geometry.h"
#include "steps.h"

/* NULL unless one step reads the buffer, once, as its main input. */
static const tw_step *only_reader(const tw_plan *plan, int buffer) {
    const tw_step *reader = nullptr;
    int count = buffer == plan->output;
    for (const tw_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        for (int i = 0; i < TW_STEP_INPUTS; i++)
            if (step->inputs[i] == buffer) {
                reader = i == 0 ? step : nullptr;
                count++;
            }
    return count == 1 && !plan->buffers[buffer].shape.planar ? reader : nullptr;
}

/* What these make of a row that was left out does no harm, since nothing reads that either. */
static bool maps_pixels(const tw_step *step) {
#define TW_IS_KERNEL(name, ...) step->kernel == TW_KERNEL_##name ||
    return TW_PIXEL_KERNELS(TW_IS_KERNEL) tw_is_sample_step(step) || step->kernel == TW_KERNEL_convert;
#undef TW_IS_KERNEL
}

int tw_plan_rows_read(const tw_plan *plan, int *rows) {
    const tw_step *step = only_reader(plan, TW_INPUT_BUFFER);
    while (step && maps_pixels(step))
        step = only_reader(plan, step->output);
    const bool resizes = step && step->kernel == TW_KERNEL_resize;
    const bool gathers =
        step && step->kernel == TW_KERNEL_gather && !((const tw_gather_args *)step->args)->transposed;
    const int all = tw_shape_rows(plan->buffers[TW_INPUT_BUFFER].shape);
    for (int y = 0; y < all; y++)
        rows[y] = !resizes && !gathers;
    if (resizes || gathers) {
        const tw_buffer *table = &plan->buffers[step->inputs[2]];
        const int *firsts = table->constant, taps = resizes ? table->shape.height - 1 : 1;
        for (int i = 0; i < table->shape.width; i++)
            for (int tap = 0; tap < taps && firsts[i] >= 0; tap++)
                rows[firsts[i] + tap] = true;
    }
    int count = 0;
    for (int y = 0; y < all; y++)
        if (rows[y])
            rows[count++] = y;
    return count;
}
