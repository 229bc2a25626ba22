#include "self_test.h"

#include <twinframe/gpu.h>

#include <cstdio>

static __global__ void hello() {
    printf(TW_GPU_HELLO "\n");
}

static __global__ void sum(const int *a, const int *b, int *sums, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        sums[i] = a[i] + b[i];
}

cudaError_t tw_cuda_queue_hello() {
    hello<<<1, 1>>>();
    return cudaGetLastError();
}

cudaError_t tw_cuda_queue_sum(const int *a, const int *b, int *sums, int count) {
    constexpr int threads = 256;
    sum<<<(count + threads - 1) / threads, threads>>>(a, b, sums, count);
    return cudaGetLastError();
}

const int *tw_cuda_architectures() {
    static const int architectures[] = {__CUDA_ARCH_LIST__, 0};
    return architectures;
}
