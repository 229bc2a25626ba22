/* Small jobs with known answers, and plain copies, for checking a set-up. */
#include "self_test.h"

#include "blas.h"
#include "text.h"

#include <twinframe/gpu.h>
#include <twinframe/measure.h>

#include <stdlib.h>
#include <string.h>

enum { ADDENDS = 1000003, SIDE = 64, CELLS = SIDE * SIDE, COPY_BYTES = 64 << 20, COPIES = 7 };

typedef struct workspace {
    tw_context *context;
    void *host, *pinned, *device; /* `pinned` and `blas` only if a job makes them */
    tw_blas *blas;
    tw_bandwidth *bandwidth;
} workspace;

typedef tw_status job(workspace *space, tw_error *error);

static tw_status run_job(job *body, workspace space, size_t bytes, tw_error *error) {
    TW_TRY(tw_context_gpu(space.context, nullptr, error));
    space.host = calloc(1, bytes);
    tw_status status =
        space.host ? tw_cuda_status(cudaMalloc(&space.device, bytes), error) : tw_out_of_memory(error);
    if (status == TW_OK)
        status = body(&space, error);
    tw_blas_destroy(space.blas);
    cudaFreeHost(space.pinned);
    cudaFree(space.device);
    free(space.host);
    return status;
}

tw_status tw_gpu_print_hello(tw_context *context, tw_error *error) {
    TW_TRY(tw_context_gpu(context, nullptr, error));
    TW_CUDA_TRY(tw_cuda_queue_hello());
    return tw_cuda_status(cudaStreamSynchronize(nullptr), error);
}

static tw_status add_vectors(workspace *space, tw_error *error) {
    int *a = space->host, *b = a + ADDENDS, *sums = b + ADDENDS, *device = space->device;
    for (int i = 0; i < ADDENDS; i++) {
        a[i] = i + 1;
        b[i] = i % 1000 * 7;
    }
    TW_CUDA_TRY(cudaMemcpy(device, a, sizeof *a * 3 * ADDENDS, cudaMemcpyHostToDevice));
    TW_CUDA_TRY(tw_cuda_queue_sum(device, device + ADDENDS, device + 2 * ADDENDS, ADDENDS));
    TW_CUDA_TRY(cudaMemcpy(sums, device + 2 * ADDENDS, sizeof *a * ADDENDS, cudaMemcpyDeviceToHost));
    for (int i = 0; i < ADDENDS; i++)
        if (sums[i] != a[i] + b[i])
            return tw_fail(error, TW_ERROR_RUN, "sum %d is %d, not %d", i, sums[i], a[i] + b[i]);
    return TW_OK;
}

tw_status tw_gpu_check_sum(tw_context *context, tw_error *error) {
    return run_job(add_vectors, (workspace){context}, sizeof(int) * 3 * ADDENDS, error);
}

/* Of small whole numbers, so that the product is exact in any order. */
static tw_status multiply_matrices(workspace *space, tw_error *error) {
    double *a = space->host, *b = a + CELLS, *product = b + CELLS, *device = space->device;
    for (int i = 0; i < CELLS; i++) {
        a[i] = i % 7 + 1;
        b[i] = i % 11 + 1;
    }
    TW_TRY(tw_blas_create(space->context, nullptr, &space->blas, error));
    TW_CUDA_TRY(cudaMemcpy(device, a, sizeof *a * 3 * CELLS, cudaMemcpyHostToDevice));
    const tw_sliding_product square = {.filters = device,
                                       .values = device + CELLS,
                                       .sums = device + 2 * CELLS,
                                       .width = SIDE,
                                       .depth = SIDE,
                                       .count = SIDE,
                                       .batches = 1};
    TW_CUDA_TRY(tw_blas_multiply(space->blas, &square));
    TW_CUDA_TRY(cudaMemcpy(product, square.sums, sizeof *a * CELLS, cudaMemcpyDeviceToHost));
    for (int i = 0; i < CELLS; i++) {
        double expected = 0;
        for (int k = 0; k < SIDE; k++)
            expected += a[i % SIDE * SIDE + k] * b[i / SIDE * SIDE + k];
        if (product[i] != expected)
            return tw_fail(error, TW_ERROR_RUN, "element %d is %g, not %g", i, product[i], expected);
    }
    return TW_OK;
}

tw_status tw_gpu_check_cublas(tw_context *context, tw_error *error) {
    return run_job(multiply_matrices, (workspace){context}, sizeof(double) * 3 * CELLS, error);
}

static tw_status time_copy(void *to, const void *from, double *gigabytes_a_second, tw_error *error) {
    double microseconds[COPIES];
    for (int i = 0; i < COPIES; i++) {
        const double start = tw_now_us();
        TW_CUDA_TRY(cudaMemcpy(to, from, COPY_BYTES, cudaMemcpyDefault));
        /* An upload from pageable memory returns before it has arrived. */
        TW_CUDA_TRY(cudaStreamSynchronize(nullptr));
        microseconds[i] = tw_now_us() - start;
    }
    *gigabytes_a_second = COPY_BYTES / tw_summarize(microseconds, COPIES).median * 1e-3;
    return TW_OK;
}

static tw_status time_copies(workspace *space, tw_error *error) {
    tw_bandwidth *bandwidth = space->bandwidth;
    TW_CUDA_TRY(cudaMallocHost(&space->pinned, COPY_BYTES));
    memset(space->pinned, 1, COPY_BYTES);
    TW_TRY(time_copy(space->device, space->pinned, &bandwidth->pinned_up, error));
    TW_TRY(time_copy(space->pinned, space->device, &bandwidth->pinned_down, error));
    TW_TRY(time_copy(space->host, space->device, &bandwidth->pageable_down, error));
    TW_TRY(time_copy(space->device, space->host, &bandwidth->pageable_up, error));
    tw_summary on_device;
    TW_TRY(tw_measure_floor(space->context, TW_DEVICE, COPY_BYTES, COPY_BYTES, &on_device, error));
    bandwidth->on_device = 2.0 * COPY_BYTES / on_device.median * 1e-3;
    return TW_OK;
}

tw_status tw_gpu_measure_bandwidth(tw_context *context, tw_bandwidth *bandwidth, tw_error *error) {
    return run_job(time_copies, (workspace){context, .bandwidth = bandwidth}, COPY_BYTES, error);
}
