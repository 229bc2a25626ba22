/* What CUDA says of the driver and the GPUs. */
#include "properties.h"
#include "self_test.h"
#include "text.h"

#include <twinframe/gpu.h>

tw_cuda_setup tw_cuda_inspect(void) {
    tw_cuda_setup setup = {.runtime_version = CUDART_VERSION};
    const int *architectures = tw_cuda_architectures();
    for (int i = 0; architectures[i] && i + 1 < TW_MAX_ARCHITECTURES; i++)
        setup.architectures[i] = architectures[i] / 10;
    cudaDriverGetVersion(&setup.driver_version);
    const cudaError_t result = cudaGetDeviceCount(&setup.gpu_count);
    setup.driver_error = (int)result;
    if (tw_cuda_status(result, nullptr) != TW_OK)
        setup.gpu_count = 0;
    return setup;
}

tw_status tw_gpu_describe(int index, tw_gpu_properties *properties, tw_error *error) {
    struct cudaDeviceProp device;
    TW_CUDA_TRY(cudaGetDeviceProperties(&device, index));
    *properties = (tw_gpu_properties){tw_cuda_gpu_of(&device),   device.multiProcessorCount,
                                      device.maxThreadsPerBlock, device.memoryBusWidth,
                                      device.asyncEngineCount,   device.sharedMemPerBlockOptin};
    tw_append(properties->pci_address, sizeof properties->pci_address, "%04x:%02x:%02x",
              (unsigned)device.pciDomainID, (unsigned)device.pciBusID, (unsigned)device.pciDeviceID);
    return TW_OK;
}
