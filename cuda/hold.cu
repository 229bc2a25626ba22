/* The smallest kernel: it holds a stream for the benchmark, and shows what this binary can run. */
#include "launch.h"

static __global__ void hold(unsigned long long nanoseconds) {
    unsigned long long start = 0;
    for (unsigned long long now = 0; start == 0 || now - start < nanoseconds;) {
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
        start = start ? start : now;
    }
}

extern "C" void tw_device_stream_hold(void *stream, double microseconds) {
    hold<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>(
        static_cast<unsigned long long>(microseconds * 1000));
}

cudaError_t tw_cuda_check_code() {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, hold);
}

bool tw_cuda_kernels_wait() {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, hold) == cudaSuccess && attributes.ptxVersion >= 90;
}
