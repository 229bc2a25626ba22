// Sums over a warp and over a block.
#pragma once

#include "kernel.cuh"

// Of this lane's value and those before it.
template <typename T>
TW_DEVICE_CODE T warp_scan(T value) {
    TW_UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
        const T before = __shfl_up_sync(all_lanes, value, distance);
        value += int(threadIdx.x % 32) >= distance ? before : T(0);
    }
    return value;
}

template <typename T>
struct Scan {
    T before, total;
};

// Every thread of the block takes part. The order of the additions is fixed.
template <typename T>
TW_DEVICE_CODE Scan<T> block_scan(T value) {
    __shared__ T warp_totals[32];
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const T through_own = warp_scan(value);
    __syncthreads();
    if (lane == 31)
        warp_totals[warp] = through_own;
    __syncthreads();
    const T through_warp = warp_scan(lane < blockDim.x / 32 ? warp_totals[lane] : T(0));
    const T earlier_warps = __shfl_sync(all_lanes, through_warp, max(int(warp) - 1, 0));
    return {(warp ? earlier_warps : T(0)) + (through_own - value), __shfl_sync(all_lanes, through_warp, 31)};
}
