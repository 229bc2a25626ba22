#include "blas.h"

#include "text.h"

#include <cublas_v2.h>
#include <stdlib.h>

struct tw_blas {
    cublasHandle_t handle;
    cublasStatus_t (*create)(cublasHandle_t *);
    cublasStatus_t (*destroy)(cublasHandle_t);
    cublasStatus_t (*set_stream)(cublasHandle_t, cudaStream_t);
    cublasStatus_t (*multiply)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                               const void *, const void *, cudaDataType, int, long long, const void *,
                               cudaDataType, int, long long, const void *, void *, cudaDataType, int,
                               long long, int, cublasComputeType_t, cublasGemmAlgo_t);
};

tw_status tw_blas_create(tw_context *context, cudaStream_t stream, tw_blas **blas, tw_error *error) {
    tw_blas *made = *blas = calloc(1, sizeof *made);
    if (!made)
        return tw_out_of_memory(error);
    TW_TRY(tw_context_toolkit_function(context, "cublas", "cublasCreate_v2", &made->create, error));
    TW_TRY(tw_context_toolkit_function(context, "cublas", "cublasDestroy_v2", &made->destroy, error));
    TW_TRY(tw_context_toolkit_function(context, "cublas", "cublasSetStream_v2", &made->set_stream, error));
    TW_TRY(
        tw_context_toolkit_function(context, "cublas", "cublasGemmStridedBatchedEx", &made->multiply, error));
    cublasStatus_t status = made->create(&made->handle);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = made->set_stream(made->handle, stream);
    return status == CUBLAS_STATUS_SUCCESS
               ? TW_OK
               : tw_fail(error, TW_ERROR_UNAVAILABLE, "cuBLAS did not start: status %d", (int)status);
}

void tw_blas_destroy(tw_blas *blas) {
    if (blas && blas->handle)
        blas->destroy(blas->handle);
    free(blas);
}

cudaError_t tw_blas_multiply(const tw_blas *blas, const tw_sliding_product *p) {
    const int whole[2] = {1, p->accumulates};
    const double real[2] = {1, p->accumulates};
    const void *alpha = p->in_bytes ? (const void *)&whole[0] : &real[0],
               *beta = p->in_bytes ? (const void *)&whole[1] : &real[1];
    const cudaDataType in = p->in_bytes ? CUDA_R_8I : CUDA_R_64F, out = p->in_bytes ? CUDA_R_32I : CUDA_R_64F;
    const cublasStatus_t status = blas->multiply(
        blas->handle, CUBLAS_OP_T, CUBLAS_OP_N, p->width, p->count, p->depth, alpha, p->filters, in, p->depth,
        0, p->values, in, p->depth, p->depth / p->batches, beta, p->sums, out, p->width * p->batches,
        p->width, p->batches, p->in_bytes ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT);
    return status == CUBLAS_STATUS_SUCCESS        ? cudaSuccess
           : status == CUBLAS_STATUS_ALLOC_FAILED ? cudaErrorMemoryAllocation
                                                  : cudaErrorLaunchFailure;
}
