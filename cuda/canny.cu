// Canny's first step: the gradient's ridges, as rows of bits.
#include "banded.cuh"
#include "halves.cuh"
#include "ops/edges.h"

namespace {

template <typename Bits>
TW_DEVICE_CODE void store_bits(const Sink &sink, int x, int y, Bits weak, Bits strong) {
    const int row_bytes = sink.out.width / 2;
    if (x / 8 >= row_bytes || y >= sink.bottom)
        return;
    *reinterpret_cast<Bits *>(row_of(sink.out, y) + x / 8) = weak;
    *reinterpret_cast<Bits *>(row_of(sink.out, y) + row_bytes + x / 8) = strong;
}

constexpr int any_width = 64, any_rows = 16, any_threads = 256;

template <typename sample, int channels>
__global__ void __launch_bounds__(any_threads)
    find_ridges(TW_PARAMETER Source source, TW_PARAMETER Sink sink, const tw_ridges_args args) {
    constexpr int pixel_bytes = channels * sizeof(sample), halo = round_up(2 * pixel_bytes, 16),
                  pitch = any_width * pixel_bytes + 2 * halo;
    alignas(16) __shared__ char tile[any_rows + 4][pitch];
    __shared__ float magnitudes[any_rows + 2][any_width + 2];
    const int left = sink.tile_column() * any_width, top = sink.tile_top();
    await_predecessor();
    TileLoader<sample, pitch, any_threads>{source, tile[0], left * pixel_bytes - halo, top - 2, any_rows + 4}
        .template load<false>(channels, 2);

    const auto slope_at = [&](int x, int y) {
        const auto row = [&](int dy) {
            return reinterpret_cast<const sample *>(tile[y + 2 + dy] + halo) + (x - 1) * channels;
        };
        return tw_steepest(row(-1), row(0), row(1), channels);
    };
    for (int i = threadIdx.x; i < (any_rows + 2) * (any_width + 2); i += any_threads) {
        const int x = i % (any_width + 2) - 1, y = i / (any_width + 2) - 1;
        const bool is_inside =
            unsigned(left + x) < unsigned(args.width) && unsigned(top + y) < unsigned(source.in.height);
        magnitudes[y + 1][x + 1] = is_inside ? slope_at(x, y).magnitude : 0;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < any_rows * any_width; i += any_threads) {
        const int x = i % any_width, y = i / any_width;
        float height = -1;
        if (magnitudes[y + 1][x + 1] > args.low) {
            const tw_slope slope = slope_at(x, y);
            height = tw_ridge_height(slope.x, slope.y, magnitudes[y] + x, magnitudes[y + 1] + x,
                                     magnitudes[y + 2] + x);
        }
        const uint32_t weak = __ballot_sync(all_lanes, height > args.low),
                       strong = __ballot_sync(all_lanes, height > args.high);
        if (x % 32 == 0)
            store_bits(sink, left + x, top + y, weak, strong);
    }
}

// Gray u8, in halves. A thread slides 16 columns down the tile; each register holds columns j and j + 8.
constexpr int gray_width = 256, gray_threads = 128, gray_strips = gray_threads / 16, tallest_gray = 72,
              gray_pitch = SmallBands::pitch;
// Behind a Gaussian, a tile is narrower by what that one makes to each side.
constexpr int smoothed_width = gray_width - 16;

struct SmoothedRow {
    __half2 slope[10], smooth[10]; // from column -1
};

TW_DEVICE_CODE SmoothedRow smooth_row(const char *strip) {
    const uint4 own = *reinterpret_cast<const uint4 *>(strip);
    const uint32_t words[6] = {*reinterpret_cast<const uint32_t *>(strip - 4), own.x, own.y, own.z, own.w,
                               *reinterpret_cast<const uint32_t *>(strip + 16)};
    __half2 pixels[12];
    TW_UNROLL
    for (int j = 0; j < 12; j++) {
        // Under the exponent byte 0x64, a half is 1024 plus its low byte.
        const int byte = j + 2;
        const uint32_t four =
            __byte_perm(words[byte / 4], words[byte / 4 + 2], byte % 4 < 2 ? 0x5410 : 0x7632);
        pixels[j] = __hsub2(halves_of(__byte_perm(four, 0x64646464, byte % 2 ? 0x4341 : 0x4240)), both(1024));
    }
    SmoothedRow row;
    TW_UNROLL
    for (int j = 0; j < 10; j++) {
        row.slope[j] = __hsub2(pixels[j + 2], pixels[j]);
        row.smooth[j] = __hfma2(pixels[j + 1], both(2), __hadd2(pixels[j], pixels[j + 2]));
    }
    return row;
}

struct SlopeRow {
    __half2 x[10], y[10], magnitude[10];
};

TW_DEVICE_CODE __half2 select(uint32_t mask, __half2 where_set, __half2 elsewhere) {
    return halves_of((bits_of(where_set) & mask) | (bits_of(elsewhere) & ~mask));
}

// All ones in each half that is negative.
TW_DEVICE_CODE uint32_t sign_mask(uint32_t halves) {
    return spread_signs(halves, 0, 0xBB99);
}

// tw_ridge_height for two pixels: all ones on a ridge. The tangent is split in two parts that halves hold
// exactly, and an fma rounds only once, so each comparison has the right sign.
TW_DEVICE_CODE uint32_t ridge_mask(const __half2 *above, const SlopeRow &own, const __half2 *below, int j) {
    const __half2 x = __habs2(own.x[j]), y = __habs2(own.y[j]), coarse = both(53.0F / 128),
                  fine = both(5.0F / 32768);
    const auto past_tangent = [&](__half2 rise) {
        return __hfma2(x, __hneg2(fine), __hfma2(x, __hneg2(coarse), rise));
    };
    // Only a magnitude of 0 makes either exactly 0, and that is never a ridge.
    const uint32_t is_across = sign_mask(bits_of(past_tangent(y))),
                   is_not_down = sign_mask(bits_of(past_tangent(__hfma2(x, both(-2), y))));
    const uint32_t is_rising = sign_mask(bits_of(own.x[j]) ^ bits_of(own.y[j]));
    const __half2 diagonal =
        __hmax2(select(is_rising, above[j + 1], above[j - 1]), select(is_rising, below[j - 1], below[j + 1]));
    const __half2 straight = __hmax2(select(is_across, own.magnitude[j - 1], above[j]),
                                     __hsub2(select(is_across, own.magnitude[j + 1], below[j]), both(1)));
    return __hgt2_mask(own.magnitude[j], select(is_not_down & ~is_across, diagonal, straight));
}

// Bytes 0 and 2 hold the weak bits, and bytes 1 and 3 the strong.
TW_DEVICE_CODE uint32_t classify(const __half2 *above, const SlopeRow &own, const __half2 *below, __half2 low,
                                 __half2 high) {
    uint32_t bits = 0;
    TW_UNROLL
    for (int j = 1; j <= 8; j++) {
        const uint32_t classes =
            __byte_perm(__hgt2_mask(own.magnitude[j], low), __hgt2_mask(own.magnitude[j], high), 0x7250);
        bits |= classes & ridge_mask(above, own, below, j) & 0x01010101U << (j - 1);
    }
    return bits;
}

// The loop stays rolled: unrolled it is 60 kB that each warp runs once, and waits to fetch.
template <bool at_rim>
TW_DEVICE_CODE void slide_ridges(const char *strip, int x, int top, int strip_rows, int height,
                                 const Sink &sink, const tw_ridges_args &args) {
    const __half2 low = both(fminf(args.low, 2048)), high = both(fminf(args.high, 2048));
    SmoothedRow upper = smooth_row(strip), middle = smooth_row(strip + gray_pitch);
    SlopeRow own{};
    __half2 above[10] = {};
#pragma unroll 2
    for (int row = 0; row < strip_rows + 2; row++) {
        const SmoothedRow lower = smooth_row(strip + (row + 2) * gray_pitch);
        const int y = top + row - 1;
        const unsigned inside_width = unsigned(y) < unsigned(height) ? args.width : 0;
        SlopeRow below;
        TW_UNROLL
        for (int j = 0; j < 10; j++) {
            below.x[j] = __hfma2(middle.slope[j], both(2), __hadd2(upper.slope[j], lower.slope[j]));
            below.y[j] = __hsub2(lower.smooth[j], upper.smooth[j]);
            below.magnitude[j] = __hadd2(__habs2(below.x[j]), __habs2(below.y[j]));
            if (at_rim)
                below.magnitude[j] = halves_of(bits_of(below.magnitude[j]) &
                                               spread_signs(j > 0 || x > 0 ? x + j - 1 - inside_width : 0,
                                                            x + j + 7 - inside_width, 0xFFBB));
        }
        if (row >= 2) {
            const uint32_t bits = classify(above, own, below.magnitude, low, high);
            store_bits(sink, x, y - 1, uint16_t(__byte_perm(bits, 0, 0x20)),
                       uint16_t(__byte_perm(bits, 0, 0x31)));
        }
        TW_UNROLL
        for (int j = 0; j < 10; j++)
            above[j] = own.magnitude[j];
        own = below;
        upper = middle;
        middle = lower;
    }
}

// The Gaussian reflects at the borders, and the gradient wants the outermost pixels repeated.
TW_DEVICE_CODE void repeat_rim(char *corner, int left, int top, int rows, int width, int height) {
    const int last_x = width - 1 - left, last_y = height - 1 - top;
    if (int(threadIdx.x) < rows + 4) {
        char *row = corner + (int(threadIdx.x) - 2) * gray_pitch;
        if (left == 0)
            row[-1] = row[0];
        if (last_x >= 0 && last_x <= smoothed_width)
            row[last_x + 1] = row[last_x];
    }
    __syncthreads();
    for (int x = int(threadIdx.x) - 2; x < smoothed_width + 2; x += gray_threads) {
        if (top == 0)
            corner[x - gray_pitch] = corner[x];
        if (last_y <= rows)
            corner[x + (last_y + 1) * gray_pitch] = corner[x + last_y * gray_pitch];
    }
    __syncthreads();
}

template <bool smooths>
__global__ void __launch_bounds__(gray_threads, 4)
    find_gray_ridges(TW_PARAMETER Source source, TW_PARAMETER Sink sink, const tw_ridges_args args,
                     TW_PARAMETER SmallBands gaussian) {
    constexpr int width = smooths ? smoothed_width : gray_width;
    alignas(16)
        __shared__ char tile[smooths ? SmallBands::room_for(tallest_gray + 4) : tallest_gray + 4][gray_pitch];
    const int left = sink.tile_column() * width, top = sink.tile_top(), rows = sink.tile_rows,
              height = source.in.height;
    const bool at_rim = left == 0 || top == 0 || left + width + 1 >= args.width || top + rows + 1 >= height;
    if constexpr (smooths) {
        filter_tile<gray_threads>(source, gaussian, tile[0], left - 8, top - 2, rows + 4, 8);
        if (at_rim)
            repeat_rim(tile[2] + 16, left, top, rows, args.width, height);
    } else {
        await_predecessor();
        TileLoader<uint8_t, gray_pitch, gray_threads>{source, tile[0], left - 16, top - 2, rows + 4}
            .load<true>(1, 2);
    }
    const int column = threadIdx.x % 16 * 16, strip_rows = rows / gray_strips,
              row = threadIdx.x / 16 * strip_rows;
    if (column >= width)
        return;
    if (at_rim)
        slide_ridges<true>(tile[row] + 16 + column, left + column, top + row, strip_rows, height, sink, args);
    else
        slide_ridges<false>(tile[row] + 16 + column, left + column, top + row, strip_rows, height, sink,
                            args);
}

// A pixel takes two bits of the output.
Sink gray_sink(const tw_launch &launch, int width) {
    Sink sink(launch, width / 4, width == gray_width ? 64 : tallest_gray);
    sink.spread(launch, gray_strips, gray_strips);
    return sink;
}

} // namespace

void tw_cuda_ridges(tw_launch *launch) {
    const auto &args = args_of<tw_ridges_args>(*launch);
    if (follows_small_gaussian(*launch)) {
        const Sink sink = gray_sink(*launch, smoothed_width);
        if (ready(*launch, TW_TAKES_BEFORE))
            start(*launch, find_gray_ridges<true>, sink.tiles(), gray_threads, 0, Source(*launch, TW_REFLECT),
                  sink, args, bands_before(*launch));
        return;
    }
    const Source source(*launch, TW_REPLICATE);
    const bool is_gray_u8 = source.in.type == TW_U8 && source.channels() == 1;
    if (!ready(*launch, is_gray_u8 ? TW_LOADS_GRAY : 0))
        return;
    const Sink sink = is_gray_u8 ? gray_sink(*launch, gray_width) : Sink(*launch, any_width / 4, any_rows);
    if (is_gray_u8)
        return start(*launch, find_gray_ridges<false>, sink.tiles(), gray_threads, 0, source, sink, args,
                     SmallBands());
    with_format(source.in, [&](auto type, auto channels) {
        start(*launch, find_ridges<decltype(type), channels>, sink.tiles(), any_threads, 0, source, sink,
              args);
    });
}
