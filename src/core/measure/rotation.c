#include "rotation.h"

#include "device.h"
#include "layout.h"
#include "text.h"

#include <string.h>

enum { MOST_PAIRS = 1024 };

tw_status tw_rotation_create(const tw_plan *plan, const tw_image *frame, tw_memory memory, size_t cache_bytes,
                             tw_rotation *rotation, tw_error *error) {
    const tw_shape result = tw_plan_output(plan);
    const size_t input_bytes = tw_align(tw_shape_bytes(frame->shape), 4096),
                 pair_bytes = input_bytes + tw_align(tw_shape_bytes(result), 4096);
    /* Three times the cache, since neither kind evicts strictly the oldest. */
    const size_t wanted = (3 * cache_bytes + pair_bytes - 1) / pair_bytes,
                 count = wanted < MOST_PAIRS ? wanted : MOST_PAIRS;
    void *block = nullptr;
    if (memory == TW_DEVICE)
        TW_TRY(tw_device_allocate(count * pair_bytes, &block, error));
    else
        block = tw_aligned_allocate(count * pair_bytes);
    if (!block)
        return tw_out_of_memory(error);
    *rotation =
        (tw_rotation){.block = block,
                      .input = {block, tw_shape_stride(frame->shape), frame->shape, memory, true},
                      .output = {(char *)block + input_bytes, tw_shape_stride(result), result, memory, true},
                      .pair_bytes = pair_bytes,
                      .count = (int)count};
    if (memory == TW_HOST)
        memset(block, 0, count * pair_bytes);
    for (size_t i = 0; i < count; i++) {
        tw_image input, output;
        tw_rotation_next(rotation, &input, &output);
        TW_TRY(tw_image_copy(i ? &rotation->input : frame, &input, error));
    }
    return TW_OK;
}

void tw_rotation_pin(tw_rotation *rotation) {
    rotation->pinned = tw_device_pin(rotation->block, (size_t)rotation->count * rotation->pair_bytes);
}

void tw_rotation_next(tw_rotation *rotation, tw_image *input, tw_image *output) {
    const size_t offset = (size_t)rotation->next * rotation->pair_bytes;
    rotation->next = (rotation->next + 1) % rotation->count;
    *input = rotation->input;
    *output = rotation->output;
    input->data = (char *)input->data + offset;
    output->data = (char *)output->data + offset;
}

void tw_rotation_destroy(tw_rotation *rotation) {
    if (rotation->pinned)
        tw_device_unpin(rotation->block);
    tw_image_free(&rotation->input);
    *rotation = (tw_rotation){nullptr};
}
