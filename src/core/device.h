/* What the rest of the core asks of CUDA. cuda/device.c answers, or no_cuda.c in a build without it. */
#ifndef TWINFRAME_DEVICE_H
#define TWINFRAME_DEVICE_H

#include <twinframe/measure.h>

/* An index of -1 stands for the calling thread's current device. */
tw_status tw_device_start(int index, tw_gpu *gpu, tw_error *error);
/* CUDA keeps a current device for each thread. The first gives -1 without one, which the second ignores. */
int tw_device_current(void);
void tw_device_use(int index);
/* The major version in the file names of the toolkit's libraries. */
int tw_device_toolkit_version(void);

tw_status tw_device_allocate(size_t bytes, void **block, tw_error *error);
void tw_device_free(void *block);
tw_status tw_device_copy(const tw_image *from, const tw_image *to, tw_error *error);

bool tw_device_pin(void *block, size_t bytes);
void tw_device_unpin(void *block);

tw_status tw_device_stream_create(void **stream, tw_error *error);
void tw_device_stream_destroy(void *stream);
/* Keeps the stream busy for a while, so that what is queued next runs without waiting for the host. */
void tw_device_stream_hold(void *stream, double microseconds);

/* Times pinned copies both ways at once. A sample is the mean of `frames` that follow each other without a
 * wait. */
tw_status tw_device_time_bus(tw_context *context, size_t up, size_t down, int frames,
                             tw_summary *microseconds, tw_error *error);

#endif
