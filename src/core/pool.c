#include "pool.h"

#include "device.h"
#include "layout.h"
#include "text.h"

#include <stdlib.h>

/* Idle frames past these bounds are freed, the longest idle first. */
enum { MAX_IDLE_FRAMES = 64, MAX_IDLE_BYTES = 1 << 30, SMALLEST_BLOCK = 1 << 16 };

struct tw_frame {
    tw_image image;
    tw_pool *pool;
    tw_frame *next_idle;
    size_t bytes;
    int references;
    bool pinned;
};

struct tw_pool {
    tw_mutex *lock;
    tw_frame *idle; /* the most recently released first */
    int held;
    bool pinning, closed;
};

tw_pool *tw_pool_create(void) {
    tw_pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        return nullptr;
    pool->lock = tw_mutex_create();
    if (pool->lock)
        return pool;
    free(pool);
    return nullptr;
}

/* Unlocks the pool, then frees what it should no longer keep: unpinning waits for the GPU. */
static void unlock_and_trim(tw_pool *pool) {
    tw_frame **link = &pool->idle;
    size_t bytes = 0;
    for (int kept = 0; *link && !pool->closed && kept < MAX_IDLE_FRAMES && bytes < MAX_IDLE_BYTES; kept++) {
        bytes += (*link)->bytes;
        link = &(*link)->next_idle;
    }
    tw_frame *surplus = *link;
    *link = nullptr;
    const bool finished = pool->closed && pool->held == 0;
    tw_mutex_unlock(pool->lock);

    while (surplus) {
        tw_frame *frame = surplus;
        surplus = frame->next_idle;
        if (frame->pinned)
            tw_device_unpin(frame->image.data);
        tw_aligned_free(frame->image.data);
        free(frame);
    }
    if (finished) {
        tw_mutex_destroy(pool->lock);
        free(pool);
    }
}

void tw_pool_close(tw_pool *pool) {
    if (!pool)
        return;
    tw_mutex_lock(pool->lock);
    pool->closed = true;
    unlock_and_trim(pool);
}

void tw_pool_start_pinning(tw_pool *pool) {
    tw_mutex_lock(pool->lock);
    pool->pinning = true;
    tw_mutex_unlock(pool->lock);
}

static tw_frame *take_idle(tw_pool *pool, size_t bytes) {
    for (tw_frame **link = &pool->idle; *link; link = &(*link)->next_idle) {
        tw_frame *frame = *link;
        if (frame->bytes == bytes) {
            *link = frame->next_idle;
            return frame;
        }
    }
    return nullptr;
}

static tw_frame *make_frame(tw_pool *pool, size_t bytes) {
    tw_frame *frame = malloc(sizeof *frame);
    void *pixels = tw_aligned_allocate(bytes);
    if (frame && pixels) {
        *frame = (tw_frame){.image.data = pixels, .pool = pool, .bytes = bytes};
        return frame;
    }
    free(frame);
    tw_aligned_free(pixels);
    return nullptr;
}

tw_status tw_pool_acquire(tw_pool *pool, tw_shape shape, tw_frame **frame, tw_error *error) {
    *frame = nullptr;
    TW_TRY(tw_shape_check(shape, error));
    const size_t bytes = tw_align(tw_shape_bytes(shape), SMALLEST_BLOCK);

    tw_mutex_lock(pool->lock);
    const bool full = pool->held == TW_MAX_FRAMES, pinning = pool->pinning;
    tw_frame *taken = full ? nullptr : take_idle(pool, bytes);
    if (!full && !taken)
        taken = make_frame(pool, bytes);
    pool->held += taken != nullptr;
    tw_mutex_unlock(pool->lock);
    if (full)
        return tw_fail(error, TW_ERROR_LIMIT, "all %d frames of the pool are in use", TW_MAX_FRAMES);
    if (!taken)
        return tw_out_of_memory(error);

    if (pinning && !taken->pinned)
        taken->pinned = tw_device_pin(taken->image.data, bytes);
    taken->image = (tw_image){taken->image.data, tw_shape_stride(shape), shape, TW_HOST, true};
    taken->references = 1;
    *frame = taken;
    return TW_OK;
}

tw_frame *tw_frame_retain(tw_frame *frame) {
    tw_mutex_lock(frame->pool->lock);
    frame->references++;
    tw_mutex_unlock(frame->pool->lock);
    return frame;
}

void tw_frame_release(tw_frame *frame) {
    if (!frame)
        return;
    tw_pool *pool = frame->pool;
    tw_mutex_lock(pool->lock);
    if (--frame->references == 0) {
        frame->next_idle = pool->idle;
        pool->idle = frame;
        pool->held--;
    }
    unlock_and_trim(pool);
}

const tw_image *tw_frame_image(const tw_frame *frame) {
    return &frame->image;
}
bool tw_frame_is_pinned(const tw_frame *frame) {
    return frame->pinned;
}
