/* Starting CUDA, and its memory and streams. */
#include "device.h"
#include "check.h"
#include "properties.h"

tw_status tw_cuda_status(cudaError_t result, tw_error *error) {
    if (result == cudaSuccess)
        return TW_OK;
    /* Reported once, here, and not again by the next launch on this thread. */
    cudaGetLastError();
    if (result == cudaErrorMemoryAllocation)
        return tw_fail(error, TW_ERROR_MEMORY,
                       "the GPU has too little free memory for this frame and pipeline");
    return tw_fail(error, TW_ERROR_RUN, "CUDA failed: %s (%s)", cudaGetErrorString(result),
                   cudaGetErrorName(result));
}

tw_status tw_device_start(int index, tw_gpu *gpu, tw_error *error) {
    int driver = 0, device = index;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return tw_fail(error, TW_ERROR_UNAVAILABLE, "no NVIDIA driver is installed");
    struct cudaDeviceProp properties;
    cudaError_t result = index < 0 ? cudaGetDevice(&device) : cudaSetDevice(index);
    if (result == cudaSuccess)
        result = cudaGetDeviceProperties(&properties, device);
    if (result == cudaSuccess) {
        *gpu = tw_cuda_gpu_of(&properties);
        result = tw_cuda_check_code();
    }
    if (tw_cuda_status(result, nullptr) == TW_OK)
        return TW_OK;
    switch (result) {
    case cudaErrorInvalidDevice:
        return tw_fail(error, TW_ERROR_UNAVAILABLE, "there is no GPU %d", device);
    case cudaErrorNoDevice:
        return tw_fail(error, TW_ERROR_UNAVAILABLE, "no CUDA GPU was found");
    case cudaErrorInsufficientDriver:
        return tw_fail(error, TW_ERROR_UNAVAILABLE,
                       "the NVIDIA driver supports CUDA %d.%d, and this build needs %d: update the driver",
                       driver / 1000, driver % 1000 / 10, tw_device_toolkit_version());
    case cudaErrorNoKernelImageForDevice:
        return tw_fail(error, TW_ERROR_UNAVAILABLE,
                       "this build has no code for the %s: build with CUDA_ARCH=%d", gpu->name,
                       gpu->compute_capability);
    default:
        return tw_fail(error, TW_ERROR_UNAVAILABLE, "CUDA did not start: %s", cudaGetErrorString(result));
    }
}

int tw_device_current(void) {
    int index = -1;
    return tw_cuda_status(cudaGetDevice(&index), nullptr) == TW_OK ? index : -1;
}

void tw_device_use(int index) {
    if (index >= 0 && index != tw_device_current())
        tw_cuda_status(cudaSetDevice(index), nullptr);
}

int tw_device_toolkit_version(void) {
    return CUDART_VERSION / 1000;
}

tw_status tw_device_allocate(size_t bytes, void **block, tw_error *error) {
    return tw_cuda_status(cudaMalloc(block, bytes), error);
}
void tw_device_free(void *block) {
    cudaFree(block);
}

tw_status tw_device_copy(const tw_image *from, const tw_image *to, tw_error *error) {
    TW_CUDA_TRY(cudaMemcpy2DAsync(to->data, to->stride, from->data, from->stride,
                                  tw_shape_row_bytes(from->shape), (size_t)tw_shape_rows(from->shape),
                                  cudaMemcpyDefault, cudaStreamPerThread));
    return tw_cuda_status(cudaStreamSynchronize(cudaStreamPerThread), error);
}

bool tw_device_pin(void *block, size_t bytes) {
    return tw_cuda_status(cudaHostRegister(block, bytes, cudaHostRegisterPortable), nullptr) == TW_OK;
}

void tw_device_unpin(void *block) {
    cudaHostUnregister(block);
}

tw_status tw_device_stream_create(void **stream, tw_error *error) {
    return tw_cuda_status(cudaStreamCreateWithFlags((cudaStream_t *)stream, cudaStreamNonBlocking), error);
}

void tw_device_stream_destroy(void *stream) {
    cudaStreamDestroy(stream);
}
