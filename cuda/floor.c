/* The two copies that no pipeline can beat, timed as the engines are. */
#include "check.h"
#include "device.h"
#include "platform.h"
#include "transfer.h"

#include <twinframe/measure.h>

enum { SAMPLES = 40, HOLD_US = 100 };

typedef struct floor_bench {
    tw_gpu gpu;
    char *device, *host;
    cudaStream_t streams[2];
    cudaEvent_t events[2];
} floor_bench;

static tw_status time_device_copy(floor_bench *b, size_t bytes, tw_summary *summary, tw_error *error) {
    /* Whole pages: the driver copies an odd size by a slower way. */
    const size_t half = tw_align(bytes, 4096), pairs = 3 * b->gpu.cache_bytes / (2 * half) + 1;
    double samples[SAMPLES];
    TW_CUDA_TRY(cudaMalloc((void **)&b->device, pairs * 2 * half));
    TW_CUDA_TRY(cudaMemsetAsync(b->device, 0x5A, pairs * 2 * half, b->streams[0]));
    for (int i = 0; i < SAMPLES; i++) {
        char *from = b->device + (size_t)i % pairs * 2 * half;
        tw_device_stream_hold(b->streams[0], HOLD_US);
        TW_CUDA_TRY(cudaEventRecord(b->events[0], b->streams[0]));
        TW_CUDA_TRY(cudaMemcpyAsync(from + half, from, half, cudaMemcpyDeviceToDevice, b->streams[0]));
        TW_CUDA_TRY(cudaEventRecord(b->events[1], b->streams[0]));
        TW_CUDA_TRY(cudaEventSynchronize(b->events[1]));
        samples[i] = 0;
        TW_TRY(tw_add_elapsed(b->events[0], b->events[1], &samples[i], error));
    }
    *summary = tw_summarize(samples, SAMPLES);
    return TW_OK;
}

static tw_status time_bus(floor_bench *b, size_t up, size_t down, int frames, tw_summary *summary,
                          tw_error *error) {
    const size_t second = tw_align(up, 4096);
    const int count = frames > 1 ? SAMPLES / 8 : SAMPLES;
    double samples[SAMPLES];
    TW_CUDA_TRY(cudaMalloc((void **)&b->device, second + down));
    TW_CUDA_TRY(cudaMallocHost((void **)&b->host, second + down));
    for (int i = 0; i < count; i++) {
        const double start = tw_now_us();
        for (int frame = 0; frame < frames; frame++) {
            TW_CUDA_TRY(cudaMemcpyAsync(b->device, b->host, up, cudaMemcpyHostToDevice, b->streams[0]));
            TW_CUDA_TRY(cudaMemcpyAsync(b->host + second, b->device + second, down, cudaMemcpyDeviceToHost,
                                        b->streams[1]));
        }
        for (int k = 0; k < 2; k++)
            TW_CUDA_TRY(cudaStreamSynchronize(b->streams[k]));
        samples[i] = (tw_now_us() - start) / frames;
    }
    *summary = tw_summarize(samples, count);
    return TW_OK;
}

static tw_status open_bench(floor_bench *b, tw_context *context, tw_error *error) {
    TW_TRY(tw_context_gpu(context, &b->gpu, error));
    for (int k = 0; k < 2; k++) {
        TW_TRY(tw_device_stream_create((void **)&b->streams[k], error));
        TW_CUDA_TRY(cudaEventCreate(&b->events[k]));
    }
    return TW_OK;
}

static void close_bench(const floor_bench *b) {
    for (int k = 0; k < 2; k++) {
        if (b->events[k])
            cudaEventDestroy(b->events[k]);
        if (b->streams[k])
            cudaStreamDestroy(b->streams[k]);
    }
    cudaFree(b->device);
    cudaFreeHost(b->host);
}

tw_status tw_device_time_bus(tw_context *context, size_t up, size_t down, int frames,
                             tw_summary *microseconds, tw_error *error) {
    floor_bench b = {0};
    tw_status status = open_bench(&b, context, error);
    if (status == TW_OK)
        status = time_bus(&b, up, down, frames, microseconds, error);
    close_bench(&b);
    return status;
}

tw_status tw_measure_floor(tw_context *context, tw_memory memory, size_t read, size_t written,
                           tw_summary *microseconds, tw_error *error) {
    if (read == 0 || written == 0)
        return tw_fail(error, TW_ERROR_ARGUMENT, "a copy needs bytes to move");
    if (memory == TW_HOST)
        return tw_device_time_bus(context, read, written, 1, microseconds, error);
    floor_bench b = {0};
    tw_status status = open_bench(&b, context, error);
    if (status == TW_OK)
        status = time_device_copy(&b, (read + written + 1) / 2, microseconds, error);
    close_bench(&b);
    return status;
}
