// What the two ways of warping share.
#pragma once

#include "ops/geometry.h"
#include "pixels.cuh"

// A slanted warp's loads each touch many cache lines, so u8 colour takes its two pixels as words.
template <typename sample, int channels>
TW_DEVICE_CODE void mix_inside(const char *top, unsigned stride, int left, tw_position at, sample *out) {
    if constexpr (TW_IS_U8 && channels > 1) {
        const uint32_t across = 32 + (at.x & 31) * 0xFFFF, down = at.y & 31;
        uint32_t sums[channels];
        TW_UNROLL
        for (int k = 0; k < 2; k++) {
            const auto two = load_two_pixels<channels>(top + k * stride, left);
            TW_UNROLL
            for (int c = 0; c < channels; c++)
                sums[c] = __dp2a_lo(across * (k ? down : 32 - down),
                                    __byte_perm(two.words[0], two.words[1], c | (channels + c) << 4),
                                    k ? sums[c] : 512);
        }
        TW_UNROLL
        for (int c = 0; c < channels; c++)
            out[c] = sample(sums[c] >> 10);
    } else {
        const sample *upper = reinterpret_cast<const sample *>(top) + unsigned(left * channels),
                     *lower =
                         reinterpret_cast<const sample *>(reinterpret_cast<const char *>(upper) + stride);
        TW_UNROLL
        for (int c = 0; c < channels; c++)
            out[c] = tw_warp_mix(upper[c], upper[channels + c], lower[c], lower[channels + c], at);
    }
}

// False for a warp that it does not take.
bool launch_patch_warp(tw_launch &launch);
