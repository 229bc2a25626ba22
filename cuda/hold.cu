/* The smallest kernel: it holds a stream for the benchmark, and shows what this binary can run. */
#include "kernel.cuh"

static __global__ void hold(unsigned long long nanoseconds) {
    const unsigned long long began = nanoseconds_now();
    while (nanoseconds_now() - began < nanoseconds) {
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
