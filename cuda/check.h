/* CUDA's errors as the core's. */
#ifndef TWINFRAME_CUDA_CHECK_H
#define TWINFRAME_CUDA_CHECK_H

#include <twinframe/status.h>

#include <cuda_runtime_api.h>

TW_BEGIN_DECLARATIONS

tw_status tw_cuda_status(cudaError_t result, tw_error *error);
#define TW_CUDA_TRY(call) TW_TRY(tw_cuda_status(call, error))

/* Fails where this binary holds no code that the GPU can run. */
cudaError_t tw_cuda_check_code(void);

TW_END_DECLARATIONS
#endif
