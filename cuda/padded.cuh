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
constexpr int padded_slack = 32, pad_threads = 128, pad_rows = 4;

// The pixels of a word's worth of samples, from column x, which may lie outside.
template <typename sample, int channels, int group>
TW_DEVICE_CODE void load_group(const tw_plane &in, tw_border border, int x, int top,
                               sample (&pixels)[pad_rows][group][channels]) {
    const sample *rows[pad_rows];
    TW_UNROLL
    for (int i = 0; i < pad_rows; i++)
        rows[i] = row_of<sample>(in, bordered(top + i, in.height, border));
    if (group > 1 && x >= 0 && x + 2 * group <= in.width) {
        const unsigned byte = x * channels * sizeof(sample);
        TW_UNROLL
        for (int i = 0; i < pad_rows; i++) {
            const uint32_t *words = reinterpret_cast<const uint32_t *>(rows[i]) + byte / 4;
            TW_UNROLL
            for (int k = 0; k < group * channels; k++)
                pixels[i][k / channels][k % channels] = Samples<sample, group>{
                    {__funnelshift_r(words[k / group], words[k / group + 1], byte % 4 * 8)}}[k % group];
        }
        return;
    }
    TW_UNROLL
    for (int k = 0; k < group; k++) {
        const int first = bordered(x + k, in.width, border) * channels;
        TW_UNROLL
        for (int i = 0; i < pad_rows; i++)
            TW_UNROLL
        for (int c = 0; c < channels; c++)
            pixels[i][k][c] = rows[i][first + c];
    }
}

// Packer has the types `sample` and `Cell`, `channels`, `planes`, and pack(pixel, plane).
template <class Packer, int group>
__global__ void pad_planes(const tw_plane in, tw_border border, int margin,
                           const Padded<typename Packer::Cell> to) {
    const int blocks_across = divide_up(to.pitch, group * pad_threads),
              column = (blockIdx.x % blocks_across * pad_threads + threadIdx.x) * group;
    const int x = column - margin, top = to.top - margin + blockIdx.x / blocks_across * pad_rows;
    await_predecessor();
    if (column >= to.pitch)
        return;
    typename Packer::sample pixels[pad_rows][group][Packer::channels];
    load_group(in, border, x, top, pixels);
    TW_UNROLL
    for (int i = 0; i < pad_rows; i++)
        TW_UNROLL
    for (int plane = 0; plane < Packer::planes; plane++) {
        struct alignas(group * sizeof(typename Packer::Cell)) Cells {
            typename Packer::Cell cells[group];
        } packed;
        TW_UNROLL
        for (int k = 0; k < group; k++)
            packed.cells[k] = Packer::pack(pixels[i][k], plane);
        *reinterpret_cast<Cells *>(to.at(x, top + i, plane)) = packed;
    }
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
    constexpr int group = 4 / sizeof(typename Packer::sample);
    start(launch, pad_planes<Packer, group>, divide_up(pitch, group * pad_threads) * (rows / pad_rows),
          pad_threads, 0, launch.in[0], border, margin, padded);
    return padded;
}

// A plane a channel, each sample cast to a cell.
template <typename Sample, int count, typename CellType = Sample>
struct PlanePacker {
    using sample = Sample;
    using Cell = CellType;
    static constexpr int channels = count, planes = count;
    static TW_DEVICE_CODE Cell pack(const sample *pixel, int plane) { return Cell(pixel[plane]); }
};

// For kernels that weigh whole pixels: a u8 pixel as one word, with 0 for absent channels; deep ones as
// floats.
template <typename sample, int channels>
struct PixelPacker : PlanePacker<sample, channels, float> {};

template <int count>
struct PixelPacker<uint8_t, count> {
    using sample = uint8_t;
    using Cell = std::conditional_t<count == 1, uint8_t, uint32_t>;
    static constexpr int channels = count, planes = 1;

    static TW_DEVICE_CODE Cell pack(const uint8_t *pixel, int) {
        uint32_t word = 0;
        TW_UNROLL
        for (int c = 0; c < channels; c++)
            word |= uint32_t(pixel[c]) << 8 * c;
        return Cell(word);
    }
};
