/* The kernels that check a set-up. Both go on the default stream. */
#ifndef TWINFRAME_CUDA_SELF_TEST_H
#define TWINFRAME_CUDA_SELF_TEST_H

#include "check.h"

TW_BEGIN_DECLARATIONS

cudaError_t tw_cuda_queue_hello(void);
cudaError_t tw_cuda_queue_sum(const int *a, const int *b, int *sums, int count);

/* Those that nvcc was asked for, rising, and then a zero. */
const int *tw_cuda_architectures(void);

TW_END_DECLARATIONS
#endif
