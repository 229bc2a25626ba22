#ifndef TWINFRAME_CUDA_PROPERTIES_H
#define TWINFRAME_CUDA_PROPERTIES_H

#include "text.h"

#include <twinframe/context.h>

#include <cuda_runtime_api.h>

static inline tw_gpu tw_cuda_gpu_of(const struct cudaDeviceProp *device) {
    tw_gpu gpu = {"", 10 * device->major + device->minor, device->totalGlobalMem,
                  (size_t)device->l2CacheSize};
    tw_append(gpu.name, sizeof gpu.name, "%s", device->name);
    return gpu;
}

#endif
