// What every kernel and launcher is built from.
#pragma once

#include "launch.h"

#include <algorithm>
#include <cuda_runtime.h>
#include <type_traits>

#include "ops/color.h"

#define TW_DEVICE_CODE __device__ __forceinline__
#define TW_UNROLL _Pragma("unroll")
// A large parameter that is indexed or passed by address stays in the constant bank.
#define TW_PARAMETER const __grid_constant__

constexpr unsigned all_lanes = 0xFFFFFFFF;
// A kernel with so many threads must declare it, or a debug build gives it too many registers to start.
constexpr int widest_block = 1024;

// That one multiprocessor can surely hold.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define TW_RESIDENT_THREADS 2048
#else
#define TW_RESIDENT_THREADS 1024
#endif

#if __CUDA_ARCH__ >= 720
constexpr bool packs_bytes = true;
#else
constexpr bool packs_bytes = false;
#endif

constexpr __host__ __device__ int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}
constexpr __host__ __device__ int round_up(int value, int multiple) {
    return divide_up(value, multiple) * multiple;
}

// Every kernel starts with this. From sm_90 on it is launched while its predecessor still runs, which hides
// the launch's latency, and here it waits for the predecessor's results.
TW_DEVICE_CODE void await_predecessor() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

TW_DEVICE_CODE unsigned long long nanoseconds_now() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// Unless it asks, a kernel gets 48 kB with its static arrays, of which a debug build gives it more.
inline cudaError_t allow_shared(const void *kernel, size_t bytes, const tw_cuda_device &device) {
    cudaFuncAttributes known{};
    const cudaError_t result = cudaFuncGetAttributes(&known, kernel);
    if (result != cudaSuccess || bytes <= size_t(known.maxDynamicSharedSizeBytes))
        return result;
    // Always the device's limit, so that two threads cannot lower it under each other.
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                int(device.shared_bytes - known.sharedSizeBytes));
}

template <typename... Parameters, typename... Arguments>
void start(tw_launch &launch, void (*kernel)(Parameters...), int blocks, int threads, size_t shared_bytes,
           Arguments... arguments) {
    if (shared_bytes > 8 << 10 && launch.result == cudaSuccess)
        launch.result = allow_shared(reinterpret_cast<const void *>(kernel), shared_bytes, *launch.device);
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{dim3(blocks),  dim3(threads), shared_bytes,
                                    launch.stream, &overlap,      launch.device->overlaps_launches};
    if (launch.result == cudaSuccess)
        launch.result = cudaLaunchKernelEx(&config, kernel, arguments...);
}

// A launcher calls this after taking its memory, and launches only if it holds.
inline bool ready(tw_launch &launch, unsigned abilities = 0) {
    launch.abilities = abilities;
    return !launch.sizing;
}

template <typename T>
T *take_from(char *block, size_t &taken, size_t count) {
    const size_t offset = taken;
    taken += (count * sizeof(T) + 255) / 256 * 256;
    return block ? reinterpret_cast<T *>(block + offset) : nullptr;
}

template <typename T>
T *take(tw_launch &launch, size_t count) {
    return take_from<T>(launch.scratch, launch.scratch_taken, count);
}
template <typename T>
T *take_zeroed(tw_launch &launch, size_t count) {
    return take_from<T>(launch.zeroed, launch.zeroed_taken, count);
}

template <typename Args>
const Args &args_of(const tw_launch &launch) {
    return *static_cast<const Args *>(launch.step->args);
}

// These call `body` with a value whose type carries the choice.
template <typename Body>
void with_type(tw_type type, Body body) {
    type == TW_U8 ? body(uint8_t()) : type == TW_U16 ? body(uint16_t()) : body(float());
}

template <int value>
using Constant = std::integral_constant<int, value>;

template <typename Body>
void with_channels(int channels, Body body) {
    channels == 1 ? body(Constant<1>()) : channels == 3 ? body(Constant<3>()) : body(Constant<4>());
}

template <typename Body>
void with_format(const tw_plane &plane, Body body) {
    with_type(plane.type, [&](auto type) {
        with_channels(plane.channels, [&](auto channels) { body(type, channels); });
    });
}

// A stride fits 32 bits, which makes a row's address one instruction.
template <typename T = char>
TW_DEVICE_CODE T *row_of(const tw_plane &plane, int y) {
    return reinterpret_cast<T *>(plane.data + size_t(unsigned(y)) * unsigned(plane.stride));
}

inline __host__ __device__ int row_bytes_of(const tw_plane &plane) {
    return plane.width * plane.channels << int(plane.type);
}

template <typename T = char>
TW_DEVICE_CODE T *shared_memory() {
    extern __shared__ uint4 shared_chunks[];
    return reinterpret_cast<T *>(shared_chunks);
}

// Samples held in registers as whole words. Index it with constants only.
template <typename sample, int count>
struct alignas(count * sizeof(sample) % 16 ? count * sizeof(sample) : 16) Samples {
    static constexpr int per_word = 4 / sizeof(sample), word_count = count / per_word;
    uint32_t words[word_count];

    TW_DEVICE_CODE sample operator[](int i) const {
        const uint32_t word = words[i / per_word];
        if constexpr (TW_IS_FLOAT) {
            return __uint_as_float(word);
        } else {
            const uint32_t value = __byte_perm(word, 0, TW_IS_U8 ? 0x4440 + i % 4 : 0x4410 + i % 2 * 0x22);
            // Or the compiler masks it again.
            __builtin_assume(value <= TW_FULL);
            return sample(value);
        }
    }

    // Converting an 8- or 16-bit integer runs at an eighth of the rate of these two instructions.
    TW_DEVICE_CODE float as_float(int i) const {
        if constexpr (TW_IS_FLOAT)
            return (*this)[i];
        else
            return __uint_as_float(__byte_perm(words[i / per_word], 0x4B000000,
                                               TW_IS_U8 ? 0x7440 + i % 4 : 0x7410 + i % 2 * 0x22)) -
                   8388608.0F;
    }

    TW_DEVICE_CODE static Samples of(const sample *values) {
        Samples packed;
        TW_UNROLL
        for (int i = 0; i < word_count; i++, values += per_word) {
            if constexpr (TW_IS_FLOAT)
                packed.words[i] = __float_as_uint(values[0]);
            else if constexpr (TW_IS_U8)
                packed.words[i] = __byte_perm(__byte_perm(values[0], values[1], 0x40),
                                              __byte_perm(values[2], values[3], 0x40), 0x5410);
            else
                packed.words[i] = __byte_perm(values[0], values[1], 0x5410);
        }
        return packed;
    }

    // tw_saturate of each. One instruction rounds, limits and packs two bytes.
    TW_DEVICE_CODE static Samples saturated(const float *values) {
        if constexpr (TW_IS_U8 && packs_bytes) {
            Samples packed{};
            TW_UNROLL
            for (int i = count - 2; i >= 0; i -= 2)
                asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;"
                    : "+r"(packed.words[i / 4])
                    : "r"(__float2int_rn(values[i + 1])), "r"(__float2int_rn(values[i])));
            return packed;
        } else {
            sample limited[count];
            TW_UNROLL
            for (int i = 0; i < count; i++)
                limited[i] = tw_saturate<sample>(values[i]);
            return of(limited);
        }
    }
};

template <typename sample>
using Chunk = Samples<sample, 16 / sizeof(sample)>;

// Loads from byte `x` of a row; chunks past the row's end are left as 0.
template <typename sample, int count>
TW_DEVICE_CODE Samples<sample, count> load_samples(const tw_plane &plane, int x, int y) {
    Samples<sample, count> loaded{};
    const char *first = row_of(plane, y) + x;
    if constexpr (sizeof loaded < 16) {
        if (x < row_bytes_of(plane))
            loaded = *reinterpret_cast<const Samples<sample, count> *>(first);
    } else {
        TW_UNROLL
        for (int i = 0; i < int(sizeof loaded) / 16; i++)
            if (x + 16 * i < row_bytes_of(plane))
                reinterpret_cast<uint4 *>(loaded.words)[i] = reinterpret_cast<const uint4 *>(first)[i];
    }
    return loaded;
}

// __byte_perm, where a selector digit from 8 up fills its byte with the top bit of byte (digit - 8).
TW_DEVICE_CODE uint32_t spread_signs(uint32_t a, uint32_t b, uint32_t selector) {
    uint32_t bytes;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(bytes) : "r"(a), "r"(b), "r"(selector));
    return bytes;
}

// Byte k is 255 where bit k is set.
TW_DEVICE_CODE Chunk<uint8_t> bytes_of_bits(uint32_t bits) {
    Chunk<uint8_t> bytes;
    TW_UNROLL
    for (int i = 0; i < 4; i++)
        bytes.words[i] = ((bits >> 4 * i & 15) * 0x00204081 & 0x01010101) * 255;
    return bytes;
}

template <typename sample>
TW_DEVICE_CODE float to_float(sample x) {
    if constexpr (TW_IS_FLOAT)
        return x;
    else
        return __uint_as_float(0x4B000000 | uint32_t(x)) - 8388608.0F;
}

// Few threads are ever outside, so the call keeps the division out of everyone else's way.
inline __device__ __noinline__ int outer_index(int i, int count, tw_border border) {
    return tw_border_index(i, count, border);
}

TW_DEVICE_CODE int bordered(int i, int count, tw_border border) {
    return unsigned(i) < unsigned(count) ? i : outer_index(i, count, border);
}

// Four gray pixels from 12 or 16 bytes of colour. Doubled weights put each result in a whole byte.
template <int channels>
TW_DEVICE_CODE uint32_t gray_word(const uint32_t *color, bool blue_first) {
    const uint32_t first = 2 * (blue_first ? TW_GRAY_BLUE : TW_GRAY_RED),
                   last = 2 * (blue_first ? TW_GRAY_RED : TW_GRAY_BLUE);
    const uint32_t green = 2 * TW_GRAY_GREEN;
    const auto dot = [&](int half, uint32_t weights, uint32_t sum) {
        return half % 2 ? __dp2a_hi(weights, color[half / 2], sum) : __dp2a_lo(weights, color[half / 2], sum);
    };
    uint32_t sums[4];
    TW_UNROLL
    for (int i = 0; i < 4; i++) {
        const int byte = i * channels;
        sums[i] = byte % 2 ? dot(byte / 2 + 1, green | last << 16, dot(byte / 2, first << 16, 32768))
                           : dot(byte / 2 + 1, last, dot(byte / 2, first | green << 16, 32768));
    }
    return __byte_perm(__byte_perm(sums[0], sums[1], 0x62), __byte_perm(sums[2], sums[3], 0x62), 0x5410);
}
