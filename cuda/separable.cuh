// The loop for separable windows of any size: down the columns from global memory into shared cells, then
// along the rows. Either way a thread makes a run of neighbouring outputs, which share their loads.
//
// An operator has
//     Word, unpack(word) -> Column     what one thread loads from a row, and the lanes that it folds
//     cell(columns, s) -> uint32_t     sample s of `rows_per_cell` consecutive Columns
//     lane(cell) -> Lane, finish(lane, row) -> sample
//     line(radius, at, coarse, out)    out[i] from at(i) to at(i + 2 * radius)
// An operator for launch_folds (a sum, a minimum) has fold(a, b) in place of line(). It is given whole runs
// that were folded beforehand, which keeps a wide window's cost near a narrow one's.
#pragma once

#include "sink.cuh"
#include "windows.cuh"

// A folding operator's line(). Where windows are known to be no shorter than a run, the code for the others
// is left out, and with it its registers.
template <class Operator, bool are_long>
struct FoldedWindows : Operator {
    static constexpr bool folds = true;

    template <int run, typename T, class At, class Runs>
    TW_DEVICE_CODE void line(int radius, At at, Runs coarse, T (&out)[run]) const {
        const auto fold = [](T a, T b) { return Operator::fold(a, b); };
        if constexpr (are_long)
            fold_long_windows(2 * radius + 1, fold, at, coarse, out);
        else
            fold_windows(2 * radius + 1, fold, at, coarse, out);
    }
};

constexpr int separable_threads = 256, cell_rows = 8;

struct SeparableLayout {
    tw_plane in;
    tw_border border;
    int radius_x, radius_y;
    int tile_samples, halo; // halo: samples before the tile's first, a multiple of 4
    int pitch;              // cells in a row
    int coarse_pitch;       // Lanes in a row; 0 without coarse folds across
    void *coarse_down;      // Columns, or null
    int words;              // in a row of the image
    // Offsets in shared memory, after the cells.
    int stage, coarse_across, row_table;
};

template <class Operator, int run>
__global__ void fold_row_runs(TW_PARAMETER SeparableLayout layout, int first_row, TW_PARAMETER Operator op) {
    await_predecessor();
    const int blocks_across = divide_up(layout.words, separable_threads), index = blockIdx.x / blocks_across;
    const int word = blockIdx.x % blocks_across * separable_threads + threadIdx.x;
    if (word >= layout.words)
        return;
    typename Operator::Column folded;
    TW_UNROLL
    for (int i = 0; i < run; i++) {
        const int y = tw_border_index(first_row + index * run + i, layout.in.height, layout.border);
        const auto column = op.unpack(row_of<typename Operator::Word>(layout.in, y)[word]);
        folded = i ? Operator::fold(folded, column) : column;
    }
    static_cast<typename Operator::Column *>(layout.coarse_down)[size_t(index) * layout.words + word] =
        folded;
}

// Runs across are odd, so that neighbouring threads meet different banks.
template <class Operator, typename sample, int run_down, int run_across>
struct SeparableTile {
    using Word = typename Operator::Word;
    using Column = typename Operator::Column;
    using Lane = typename Operator::Lane;
    static constexpr int per_word = sizeof(Word) / sizeof(sample), rows = cell_rows * Operator::rows_per_cell;
    const SeparableLayout &layout;
    const Operator &op;
    int first, top; // the sample in the cells' first column, and the tile's first row

    TW_DEVICE_CODE void go_down(int top_run) const {
        int *row_table = reinterpret_cast<int *>(shared_memory() + layout.row_table);
        for (int i = threadIdx.x; i < rows + 2 * layout.radius_y; i += separable_threads)
            row_table[i] = tw_border_index(top - layout.radius_y + i, layout.in.height, layout.border);
        __syncthreads();
        await_predecessor();
        const int begin = max(first, 0) / per_word,
                  count =
                      min((first + layout.tile_samples + 2 * layout.halo) / per_word, layout.words) - begin;
        for (int item = threadIdx.x; item < count * (rows / run_down); item += separable_threads) {
            const int group = rows > run_down && item >= count, word = begin + item - group * count;
            const auto at = [&](int i) {
                return op.unpack(row_of<Word>(layout.in, row_table[group * run_down + i])[word]);
            };
            const auto coarse = [&](int j) {
                return static_cast<const Column *>(
                    layout.coarse_down)[size_t(top_run + group + j) * layout.words + word];
            };
            Column columns[run_down];
            op.line(layout.radius_y, at, Coarse<decltype(coarse)>{layout.coarse_down != nullptr, coarse},
                    columns);
            uint32_t *cells = shared_memory<uint32_t>() +
                              group * run_down / Operator::rows_per_cell * layout.pitch + word * per_word -
                              first;
            TW_UNROLL
            for (int i = 0; i < run_down / Operator::rows_per_cell; i++) {
                Samples<float, per_word> packed;
                TW_UNROLL
                for (int s = 0; s < per_word; s++)
                    packed.words[s] = op.cell(columns + i * Operator::rows_per_cell, s);
                *reinterpret_cast<decltype(packed) *>(cells + i * layout.pitch) = packed;
            }
        }
        __syncthreads();
    }

    TW_DEVICE_CODE void fill_borders() const {
        const int channels = layout.in.channels, reach = layout.radius_x * channels,
                  count = layout.in.width * channels;
        const int own = first + layout.halo, before = max(reach - own, 0),
                  past = min(own + layout.tile_samples, count) + reach - count;
        if (before == 0 && past <= 0)
            return;
        for (int item = threadIdx.x; item < (before + max(past, 0)) * cell_rows; item += separable_threads) {
            const int k = item / cell_rows, index = k < before ? k - before : count + k - before;
            const int pixel = (index + reach) / channels - layout.radius_x;
            uint32_t *cells = shared_memory<uint32_t>() + item % cell_rows * layout.pitch - first;
            cells[index] =
                cells[index + (tw_border_index(pixel, layout.in.width, layout.border) - pixel) * channels];
        }
        __syncthreads();
    }

    // A warp takes a row of cells, and a thread one channel of a run. body(row, item, its first sample).
    template <class Body>
    TW_DEVICE_CODE void for_runs(int items, Body body) const {
        const int channels = layout.in.channels;
        for (int item = threadIdx.x % 32; item < items; item += 32) {
            const int group = channels == 1 ? item : channels == 3 ? item / 3 : item / 4;
            body(int(threadIdx.x / 32), item, item + group * (run_across - 1) * channels);
        }
    }

    TW_DEVICE_CODE void go_across() const {
        const int channels = layout.in.channels;
        const uint32_t *window = shared_memory<uint32_t>() + layout.halo - layout.radius_x * channels;
        Lane *coarse_lanes = reinterpret_cast<Lane *>(shared_memory() + layout.coarse_across);
        if constexpr (Operator::folds)
            if (layout.coarse_pitch) {
                for_runs(layout.coarse_pitch, [&](int row, int item, int x) {
                    const uint32_t *cells = window + row * layout.pitch + x + (run_across - 1) * channels;
                    Lane folded = op.lane(cells[0]);
                    TW_UNROLL
                    for (int i = 1; i < run_across; i++)
                        folded = Operator::fold(folded, op.lane(cells[i * channels]));
                    coarse_lanes[row * layout.coarse_pitch + item] = folded;
                });
                __syncwarp();
            }
        for_runs(divide_up(layout.tile_samples, run_across * channels) * channels, [&](int row, int item,
                                                                                       int x) {
            const auto at = [&](int i) { return op.lane(window[row * layout.pitch + x + i * channels]); };
            const auto coarse = [&](int j) {
                return coarse_lanes[row * layout.coarse_pitch + item + j * channels];
            };
            Lane lanes[run_across];
            op.line(layout.radius_x, at, Coarse<decltype(coarse)>{layout.coarse_pitch != 0, coarse}, lanes);
            TW_UNROLL
            for (int half = 0; half < Operator::rows_per_cell; half++) {
                sample *stage =
                    reinterpret_cast<sample *>(shared_memory() + layout.stage +
                                               (row * Operator::rows_per_cell + half) * stage_pitch(layout)) +
                    x;
                TW_UNROLL
                for (int i = 0; i < run_across; i++)
                    stage[i * channels] = op.finish(lanes[i], half);
            }
        });
    }

    // The last run may overhang the tile.
    static __host__ __device__ int made_samples(const SeparableLayout &layout) {
        return layout.tile_samples + (layout.in.channels == 3 ? 3 * run_across : 0);
    }
    static __host__ __device__ int stage_pitch(const SeparableLayout &layout) {
        return round_up(made_samples(layout) * int(sizeof(sample)), 16);
    }
};

// Left to itself, the compiler saves registers on long runs of u8 by waiting for their loads one by one.
template <class Operator, typename sample, int run_down, int run_across>
__global__ void __launch_bounds__(separable_threads, Operator::folds && TW_IS_U8 && run_down == 16 ? 4 : 0)
    filter_separably(TW_PARAMETER SeparableLayout layout, TW_PARAMETER Sink sink, TW_PARAMETER Operator op) {
    using Tile = SeparableTile<Operator, sample, run_down, run_across>;
    const Tile tile{layout, op, sink.tile_column() * layout.tile_samples - layout.halo, sink.tile_top()};
    tile.go_down((tile.top - sink.top) / run_down);
    tile.fill_borders();
    tile.go_across();
    flush_tile<sample>(sink, shared_memory() + layout.stage, Tile::stage_pitch(layout), sink.tile_bytes,
                       Tile::rows, separable_threads);
}

// Returns the bytes of shared memory that tiles of this width take.
template <class Tile, int run_across>
size_t lay_out_tile(SeparableLayout &layout, int tile_samples, bool coarse_across) {
    const int channels = layout.in.channels;
    layout.tile_samples = tile_samples;
    layout.pitch = round_up(Tile::made_samples(layout) + 2 * layout.halo, 4);
    layout.coarse_pitch =
        coarse_across
            ? (divide_up(tile_samples, run_across * channels) + (2 * layout.radius_x + 2) / run_across - 2) *
                  channels
            : 0;
    layout.stage = cell_rows * layout.pitch * 4;
    layout.coarse_across = layout.stage + Tile::rows * Tile::stage_pitch(layout);
    layout.row_table =
        layout.coarse_across + cell_rows * layout.coarse_pitch * int(sizeof(typename Tile::Lane));
    return layout.row_table + sizeof(int) * (Tile::rows + 2 * layout.radius_y);
}

template <typename sample, int run_down, int run_across, class Operator>
void launch_separable(tw_launch &launch, tw_border border, int radius_x, int radius_y, const Operator &op) {
    using Tile = SeparableTile<Operator, sample, run_down, run_across>;
    constexpr int narrowest = 480; // 32 runs of 15, and whole pixels and chunks in every format
    const tw_plane &in = launch.in[0];
    SeparableLayout layout{};
    layout.in = in;
    layout.border = border;
    layout.radius_x = radius_x;
    layout.radius_y = radius_y;
    layout.halo = round_up(radius_x * in.channels, 4);
    layout.words = divide_up(in.width * in.channels, Tile::per_word);

    // A wide halo wants a wide tile, as far as shared memory allows.
    bool coarse_across = Operator::folds && radius_x >= 2 * run_across;
    int tile_samples = narrowest * std::clamp(divide_up(4 * layout.halo, narrowest), 1, TW_IS_FLOAT ? 2 : 3);
    size_t shared_bytes = 0;
    while ((shared_bytes = lay_out_tile<Tile, run_across>(layout, tile_samples, coarse_across)) >
               launch.device->shared_bytes &&
           (tile_samples > narrowest || coarse_across)) {
        coarse_across &= tile_samples > narrowest;
        tile_samples = std::max(tile_samples - narrowest, narrowest);
    }
    const Sink sink(launch, tile_samples * sizeof(sample), Tile::rows);

    const bool coarse_down = Operator::folds && radius_y >= 32;
    const int coarse_rows = (round_up(launch.bottom - launch.top, Tile::rows) + 2 * radius_y) / run_down;
    if (coarse_down)
        layout.coarse_down = take<typename Operator::Column>(launch, size_t(coarse_rows) * layout.words);
    if (!ready(launch, TW_RUNS_AFTER))
        return;
    if constexpr (Operator::folds)
        if (coarse_down)
            start(launch, fold_row_runs<Operator, run_down>,
                  coarse_rows * divide_up(layout.words, separable_threads), separable_threads, 0, layout,
                  launch.top - radius_y + run_down - 1, op);
    start(launch, filter_separably<Operator, sample, run_down, run_across>, sink.tiles(), separable_threads,
          shared_bytes, layout, sink, op);
}

// Short runs for windows too small to share a middle among long ones.
template <typename sample, class Operator>
void launch_folds(tw_launch &launch, tw_border border, int radius_x, int radius_y, const Operator &op) {
    if (std::min(radius_x, radius_y) < 7)
        launch_separable<sample, 8, 5>(launch, border, radius_x, radius_y,
                                       FoldedWindows<Operator, false>{op});
    else if (Operator::rows_per_cell == 1 || radius_y == 7)
        launch_separable<sample, 8, 15>(launch, border, radius_x, radius_y,
                                        FoldedWindows<Operator, true>{op});
    else if constexpr (Operator::rows_per_cell == 2)
        launch_separable<sample, 16, 15>(launch, border, radius_x, radius_y,
                                         FoldedWindows<Operator, true>{op});
}
