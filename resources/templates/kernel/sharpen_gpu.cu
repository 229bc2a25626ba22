#include "sharpen.h"

// Every thread runs this for one pixel. Threads that are neighbours in x read neighbouring bytes, which the
// GPU fetches together; the cache serves the rows that they share.
__global__ void sharpen(const unsigned char *in, unsigned char *out, layout size) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    // The grid is rounded up to whole blocks, so some threads lie outside.
    if (x < size.width && y < size.height)
        out[y * size.stride + x] = sharpened(in, size, x, y);
}

// Any CUDA call can fail, and can also report the failure of an earlier kernel.
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const cudaError_t result = (call);                                                                   \
        if (result != cudaSuccess)                                                                           \
            return cudaGetErrorString(result);                                                               \
    } while (false)

struct gpu_sharpener {
    layout size;
    size_t bytes;
    unsigned char *in, *out;
    cudaEvent_t started, finished;
};

const char *find_gpu() {
    int driver = 0, count = 0;
    TRY(cudaDriverGetVersion(&driver));
    if (driver == 0)
        return "no NVIDIA driver is installed";
    TRY(cudaGetDeviceCount(&count));
    return nullptr;
}

const char *open_gpu_sharpener(layout size, gpu_sharpener **sharpener) {
    gpu_sharpener *gpu = *sharpener = new gpu_sharpener{size, size.stride * size.height};
    TRY(cudaMalloc(&gpu->in, gpu->bytes));
    TRY(cudaMalloc(&gpu->out, gpu->bytes));
    TRY(cudaEventCreate(&gpu->started));
    TRY(cudaEventCreate(&gpu->finished));
    return nullptr;
}

const char *sharpen_on_gpu(gpu_sharpener *gpu, const unsigned char *in, unsigned char *out,
                           float *kernel_ms) {
    const dim3 block(32, 8);
    const dim3 grid((gpu->size.width + block.x - 1) / block.x, (gpu->size.height + block.y - 1) / block.y);
    // For so light a kernel the copies take most of the time. Memory from cudaMallocHost speeds them up.
    TRY(cudaMemcpy(gpu->in, in, gpu->bytes, cudaMemcpyHostToDevice));
    // A launch returns at once, so a clock on the CPU would miss the kernel. Events are stamped on the GPU.
    TRY(cudaEventRecord(gpu->started));
    sharpen<<<grid, block>>>(gpu->in, gpu->out, gpu->size);
    TRY(cudaGetLastError());
    TRY(cudaEventRecord(gpu->finished));
    // This copy waits for the kernel.
    TRY(cudaMemcpy(out, gpu->out, gpu->bytes, cudaMemcpyDeviceToHost));
    TRY(cudaEventElapsedTime(kernel_ms, gpu->started, gpu->finished));
    return nullptr;
}

void close_gpu_sharpener(gpu_sharpener *gpu) {
    cudaFree(gpu->in);
    cudaFree(gpu->out);
    if (gpu->started)
        cudaEventDestroy(gpu->started);
    if (gpu->finished)
        cudaEventDestroy(gpu->finished);
    cudaGetLastError(); // or the next launch would report this one's failure
    delete gpu;
}
