#include "padded.cuh"
#include "pixels.cuh"
#include "stencil.cuh"

TW_DEVICE_CODE uint32_t tw_lower(uint32_t a, uint32_t b) {
    return min(a, b);
}
TW_DEVICE_CODE uint32_t tw_upper(uint32_t a, uint32_t b) {
    return max(a, b);
}

#include "ops/median.h"

namespace {

// Each row of the window is sorted once, and serves every window that holds it.
template <typename sample, int radius>
struct SmallMedian : StencilOperator<sample, radius> {
    static constexpr int resident_blocks = TW_IS_U8 && radius == 2 ? 4 : 0;
    using Key = std::conditional_t<TW_IS_U8, HighPair, uint32_t>;
    struct Partial {
        Key keys[2 * radius + 1];
    };

    template <class At>
    TW_DEVICE_CODE Partial across(At at) const {
        Partial row;
        TW_UNROLL
        for (int k = -radius; k <= radius; k++) {
            if constexpr (TW_IS_U8)
                row.keys[k + radius] = compared(at, k);
            else
                row.keys[k + radius] = tw_key_of(at(k));
        }
        if constexpr (radius == 1)
            tw_sort_3(row.keys);
        else
            tw_sort_5(row.keys);
        return row;
    }

    TW_DEVICE_CODE auto down(const Partial *rows, bool odd) const {
        Key median;
        if constexpr (radius == 1) {
            median = tw_median_of_9(rows[0].keys, rows[1].keys, rows[2].keys);
        } else {
            const Partial *shared = odd ? rows : rows + 1;
            Key upper[10], lower[10], six[6];
            tw_merge_5(shared[0].keys, shared[1].keys, upper);
            tw_merge_5(shared[2].keys, shared[3].keys, lower);
            tw_middle_6(upper, lower, six);
            median = tw_median_of_11(six, rows[odd ? 4 : 0].keys);
        }
        if constexpr (TW_IS_U8)
            return median;
        else
            return tw_sample_of<sample>(median);
    }
};

constexpr int histogram_threads = 64, histogram_rows = 64;

// Huang's sliding histogram: a thread takes one channel down a column. Its counters, two to a word, all lie
// in its own bank, and atomics spare it from waiting for each.
__global__ void __launch_bounds__(histogram_threads)
    slide_histograms(const Padded<uint8_t> in, const tw_plane out, int bottom, int radius) {
    __shared__ uint32_t all_counts[128][histogram_threads];
    uint32_t *counts = &all_counts[0][threadIdx.x];
    for (int i = 0; i < 128; i++)
        counts[i * histogram_threads] = 0;
    await_predecessor();
    const int blocks_across = divide_up(out.width, histogram_threads), channel = blockIdx.x % out.channels,
              block = blockIdx.x / out.channels;
    const int x = block % blocks_across * histogram_threads + threadIdx.x,
              top = in.top + block / blocks_across * histogram_rows;
    if (x >= out.width)
        return;
    const int size = 2 * radius + 1, rank = size * size / 2;
    int median = 0, below = 0;
    const auto count_row = [&](int y, int change) {
        const uint8_t *keys = in.at(x - radius, y, channel);
#pragma unroll 4
        for (int i = 0; i < size; i++) {
            const int key = keys[i];
            atomicAdd(counts + key / 2 * histogram_threads, uint32_t(change) << key % 2 * 16);
            below += key < median ? change : 0;
        }
    };
    const auto count_of = [&](int key) {
        return int(counts[key / 2 * histogram_threads] >> key % 2 * 16 & 0xFFFF);
    };
    for (int y = top - radius; y < top + radius; y++)
        count_row(y, 1);
    for (int y = top; y < min(top + histogram_rows, bottom); y++) {
        count_row(y + radius, 1);
        while (below > rank)
            below -= count_of(--median);
        for (int count = count_of(median); below + count <= rank; count = count_of(++median))
            below += count;
        row_of<uint8_t>(out, y)[x * out.channels + channel] = uint8_t(median);
        count_row(y - radius, -1);
    }
}

template <typename Sample, int channels>
struct KeyPacker
    : PlanePacker<Sample, channels, std::conditional_t<sizeof(Sample) == 2, uint16_t, uint32_t>> {
    static TW_DEVICE_CODE auto pack(const Sample *pixel, int plane) {
        return typename KeyPacker::Cell(tw_key_of(pixel[plane]));
    }
};

constexpr int select_threads = 128;

// Deep samples have too many levels for one histogram, so the median's key is found four bits at a time, each
// from a histogram of the keys that share its bits so far.
template <typename sample, typename Key>
__global__ void __launch_bounds__(select_threads)
    select_by_digits(const Padded<Key> in, const tw_plane out, int bottom, int radius) {
    __shared__ uint32_t counts[16][select_threads];
    await_predecessor();
    const int blocks_across = divide_up(out.width, 32), channel = blockIdx.x % out.channels,
              block = blockIdx.x / out.channels;
    const int x = block % blocks_across * 32 + threadIdx.x % 32,
              y = in.top + block / blocks_across * (select_threads / 32) + threadIdx.x / 32;
    if (x >= out.width || y >= bottom)
        return;
    const int size = 2 * radius + 1;
    uint32_t found = 0, rank = size * size / 2;
    for (int shift = 8 * sizeof(Key) - 4; shift >= 0; shift -= 4) {
        TW_UNROLL
        for (int digit = 0; digit < 16; digit++)
            counts[digit][threadIdx.x] = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            const Key *keys = in.at(x - radius, y + dy, channel);
#pragma unroll 4
            for (int i = 0; i < size; i++) {
                const uint32_t digit = (keys[i] ^ found) >> shift;
                if (digit < 16)
                    atomicAdd(&counts[digit][threadIdx.x], 1);
            }
        }
        uint32_t digit = 0;
        for (; counts[digit][threadIdx.x] <= rank; digit++)
            rank -= counts[digit][threadIdx.x];
        found |= digit << shift;
    }
    row_of<sample>(out, y)[x * out.channels + channel] = tw_sample_of<sample>(found);
}

template <typename sample, int channels>
void launch_large(tw_launch &launch, int radius) {
    using Packer = std::conditional_t<TW_IS_U8, PlanePacker<sample, channels>, KeyPacker<sample, channels>>;
    const auto in = pad_input<Packer>(launch, TW_REPLICATE, radius);
    const int width = launch.out.width, rows = launch.bottom - launch.top;
    if (!ready(launch))
        return;
    if constexpr (TW_IS_U8)
        start(launch, slide_histograms,
              channels * divide_up(width, histogram_threads) * divide_up(rows, histogram_rows),
              histogram_threads, 0, in, launch.out, launch.bottom, radius);
    else
        start(launch, select_by_digits<sample, typename Packer::Cell>,
              channels * divide_up(width, 32) * divide_up(rows, select_threads / 32), select_threads, 0, in,
              launch.out, launch.bottom, radius);
}

} // namespace

void tw_cuda_median(tw_launch *launch) {
    const int radius = args_of<tw_median_args>(*launch).radius;
    with_format(launch->out, [&](auto type, auto channels) {
        using sample = decltype(type);
        if (radius == 1)
            launch_stencil<sample>(*launch, TW_REPLICATE, SmallMedian<sample, 1>());
        else if (radius == 2)
            launch_stencil<sample>(*launch, TW_REPLICATE, SmallMedian<sample, 2>());
        else
            launch_large<sample, channels>(*launch, radius);
    });
}
