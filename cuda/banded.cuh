// Separable 8-bit filters on the tensor cores. A line of pixels times a banded matrix of the weights is that
// line filtered, and integer products are exact, so a tile takes one product across and one down.
#pragma once

#include "ops/smooth.h"
#include "sink.cuh"
#include "source.cuh"

// A warp's 16x32 by 32x8 product of bytes, added to `sums`. With g = lane / 4 and t = lane % 4:
//     a[i]      row g + 8 * (i % 2), columns from 4 * t + 16 * (i / 2)
//     b         column g, rows from 4 * t and from 4 * t + 16
//     sums[i]   row g + 8 * (i / 2), column 2 * t + i % 2
TW_DEVICE_CODE void add_product(const uint32_t (&a)[4], uint2 b, uint32_t (&sums)[4]) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b.x), "r"(b.y));
#else
    TW_UNROLL
    for (int i = 0; i < 4; i++) {
        uint32_t *pair = sums + i % 2 * 2;
        const uint32_t column = i / 2 ? b.y : b.x;
#if __CUDA_ARCH__ >= 750
        asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
            : "+r"(pair[0]), "+r"(pair[1])
            : "r"(a[i]), "r"(column));
#else
        TW_UNROLL
        for (int k = 0; k < 8; k++)
            pair[k % 2] =
                __dp4a(__shfl_sync(all_lanes, a[i], k / 2, 4),
                       __shfl_sync(all_lanes, column, threadIdx.x % 4 * 8 + k % 2 * 4 + k / 2), pair[k % 2]);
#endif
    }
#endif
}

// A product spans 32 bytes or rows and makes 16, so so many of them reach this far to each side.
constexpr __host__ __device__ int reach_of(int products) {
    return 16 * products - 8;
}

constexpr int banded_bytes = 256;

// Weights that sum to 256 at most, between zeros, from which each lane cuts its part of the banded matrices.
template <int across, int down>
struct Bands {
    static constexpr int halo = reach_of(across) + 8, bytes = banded_bytes + 2 * halo;
    // Four rows then start in different quarters of the banks.
    static constexpr int pitch = bytes | 32;
    static constexpr int first_down = 32 * across + 24, words = (first_down + 32 * down + 24) / 4;
    // Three products stop short of their reach, to stay within the 48 kB of shared memory that any GPU gives.
    static constexpr int widest = down == 3 ? 32 : reach_of(down);
    uint32_t taps[words] = {};
    int radius, lead_steps; // of 16 rows, before the first result
    float mean_scale;       // of a box; 0 for a Gaussian

    Bands() = default;
    template <class Weight>
    Bands(int filter_radius, int channels, Weight weight, float scale)
        : radius(filter_radius), lead_steps(divide_up(2 * radius, 16)), mean_scale(scale) {
        uint8_t *line = reinterpret_cast<uint8_t *>(taps);
        for (int k = -radius; k <= radius; k++)
            line[16 + reach_of(across) + k * channels] =
                line[first_down + 16 * (2 * down - lead_steps) + radius + k] = weight(std::abs(k));
    }

    static bool reaches(int radius, int channels) {
        return radius * channels <= reach_of(across) && radius <= widest;
    }
    // Rows of shared memory for so many of results.
    static constexpr __host__ __device__ int room_for(int rows) { return round_up(rows, 16) + 2 * widest; }
};

using SmallBands = Bands<1, 1>;

template <int across, int down, int threads>
struct BandedTile {
    using Filter = Bands<across, down>;
    static constexpr int blocks = banded_bytes / 16 / (threads / 32); // of 16 bytes, for each warp
    const Filter &filter;
    uint32_t weights_across[across][4], weights_down[down][4];
    // The sums across, as low and high bytes, for a block's two halves: a word holds four of 16 rows.
    uint32_t window[blocks][2][2][2 * down];

    // A product's columns, rows and terms may come in any order that both factors share. These orders give a
    // lane eight neighbouring bytes to load and four to store.
    TW_DEVICE_CODE void cut_weights(const uint32_t *taps) {
        const unsigned g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
        const auto four = [&](unsigned first, int word) {
            return __funnelshift_r(taps[first / 4 + word], taps[first / 4 + word + 1], first * 8);
        };
        TW_UNROLL
        for (int i = 0; i < 4 * across; i++)
            weights_across[i / 4][i % 4] =
                four(16 + 8 * t - (g / 2 * 4 + i % 2 * 2 + g % 2), 8 * (i / 4) + i / 2 % 2);
        TW_UNROLL
        for (int i = 0; i < 4 * down; i++) {
            const unsigned first = Filter::first_down + 8 + 2 * t - g;
            const int word = 4 * (i / 2) + 2 * (1 - i % 2);
            weights_down[i / 4][i % 4] = __byte_perm(four(first, word), four(first, word + 2), 0x5410);
        }
    }

    // `in` is this lane's first eight bytes of 16 rows.
    TW_DEVICE_CODE void go_across(const char *in, int block) {
        uint32_t sums[2][4] = {};
        TW_UNROLL
        for (int i = 0; i < 2 * across; i++)
            add_product(weights_across[i / 2],
                        *reinterpret_cast<const uint2 *>(in + i % 2 * 8 * Filter::pitch + i / 2 * 32),
                        sums[i % 2]);
        TW_UNROLL
        for (int i = 0; i < 4; i++) {
            const int half = i / 2;
            uint32_t *rows = window[block][half][i % 2];
            TW_UNROLL
            for (int k = 0; k + 1 < 2 * down; k++)
                rows[k] = rows[k + 1];
            const auto pair = [&](int j) { return sums[j][2 * half] + sums[j][2 * half + 1] * 65536; };
            rows[2 * down - 1] = __byte_perm(pair(0), pair(1), i % 2 ? 0x7531 : 0x6420);
        }
    }

    // Four results in this lane's row, and four in the row eight below.
    TW_DEVICE_CODE uint2 go_down(int block) const {
        uint32_t totals[2][4];
        TW_UNROLL
        for (int half = 0; half < 2; half++) {
            uint32_t sums[4] = {};
            TW_UNROLL
            for (int byte = 1; byte >= 0; byte--) {
                const uint32_t *rows = window[block][half][byte];
                TW_UNROLL
                for (int k = 0; k < down; k++)
                    add_product(weights_down[k], {rows[2 * k], rows[2 * k + 1]}, sums);
                TW_UNROLL
                for (int i = 0; byte && i < 4; i++)
                    sums[i] = sums[i] * 256 + (filter.mean_scale ? 0 : 32768);
            }
            TW_UNROLL
            for (int i = 0; i < 4; i++)
                totals[i / 2][2 * half + i % 2] = sums[i];
        }
        if (filter.mean_scale == 0)
            return {third_bytes(totals[0]), third_bytes(totals[1])};
        return {means(totals[0]), means(totals[1])};
    }

    static TW_DEVICE_CODE uint32_t third_bytes(const uint32_t (&totals)[4]) {
        return __byte_perm(__byte_perm(totals[0], totals[1], 0x62), __byte_perm(totals[2], totals[3], 0x62),
                           0x5410);
    }

    TW_DEVICE_CODE uint32_t means(const uint32_t (&totals)[4]) const {
        float scaled[4];
        TW_UNROLL
        for (int i = 0; i < 4; i++)
            scaled[i] = float(int(totals[i])) * filter.mean_scale;
        return Samples<uint8_t, 4>::saturated(scaled).words[0];
    }
};

// Loads and filters `rows` by banded_bytes, from byte `left` of row `top`. The results replace the pixels in
// `tile`, from `shift` bytes into each row; `left` is `shift` short of a multiple of 16, and `shift` is 0 or
// 8. They are right for `beyond` pixels past the image's sides too.
template <int threads, int across, int down>
TW_DEVICE_CODE void filter_tile(const Source &source, const Bands<across, down> &filter, char *tile, int left,
                                int top, int rows, int shift = 0, int beyond = 0) {
    using Filter = Bands<across, down>;
    __shared__ uint32_t taps[Filter::words];
    if (threadIdx.x < Filter::words)
        taps[threadIdx.x] = filter.taps[threadIdx.x];
    await_predecessor();
    TileLoader<uint8_t, Filter::bytes, threads, Filter::pitch>{source, tile, left + shift - Filter::halo,
                                                               top - filter.radius, rows + 2 * filter.radius}
        .template load<true>(source.channels(), filter.radius + beyond);

    BandedTile<across, down, threads> warp{filter};
    warp.cut_weights(taps);
    const int t = threadIdx.x % 4;
    char *line = tile + threadIdx.x % 32 / 4 * Filter::pitch + threadIdx.x / 32 * 16 * warp.blocks;
#pragma unroll 1
    for (int row = -16 * filter.lead_steps; row < rows; row += 16) {
        TW_UNROLL
        for (int block = 0; block < warp.blocks; block++)
            warp.go_across(line + (row + 16 * filter.lead_steps) * Filter::pitch + 8 - shift + 16 * block +
                               8 * t,
                           block);
        if (row >= 0)
            TW_UNROLL
        for (int block = 0; block < warp.blocks; block++) {
            const uint2 results = warp.go_down(block);
            char *out = line + row * Filter::pitch + shift + 16 * block + 4 * t;
            *reinterpret_cast<uint32_t *>(out) = results.x;
            *reinterpret_cast<uint32_t *>(out + 8 * Filter::pitch) = results.y;
        }
        // The next turn may overwrite the rows that this one read.
        __syncthreads();
    }
}

// Whether the step fused ahead of this launch is a Gaussian on 8-bit gray that SmallBands can make.
inline bool follows_small_gaussian(const tw_launch &launch) {
    return launch.before && launch.before->kernel == TW_KERNEL_gaussian && launch.in[0].type == TW_U8 &&
           Source(launch, TW_REFLECT).channels() == 1 && launch.before->halo < reach_of(1);
}

inline SmallBands bands_before(const tw_launch &launch) {
    const auto &args = *static_cast<const tw_gaussian_args *>(launch.before->args);
    return {args.radius, 1, [&](int k) { return args.fixed[k]; }, 0};
}

// These return false for a window that they do not take.
bool launch_banded_gaussian(tw_launch &launch);
bool launch_banded_box(tw_launch &launch);
