/* A small frame's trip across the bus, made by kernels. Handing over to a copy engine and back, and the
 * events that time it, take longer than such a frame's copies do. These kernels read the GPU's clock instead.
 * They can also pick out the rows that a pipeline reads, which makes a large frame small. */
#ifndef TWINFRAME_CUDA_FERRY_H
#define TWINFRAME_CUDA_FERRY_H

#include "check.h"
#include "pipeline/plane.h"

TW_BEGIN_DECLARATIONS

#include "platform_threads.h"

/* On the device; it starts zeroed. Times are in nanoseconds. */
typedef struct tw_ferry_log {
    unsigned long long upload_began, upload_ended, download_began;
    unsigned blocks_done;
} tw_ferry_log;

/* In pinned memory. The download writes these once its last byte has arrived. */
typedef struct tw_ferry_times {
    tw_atomic upload_ns, compute_ns, download_ns;
} tw_ferry_times;

typedef struct tw_ferry_trip {
    tw_plane from, to; /* both as launch.h wants planes, one of them in pinned memory */
    const int *rows;   /* on the device; NULL for the first `row_count` */
    int row_count;
    tw_ferry_log *log;
    tw_ferry_times *times; /* NULL for the upload */
} tw_ferry_trip;

cudaError_t tw_cuda_ferry(const tw_ferry_trip *trip, bool overlaps_launches, cudaStream_t stream);

TW_END_DECLARATIONS
#endif
