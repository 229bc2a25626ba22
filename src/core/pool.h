/* The frame pool's side toward its context. */
#ifndef TWINFRAME_POOL_H
#define TWINFRAME_POOL_H

#include <twinframe/frame.h>

typedef struct tw_pool tw_pool;

tw_pool *tw_pool_create(void);
/* The pool goes when its last frame has been released. */
void tw_pool_close(tw_pool *pool);
void tw_pool_start_pinning(tw_pool *pool);
tw_status tw_pool_acquire(tw_pool *pool, tw_shape shape, tw_frame **frame, tw_error *error);

#endif
