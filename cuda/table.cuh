// Tables are in raster order. A warp counts each row's entries, one block turns the counts into places, and
// the warps then write.
#pragma once

#include "block.cuh"

constexpr int row_threads = 128;

inline int row_blocks(int rows) {
    return divide_up(rows, row_threads / 32);
}
TW_DEVICE_CODE int row_of_warp() {
    return int(blockIdx.x * (row_threads / 32) + threadIdx.x / 32);
}
TW_DEVICE_CODE double *cells_of(tw_outcome *outcome) {
    return reinterpret_cast<double *>(outcome + 1);
}

// Calls enter(i, place) for each i below `count` that is `wanted`, and returns the place after the last.
template <class Wanted, class Enter>
TW_DEVICE_CODE int enumerate_row(int count, int place, Wanted wanted, Enter enter) {
    const int lane = threadIdx.x % 32;
    for (int base = 0; base < count; base += 32) {
        const bool is_wanted = base + lane < count && wanted(base + lane);
        const unsigned found = __ballot_sync(all_lanes, is_wanted);
        if (is_wanted)
            enter(base + lane, place + __popc(found & ((1U << lane) - 1)));
        place += __popc(found);
    }
    return place;
}

static __global__ void __launch_bounds__(widest_block)
    place_rows(int *counts, int rows, tw_outcome *outcome) {
    await_predecessor();
    const int run = divide_up(rows, blockDim.x), first = threadIdx.x * run, end = min(first + run, rows);
    int sum = 0;
    for (int y = first; y < end; y++)
        sum += counts[y];
    const Scan<int> scan = block_scan(sum);
    for (int y = first, place = scan.before; y < end; y++) {
        const int count = counts[y];
        counts[y] = place;
        place += count;
    }
    if (threadIdx.x == 0)
        outcome->rows = scan.total;
}

inline void place_table_rows(tw_launch &launch, int *counts, int rows) {
    start(launch, place_rows, 1, widest_block, 0, counts, rows, launch.outcome);
}
