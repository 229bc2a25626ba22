/* cuBLAS, loaded on first use: linking it would cost every start 200 MB. */
#ifndef TWINFRAME_CUDA_BLAS_H
#define TWINFRAME_CUDA_BLAS_H

#include "check.h"

#include <twinframe/context.h>

TW_BEGIN_DECLARATIONS

typedef struct tw_blas tw_blas;

tw_status tw_blas_create(tw_context *context, cudaStream_t stream, tw_blas **blas, tw_error *error);
void tw_blas_destroy(tw_blas *blas);

/* For each batch i and each j below `count`, sums[j * batches + i] is the `width` dot products of `filters`
 * with the `depth` values that start at values[(j * batches + i) * depth / batches]. */
typedef struct tw_sliding_product {
    bool in_bytes; /* int8 summed in int32; otherwise double */
    bool accumulates;
    const void *filters, *values;
    void *sums;
    int width, depth, count, batches;
} tw_sliding_product;

cudaError_t tw_blas_multiply(const tw_blas *blas, const tw_sliding_product *product);

TW_END_DECLARATIONS
#endif
