/* The device's side of a build without nvcc: everything says why it is unavailable. */
#include "device.h"

#include <twinframe/gpu.h>
#include <twinframe/measure.h>

#ifndef TW_HAVE_CUDA
static tw_status unavailable(tw_error *error) {
    return tw_fail(error, TW_ERROR_UNAVAILABLE,
                   "built without CUDA: install the CUDA Toolkit 12 or 13 and build again");
}

tw_status tw_device_start(int index, tw_gpu *gpu, tw_error *error) {
    (void)index, (void)gpu;
    return unavailable(error);
}

int tw_device_current(void) {
    return -1;
}

void tw_device_use(int index) {
    (void)index;
}

int tw_device_toolkit_version(void) {
    return 0;
}

tw_status tw_device_allocate(size_t bytes, void **block, tw_error *error) {
    (void)bytes, (void)block;
    return unavailable(error);
}

void tw_device_free(void *block) {
    (void)block;
}

tw_status tw_device_copy(const tw_image *from, const tw_image *to, tw_error *error) {
    (void)from, (void)to;
    return unavailable(error);
}

bool tw_device_pin(void *block, size_t bytes) {
    (void)block, (void)bytes;
    return false;
}

void tw_device_unpin(void *block) {
    (void)block;
}

tw_status tw_device_stream_create(void **stream, tw_error *error) {
    (void)stream;
    return unavailable(error);
}

void tw_device_stream_destroy(void *stream) {
    (void)stream;
}
void tw_device_stream_hold(void *stream, double microseconds) {
    (void)stream, (void)microseconds;
}

tw_status tw_measure_floor(tw_context *context, tw_memory memory, size_t read, size_t written,
                           tw_summary *microseconds, tw_error *error) {
    (void)context, (void)memory, (void)read, (void)written, (void)microseconds;
    return unavailable(error);
}

tw_status tw_device_time_bus(tw_context *context, size_t up, size_t down, int frames,
                             tw_summary *microseconds, tw_error *error) {
    (void)context, (void)up, (void)down, (void)frames, (void)microseconds;
    return unavailable(error);
}

tw_cuda_setup tw_cuda_inspect(void) {
    return (tw_cuda_setup){0};
}

tw_status tw_gpu_describe(int index, tw_gpu_properties *properties, tw_error *error) {
    (void)index, (void)properties;
    return unavailable(error);
}

tw_status tw_gpu_print_hello(tw_context *context, tw_error *error) {
    return tw_context_gpu(context, nullptr, error);
}

tw_status tw_gpu_check_sum(tw_context *context, tw_error *error) {
    return tw_context_gpu(context, nullptr, error);
}

tw_status tw_gpu_check_cublas(tw_context *context, tw_error *error) {
    return tw_context_gpu(context, nullptr, error);
}

tw_status tw_gpu_measure_bandwidth(tw_context *context, tw_bandwidth *bandwidth, tw_error *error) {
    (void)bandwidth;
    return tw_context_gpu(context, nullptr, error);
}

static tw_status probe(tw_context *context, tw_error *error) {
    return tw_context_gpu(context, nullptr, error);
}

const tw_engine *tw_cuda_engine(void) {
    static const tw_engine engine = {.name = "cuda", .memory = TW_DEVICE, .probe = probe};
    return &engine;
}
#endif
