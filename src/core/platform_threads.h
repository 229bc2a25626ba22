/* Threads, and what they wait on and count with. C11's own are missing from MSVC and macOS. */
#ifndef TWINFRAME_PLATFORM_THREADS_H
#define TWINFRAME_PLATFORM_THREADS_H

#include <stdint.h>

typedef struct tw_thread tw_thread;
/* NULL when the system has no thread to give. */
tw_thread *tw_thread_start(void (*body)(void *argument), void *argument);
void tw_thread_join(tw_thread *thread);

typedef struct tw_semaphore tw_semaphore;
tw_semaphore *tw_semaphore_create(void);
void tw_semaphore_destroy(tw_semaphore *semaphore);
void tw_semaphore_post(tw_semaphore *semaphore);
void tw_semaphore_wait(tw_semaphore *semaphore);

/* All its operations are sequentially consistent. */
typedef struct tw_atomic {
    int64_t value;
} tw_atomic;
int64_t tw_atomic_load(const tw_atomic *atomic);
void tw_atomic_store(tw_atomic *atomic, int64_t value);
/* Returns the sum. */
int64_t tw_atomic_add(tw_atomic *atomic, int64_t change);
bool tw_atomic_replace(tw_atomic *atomic, int64_t expected, int64_t value);

/* One turn of a busy wait. */
void tw_spin(void);
/* The same, but a thread that waits for this core gets it. */
void tw_yield(void);

#endif
