/* The machine's GPUs: listing them, choosing one, and checking that it works. */
#ifndef TWINFRAME_GPU_H
#define TWINFRAME_GPU_H

#include "context.h"

TW_BEGIN_DECLARATIONS

enum { TW_MAX_ARCHITECTURES = 32 };

/* Versions are written as CUDA does: 12040 is 12.4. */
typedef struct tw_cuda_setup {
    int runtime_version; /* 0 in a build without CUDA, and then so is the rest */
    int driver_version;  /* the newest CUDA that the driver supports; 0 without one */
    /* That the library holds code for, rising, and then zeros. The last is also kept as PTX. */
    int architectures[TW_MAX_ARCHITECTURES];
    int gpu_count;
    int driver_error; /* the cudaError_t of counting them */
} tw_cuda_setup;

/* Starts the driver, which can take a second. */
tw_cuda_setup tw_cuda_inspect(void);

typedef struct tw_gpu_properties {
    tw_gpu gpu;
    int multiprocessors, threads_per_block, memory_bus_bits, copy_engines;
    size_t shared_bytes; /* the most that one block may have */
    char pci_address[16];
} tw_gpu_properties;

/* GPUs are numbered as CUDA does: from 0, among those that CUDA_VISIBLE_DEVICES leaves. */
tw_status tw_gpu_describe(int index, tw_gpu_properties *properties, tw_error *error);

/* Starts that GPU, and puts the runners made from now on there; earlier ones stay where they are. If it
 * fails, the GPU engines are unavailable until another is chosen. Until the first call a context uses the
 * calling thread's current device. */
tw_status tw_context_choose_gpu(tw_context *context, int index, tw_error *error);
/* -1 until one is chosen. */
int tw_context_chosen_gpu(const tw_context *context);

/* Each of these runs on the context's GPU. A wrong result is TW_ERROR_RUN. */

#define TW_GPU_HELLO "Hello from the GPU"
/* A kernel prints that line to standard output. Nothing else in the library prints. */
tw_status tw_gpu_print_hello(tw_context *context, tw_error *error);
tw_status tw_gpu_check_sum(tw_context *context, tw_error *error);
tw_status tw_gpu_check_cublas(tw_context *context, tw_error *error);

/* In GB/s, from the median of several copies of 64 MiB. */
typedef struct tw_bandwidth {
    double pinned_up, pinned_down, pageable_up, pageable_down;
    double on_device; /* counts the bytes read and those written */
} tw_bandwidth;

tw_status tw_gpu_measure_bandwidth(tw_context *context, tw_bandwidth *bandwidth, tw_error *error);

TW_END_DECLARATIONS
#endif
