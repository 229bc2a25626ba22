#include "ferry_service.h"

#include "layout.h"
#include "text.h"

#include <twinframe/measure.h>

/* Past this many bytes, there and back, copies in bands that overlap each other win. */
enum { MOST_SMALL_BYTES = 2400000 };
/* A ferry's times are watched for so long, which is quicker than the driver's wait. That one sees faults. */
enum { LONGEST_WATCH_US = 300 };

tw_status tw_ferry_service_create(tw_ferry_service *service, tw_program *program, const tw_transfer *up,
                                  const tw_transfer *down, tw_error *error) {
    const int all = tw_shape_rows(up->own.shape);
    int *rows = TW_ARENA_ARRAY(&program->arena, int, all);
    if (!rows)
        return tw_out_of_memory(error);
    const int count = tw_plan_rows_read(program->plan, rows);
    *service = (tw_ferry_service){program, up, down, count < all ? rows : nullptr, count};
    return TW_OK;
}

void tw_ferry_service_destroy(tw_ferry_service *service) {
    cudaFree(service->log);
    cudaFreeHost(service->times);
}

bool tw_ferry_service_pays(const tw_ferry_service *service, const tw_image *input, const tw_image *output) {
    const size_t bytes = tw_shape_stride(input->shape) * (size_t)service->row_count +
                         (output->memory == TW_HOST ? tw_shape_bytes(output->shape) : 0);
    return input->memory == TW_HOST &&
           (bytes < MOST_SMALL_BYTES || bytes < tw_shape_bytes(input->shape) / 4 * 3);
}

static tw_status open_service(tw_ferry_service *service, tw_error *error) {
    cudaStream_t stream = service->program->stream;
    const size_t list_bytes = service->rows ? sizeof(int) * (size_t)service->row_count : 0;
    if (!service->log)
        TW_CUDA_TRY(cudaMalloc((void **)&service->log, sizeof *service->log + list_bytes));
    TW_CUDA_TRY(cudaMemsetAsync(service->log, 0, sizeof *service->log, stream));
    if (service->rows)
        TW_CUDA_TRY(
            cudaMemcpyAsync(service->log + 1, service->rows, list_bytes, cudaMemcpyHostToDevice, stream));
    return tw_cuda_status(cudaMallocHost((void **)&service->times, sizeof *service->times), error);
}

tw_status tw_ferry_service_upload(tw_ferry_service *service, tw_error *error) {
    if (!service->times)
        TW_TRY(open_service(service, error));
    *service->times = (tw_ferry_times){{-1}, {-1}, {-1}};
    tw_transfer_restage(service->up, service->rows, service->row_count);
    const tw_ferry_trip trip = {tw_transfer_host_plane(service->up),
                                service->program->planes[TW_INPUT_BUFFER],
                                service->rows ? (const int *)(service->log + 1) : nullptr,
                                service->row_count,
                                service->log,
                                nullptr};
    return tw_cuda_status(tw_cuda_ferry(&trip, false, service->program->stream), error);
}

tw_status tw_ferry_service_download(const tw_ferry_service *service, tw_error *error) {
    const tw_program *program = service->program;
    const tw_plane result = program->planes[program->plan->output];
    /* A result that stays on the device sends an empty ferry, for the times. */
    const tw_ferry_trip trip = {result,       tw_transfer_host_plane(service->down),
                                nullptr,      service->down->is_direct ? 0 : result.height,
                                service->log, service->times};
    return tw_cuda_status(tw_cuda_ferry(&trip, program->device.overlaps_launches, program->stream), error);
}

tw_status tw_ferry_service_finish(const tw_ferry_service *service, tw_report *report, tw_error *error) {
    const tw_ferry_times *times = service->times;
    const double began = tw_now_us();
    while (tw_atomic_load(&times->upload_ns) < 0 || tw_atomic_load(&times->compute_ns) < 0 ||
           tw_atomic_load(&times->download_ns) < 0)
        if (tw_now_us() - began > LONGEST_WATCH_US) {
            TW_CUDA_TRY(cudaStreamSynchronize(service->program->stream));
            break;
        }
    report->upload_us = (double)times->upload_ns.value / 1000;
    report->compute_us = (double)times->compute_ns.value / 1000;
    report->download_us = service->down->is_direct ? 0 : (double)times->download_ns.value / 1000;
    tw_transfer_restage(service->down, nullptr, tw_shape_rows(service->down->view.shape));
    return TW_OK;
}
