// Whole numbers up to 2048 are exact as halves, which come two to an instruction with |x| and -x for free.
#pragma once

#include "kernel.cuh"

#include <cuda_fp16.h>

TW_DEVICE_CODE __half2 halves_of(uint32_t bits) {
    __half2 halves;
    memcpy(static_cast<void *>(&halves), &bits, sizeof bits);
    return halves;
}

TW_DEVICE_CODE uint32_t bits_of(__half2 halves) {
    uint32_t bits;
    memcpy(&bits, &halves, sizeof bits);
    return bits;
}

TW_DEVICE_CODE __half2 both(float value) {
    return __float2half2_rn(value);
}
