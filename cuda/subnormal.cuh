// An integer's own bits are a subnormal float, 2^-149 times the integer, so it needs no conversion. With
// weights that are lifted to match, sums differ from the true ones by a power of two, and round the same.
#pragma once

#include "kernel.cuh"

// Floats stand for themselves.
template <typename sample>
constexpr float weight_lift = TW_IS_FLOAT ? 1 : 0x1p100F;
// Takes a sum of lifted weights times subnormals to its true size.
template <typename sample>
constexpr float sum_lift = TW_IS_FLOAT ? 1 : 0x1p49F;

template <typename sample>
TW_DEVICE_CODE float subnormal(sample x) {
    if constexpr (TW_IS_FLOAT)
        return x;
    else
        return __uint_as_float(x);
}

// Whether a weight stays finite when lifted, and its products keep all their bits.
inline bool can_lift(float weight) {
    return weight == 0 || (std::abs(weight) >= 0x1p-77F && std::abs(weight) < 0x1p27F);
}
