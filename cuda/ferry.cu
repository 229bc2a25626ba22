#include "ferry.h"
#include "kernel.cuh"

#include <algorithm>

namespace {

constexpr int ferry_threads = 256;

TW_DEVICE_CODE void report(const volatile tw_ferry_log &log, volatile tw_ferry_times &times) {
    const unsigned long long began = log.upload_began, loaded = log.upload_ended, made = log.download_began;
    times.download_ns.value = nanoseconds_now() - made;
    times.upload_ns.value = loaded - began;
    times.compute_ns.value = made - loaded;
}

__global__ void __launch_bounds__(ferry_threads) carry_chunks(const tw_ferry_trip trip, unsigned row_chunks) {
    const unsigned chunk = blockIdx.x * ferry_threads + threadIdx.x, row = chunk / row_chunks,
                   x = chunk % row_chunks;
    await_predecessor();
    if (chunk == 0)
        (trip.times ? trip.log->download_began : trip.log->upload_began) = nanoseconds_now();
    if (row < unsigned(trip.row_count)) {
        const int y = trip.rows ? trip.rows[row] : int(row);
        // The host may have rewritten a line that the cache still holds.
        row_of<uint4>(trip.to, y)[x] = __ldcv(row_of<uint4>(trip.from, y) + x);
    }
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    if (!trip.times) {
        atomicMax(&trip.log->upload_ended, nanoseconds_now());
        return;
    }
    __threadfence_system();
    if (atomicInc(&trip.log->blocks_done, gridDim.x - 1) == gridDim.x - 1) {
        __threadfence();
        report(*trip.log, *trip.times);
    }
}

} // namespace

cudaError_t tw_cuda_ferry(const tw_ferry_trip *trip, bool overlaps_launches, cudaStream_t stream) {
    tw_cuda_device device{};
    device.overlaps_launches = overlaps_launches;
    tw_launch launch{};
    launch.device = &device;
    launch.stream = stream;
    const int row_chunks = divide_up(row_bytes_of(trip->from), 16);
    start(launch, carry_chunks, std::max(1, divide_up(row_chunks * trip->row_count, ferry_threads)),
          ferry_threads, 0, *trip, unsigned(row_chunks));
    return launch.result;
}
