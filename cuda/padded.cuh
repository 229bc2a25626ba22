// Kernels with large windows first copy their rows, with the border, into planes of a convenient type. They
// then read those through the L1 cache, with no bounds to test and no limit from shared memory.
#pragma once

#include "kernel.cuh"

template <typename Cell>
struct Padded {
    Cell *origin; // of pixel (0, top) in the first plane
    int top, pitch;
    size_t plane_size;

    TW_DEVICE_CODE Cell *at(int x, int y, int plane = 0) const {
        return origin + (ptrdiff_t(y - top) * pitch + x) + plane * plane_size;
    }
};

// Kernels may read this many more rows and columns, whose results they throw away.
constexpr int padded_slack = 32, pad_threads = 128, pad_rows = 8;

// Packer has the types `sample` and `Cell`, `planes`, and pack(pixel, plane).
template <class Packer>
__global__ void pad_planes(const tw_plane in, tw_border border, int margin,
                           const Padded<typename Packer::Cell> to) {
    await_predecessor();
    const int blocks_across = divide_up(to.pitch, pad_threads),
              column = blockIdx.x % blocks_across * pad_threads + threadIdx.x;
    if (column >= to.pitch)
        return;
    const int x = column - margin, first = bordered(x, in.width, border) * in.channels,
              top = to.top - margin + blockIdx.x / blocks_across * pad_rows;
    typename Packer::Cell cells[pad_rows][Packer::planes];
    TW_UNROLL
    for (int i = 0; i < pad_rows; i++) {
        const auto *pixel = row_of<typename Packer::sample>(in, bordered(top + i, in.height, border)) + first;
        TW_UNROLL
        for (int plane = 0; plane < Packer::planes; plane++)
            cells[i][plane] = Packer::pack(pixel, plane);
    }
    TW_UNROLL
    for (int i = 0; i < pad_rows; i++)
        TW_UNROLL
    for (int plane = 0; plane < Packer::planes; plane++)
        *to.at(x, top + i, plane) = cells[i][plane];
}

// Pixel (-margin, y) of every plane is aligned to 16 bytes.
template <class Packer>
Padded<typename Packer::Cell> pad_input(tw_launch &launch, tw_border border, int margin) {
    const int pitch = round_up(launch.in[0].width + 2 * margin + padded_slack, 32);
    const int rows = round_up(launch.bottom - launch.top + 2 * margin + padded_slack, pad_rows);
    auto *cells = take<typename Packer::Cell>(launch, size_t(pitch) * rows * Packer::planes);
    if (launch.sizing)
        return {};
    const Padded<typename Packer::Cell> padded{cells + size_t(margin) * pitch + margin, launch.top, pitch,
                                               size_t(pitch) * rows};
    start(launch, pad_planes<Packer>, divide_up(pitch, pad_threads) * (rows / pad_rows), pad_threads, 0,
          launch.in[0], border, margin, padded);
    return padded;
}

// A plane a channel, each sample cast to a cell.
template <typename Sample, int channels, typename CellType = Sample>
struct PlanePacker {
    using sample = Sample;
    using Cell = CellType;
    static constexpr int planes = channels;
    static TW_DEVICE_CODE Cell pack(const sample *pixel, int plane) { return Cell(pixel[plane]); }
};

// For kernels that weigh whole pixels: a u8 pixel as one word, with 0 for absent channels; deep ones as
// floats.
template <typename sample, int channels>
struct PixelPacker : PlanePacker<sample, channels, float> {};

template <int channels>
struct PixelPacker<uint8_t, channels> {
    using sample = uint8_t;
    using Cell = std::conditional_t<channels == 1, uint8_t, uint32_t>;
    static constexpr int planes = 1;

    static TW_DEVICE_CODE Cell pack(const uint8_t *pixel, int) {
        uint32_t word = 0;
        TW_UNROLL
        for (int c = 0; c < channels; c++)
            word |= uint32_t(pixel[c]) << 8 * c;
        return Cell(word);
    }
};
