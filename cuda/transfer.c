#include "transfer.h"

#include "cpu/cache.h"
#include "layout.h"

#include <stdint.h>
#include <string.h>

/* The driver stages pageable memory on one thread. From this size on, several of ours are quicker. */
enum { SMALLEST_STAGED = 1 << 20, SMALLEST_SHARED_COPY = 256 << 10 };

tw_status tw_transfer_create(tw_transfer *transfer, bool uploads, tw_plane own, tw_shape shape,
                             tw_copiers *copiers, tw_error *error) {
    transfer->uploads = uploads;
    transfer->copiers = copiers;
    /* Only the GPU reads a staged input, but the caller may want a result in the cache. */
    transfer->bands_pass_cache = uploads || tw_exceeds_cache(2 * tw_shape_bytes(shape));
    transfer->own = (tw_image){own.data, own.stride, shape, TW_DEVICE, true};
    TW_CUDA_TRY(cudaStreamCreateWithFlags(&transfer->side_stream, cudaStreamNonBlocking));
    TW_CUDA_TRY(cudaEventCreate(&transfer->started));
    TW_CUDA_TRY(cudaEventCreate(&transfer->ended));
    for (int i = 0; i <= TW_MOST_BANDS; i++)
        TW_CUDA_TRY(cudaEventCreateWithFlags(&transfer->band_done[i], cudaEventDisableTiming));
    return TW_OK;
}

void tw_transfer_destroy(tw_transfer *transfer) {
    for (int i = 0; i <= TW_MOST_BANDS && transfer->band_done[i]; i++)
        cudaEventDestroy(transfer->band_done[i]);
    if (transfer->started)
        cudaEventDestroy(transfer->started);
    if (transfer->ended)
        cudaEventDestroy(transfer->ended);
    if (transfer->side_stream)
        cudaStreamDestroy(transfer->side_stream);
    cudaFreeHost(transfer->staging.data);
}

static bool suits_kernels(const tw_image *view) {
    return ((uintptr_t)view->data | view->stride) % 16 == 0 && view->stride <= INT32_MAX &&
           (view->padded || tw_shape_row_bytes(view->shape) % 16 == 0);
}

static bool has_staging(tw_transfer *transfer) {
    const size_t bytes = tw_shape_bytes(transfer->view.shape);
    void *pinned = nullptr;
    /* Where no more memory can be pinned, the driver's own staging still works. */
    if (!transfer->staging.data && tw_cuda_status(cudaMallocHost(&pinned, bytes), nullptr) == TW_OK)
        transfer->staging = (tw_image){pinned, transfer->own.stride, transfer->own.shape, TW_HOST, true};
    if (!transfer->copiers->team && bytes >= SMALLEST_SHARED_COPY)
        transfer->copiers->team = tw_team_create(transfer->copiers->count);
    return transfer->staging.data != nullptr;
}

static tw_status inspect_host_view(tw_transfer *transfer, tw_route route, tw_error *error) {
    const tw_image *view = &transfer->view;
    if (route != TW_BY_FERRY && tw_shape_bytes(view->shape) < SMALLEST_STAGED)
        return TW_OK;
    /* A view may reach out of a pinned range, where a kernel would fault. */
    const char *last_byte =
        (char *)tw_image_row(view, tw_shape_rows(view->shape) - 1) + tw_shape_row_bytes(view->shape) - 1;
    struct cudaPointerAttributes first, last;
    TW_CUDA_TRY(cudaPointerGetAttributes(&first, view->data));
    TW_CUDA_TRY(cudaPointerGetAttributes(&last, last_byte));
    if (first.type == cudaMemoryTypeUnregistered || last.type == cudaMemoryTypeUnregistered) {
        transfer->is_staged = has_staging(transfer);
        transfer->mapped = transfer->staging.data;
    } else if (first.type == cudaMemoryTypeHost && suits_kernels(view)) {
        transfer->mapped = first.devicePointer;
    }
    return TW_OK;
}

tw_status tw_transfer_begin(tw_transfer *transfer, const tw_image *view, cudaStream_t main_stream,
                            tw_route route, tw_plane *plane, tw_error *error) {
    transfer->view = *view;
    transfer->is_direct = view->memory == TW_DEVICE && suits_kernels(view);
    transfer->is_staged = false;
    transfer->mapped = nullptr;
    transfer->stream = route == TW_IN_BANDS ? transfer->side_stream : main_stream;
    transfer->band_count = 0;
    const tw_image *used = transfer->is_direct ? view : &transfer->own;
    *plane = tw_plane_of(used->data, used->stride, used->shape);
    return view->memory == TW_HOST ? inspect_host_view(transfer, route, error) : TW_OK;
}

tw_plane tw_transfer_host_plane(const tw_transfer *transfer) {
    return tw_plane_of(transfer->mapped,
                       transfer->is_staged ? transfer->staging.stride : transfer->view.stride,
                       transfer->view.shape);
}

static int band_start(const tw_transfer *transfer, int band) {
    return band ? transfer->band_ends[band - 1] : 0;
}

int tw_transfer_rows_done(const tw_transfer *transfer) {
    return transfer->is_direct ? tw_shape_rows(transfer->view.shape)
                               : band_start(transfer, transfer->band_count);
}

typedef struct host_copy {
    const tw_image *from, *to;
    const int *rows;
    int top;
} host_copy;

static void copy_rows(void *context, tw_part part) {
    const host_copy *copy = context;
    const size_t row_bytes = tw_shape_row_bytes(copy->from->shape);
    for (int i = part.first; i < part.end; i++) {
        const int y = copy->rows ? copy->rows[i] : copy->top + i;
        memcpy(tw_image_row(copy->to, y), tw_image_row(copy->from, y), row_bytes);
    }
}

static void copy_rows_past_cache(void *context, tw_part part) {
    const host_copy *copy = context;
    tw_copy_past_cache(copy->from, copy->to, copy->top + part.first, copy->top + part.end);
}

/* The `count` rows listed or, without a list, from `top` on. */
static void copy_on_host(const tw_transfer *transfer, tw_task *task, const int *rows, int top, int count) {
    host_copy copy = {transfer->uploads ? &transfer->view : &transfer->staging,
                      transfer->uploads ? &transfer->staging : &transfer->view, rows, top};
    const int threads = transfer->copiers->count;
    if (transfer->copiers->team)
        tw_team_run(transfer->copiers->team, (tw_job){task, &copy, count, 2 * threads, threads});
    else
        task(&copy, (tw_part){.end = count});
}

static void stage_band(const tw_transfer *transfer, int top, int end) {
    copy_on_host(transfer, transfer->bands_pass_cache ? copy_rows_past_cache : copy_rows, nullptr, top,
                 end - top);
}

void tw_transfer_restage(const tw_transfer *transfer, const int *rows, int count) {
    if (transfer->is_staged)
        copy_on_host(transfer, copy_rows, rows, 0, count);
}

static cudaError_t queue_copy(const tw_image *from, const tw_image *to, int top, int bottom,
                              cudaStream_t stream) {
    const size_t row_bytes = tw_shape_row_bytes(from->shape), rows = (size_t)bottom - (size_t)top;
    /* One block crosses the bus faster than rows do, and padding that the core laid out may go along. */
    const bool has_no_gaps = from->stride == row_bytes ||
                             (from->padded && to->padded && from->stride == tw_shape_stride(from->shape));
    if (from->stride == to->stride && has_no_gaps)
        return cudaMemcpyAsync(tw_image_row(to, top), tw_image_row(from, top),
                               (rows - 1) * from->stride + row_bytes, cudaMemcpyDefault, stream);
    return cudaMemcpy2DAsync(tw_image_row(to, top), to->stride, tw_image_row(from, top), from->stride,
                             row_bytes, rows, cudaMemcpyDefault, stream);
}

tw_status tw_transfer_rows(tw_transfer *transfer, int end, cudaEvent_t after, tw_error *error) {
    const int top = tw_transfer_rows_done(transfer);
    if (end <= top)
        return TW_OK;
    const tw_image *outer = transfer->is_staged ? &transfer->staging : &transfer->view;
    if (transfer->uploads && transfer->is_staged)
        stage_band(transfer, top, end);
    if (after && transfer->stream == transfer->side_stream)
        TW_CUDA_TRY(cudaStreamWaitEvent(transfer->stream, after, 0));
    /* Each timed event costs a small frame some microseconds. */
    if (top == 0)
        transfer->start_mark = after && transfer->stream != transfer->side_stream ? after : transfer->started;
    if (top == 0 && transfer->start_mark == transfer->started)
        TW_CUDA_TRY(cudaEventRecord(transfer->started, transfer->stream));
    TW_CUDA_TRY(transfer->uploads ? queue_copy(outer, &transfer->own, top, end, transfer->stream)
                                  : queue_copy(&transfer->own, outer, top, end, transfer->stream));
    if (transfer->uploads ? transfer->stream == transfer->side_stream : transfer->is_staged)
        TW_CUDA_TRY(cudaEventRecord(transfer->band_done[transfer->band_count], transfer->stream));
    transfer->band_ends[transfer->band_count++] = end;
    return end < tw_shape_rows(transfer->view.shape)
               ? TW_OK
               : tw_cuda_status(cudaEventRecord(transfer->ended, transfer->stream), error);
}

tw_status tw_add_elapsed(cudaEvent_t from, cudaEvent_t to, double *microseconds, tw_error *error) {
    float milliseconds = 0;
    TW_CUDA_TRY(cudaEventElapsedTime(&milliseconds, from, to));
    *microseconds += 1000.0 * milliseconds;
    return TW_OK;
}

tw_status tw_transfer_finish(tw_transfer *transfer, double *microseconds, tw_error *error) {
    if (transfer->band_count == 0)
        return TW_OK;
    for (int band = 0; transfer->is_staged && !transfer->uploads && band < transfer->band_count; band++) {
        TW_CUDA_TRY(cudaEventSynchronize(transfer->band_done[band]));
        stage_band(transfer, band_start(transfer, band), transfer->band_ends[band]);
    }
    TW_CUDA_TRY(cudaEventSynchronize(transfer->ended));
    return tw_add_elapsed(transfer->start_mark, transfer->ended, microseconds, error);
}
