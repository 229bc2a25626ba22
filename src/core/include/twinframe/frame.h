/* Reference-counted host images from the context's bounded pool. They start pageable; those acquired after
 * CUDA has started are pinned, so decode into them. All calls are thread-safe, and a frame may outlive
 * its context. */
#ifndef TWINFRAME_FRAME_H
#define TWINFRAME_FRAME_H

#include "context.h"

TW_BEGIN_DECLARATIONS

enum { TW_MAX_FRAMES = 256 };

typedef struct tw_frame tw_frame;

/* Gives a frame with one reference, uninitialised pixels and rows aligned to 64 bytes. Fails with
 * TW_ERROR_LIMIT while TW_MAX_FRAMES are held. */
tw_status tw_frame_acquire(tw_context *context, tw_shape shape, tw_frame **frame, tw_error *error);
tw_frame *tw_frame_retain(tw_frame *frame);
void tw_frame_release(tw_frame *frame); /* NULL is ignored */

const tw_image *tw_frame_image(const tw_frame *frame);
bool tw_frame_is_pinned(const tw_frame *frame);

TW_END_DECLARATIONS
#endif
