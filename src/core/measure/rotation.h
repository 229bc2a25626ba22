/* Copies of one frame, with room for their results: enough that none is still in cache at its next turn. */
#ifndef TWINFRAME_ROTATION_H
#define TWINFRAME_ROTATION_H

#include <twinframe/plan.h>

typedef struct tw_rotation {
    char *block;
    tw_image input, output; /* the first pair */
    size_t pair_bytes;
    int count, next;
    bool pinned;
} tw_rotation;

tw_status tw_rotation_create(const tw_plan *plan, const tw_image *frame, tw_memory memory, size_t cache_bytes,
                             tw_rotation *rotation, tw_error *error);
void tw_rotation_pin(tw_rotation *rotation);
void tw_rotation_next(tw_rotation *rotation, tw_image *input, tw_image *output);
void tw_rotation_destroy(tw_rotation *rotation);

#endif
