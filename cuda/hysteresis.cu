// Canny's hysteresis as connected components, so that its time does not depend on how far a weak edge runs.
// The nodes are the runs of weak pixels within each 32-pixel word. Node 0 stands for every strong pixel, and
// a run is lit if that is its root. Tiles are joined within themselves in shared memory, then to each other.
#include "forest.cuh"
#include "ops/edges.h"
#include "sink.cuh"

namespace {

constexpr int tile_words = 8, tile_rows = 64, tile_threads = tile_words * tile_rows,
              tile_nodes = 16 * tile_threads;

struct Ridges {
    tw_plane bits;
    int words, tiles_across;
    Forest forest;

    TW_DEVICE_CODE uint32_t load(int word, int y, int plane) const {
        const bool is_inside = unsigned(word) < unsigned(words) && unsigned(y) < unsigned(bits.height);
        return is_inside ? row_of<uint32_t>(bits, y)[plane * words + word] : 0;
    }

    TW_DEVICE_CODE uint32_t strong(int word, int y) const { return load(word, y, 1); }
    TW_DEVICE_CODE uint32_t weak(int word, int y) const { return load(word, y, 0) & ~strong(word, y); }
    TW_DEVICE_CODE int tile_left() const { return blockIdx.x % unsigned(tiles_across) * tile_words; }
    TW_DEVICE_CODE int tile_top() const { return blockIdx.x / unsigned(tiles_across) * tile_rows; }

    // Of a word's first run; each further run's is tile_threads higher.
    TW_DEVICE_CODE int first_node(unsigned word, unsigned y) const {
        return 1 + (y / tile_rows * tiles_across + word / tile_words) * tile_nodes +
               y % tile_rows * tile_words + word % tile_words;
    }
};

TW_DEVICE_CODE uint32_t lowest_run(uint32_t bits) {
    return bits & ~(bits + (bits & -bits));
}

// body(the run's bits, its node less the word's first)
template <class Body>
TW_DEVICE_CODE void for_runs(uint32_t bits, Body body) {
    for (int offset = 0; bits; offset += tile_threads) {
        const uint32_t run = lowest_run(bits);
        body(run, offset);
        bits ^= run;
    }
}

// The pixels of the word `step` words to the right that touch `bits`, or stand above or below them.
TW_DEVICE_CODE uint32_t touched(uint32_t bits, int step) {
    return step < 0 ? bits << 31 : step > 0 ? bits >> 31 : bits | bits << 1 | bits >> 1;
}

// Each pair of touching runs is met once: from the later word, which looks left and at the three words above.
// neighbour(step, dy) gives such a word's weak bits and first node, or no bits if it is not this pass's.
template <class Neighbour>
TW_DEVICE_CODE void join_to_earlier(Forest forest, uint32_t weak, int node, Neighbour neighbour) {
    uint2 others[4];
    TW_UNROLL
    for (int i = 0; i < 4; i++)
        others[i] = neighbour(i < 3 ? i - 1 : -1, i < 3 ? -1 : 0);
    for_runs(weak, [&](uint32_t run, int offset) {
        // One loop for all four words, so that a warp's joins run side by side.
        uint32_t met[4];
        TW_UNROLL
        for (int i = 0; i < 4; i++)
            met[i] = others[i].x & touched(run, i < 3 ? i - 1 : -1);
        while (met[0] | met[1] | met[2] | met[3]) {
            uint2 other{};
            uint32_t first = 0;
            TW_UNROLL
            for (int i = 0; i < 4; i++)
                if (!first && met[i]) {
                    other = others[i];
                    first = met[i] & -met[i];
                    met[i] ^= lowest_run(met[i]);
                }
            forest.join(node + offset,
                        int(other.y) +
                            (__popc(other.x & ~(other.x << 1) & (2 * first - 1)) - 1) * tile_threads);
        }
    });
}

__global__ void __launch_bounds__(tile_threads, 4) join_within_tiles(TW_PARAMETER Ridges ridges) {
    __shared__ int parents[1 + tile_nodes], busy_count;
    __shared__ uint32_t weaks[tile_threads];
    __shared__ uint16_t busy_words[tile_threads];
    const int left = ridges.tile_left(), top = ridges.tile_top();
    if (threadIdx.x == 0)
        parents[0] = busy_count = 0;
    __syncthreads();
    await_predecessor();
    if (threadIdx.x == 0 && blockIdx.x == 0)
        ridges.forest.parents[0] = 0;
    // Most words have no weak pixel. The others are handed to the first threads, which fills their warps.
    weaks[threadIdx.x] = ridges.weak(left + threadIdx.x % tile_words, top + threadIdx.x / tile_words);
    if (weaks[threadIdx.x])
        busy_words[atomicAdd(&busy_count, 1)] = threadIdx.x;
    __syncthreads();
    const bool is_busy = threadIdx.x < busy_count;
    const int own = is_busy ? busy_words[threadIdx.x] : 0, column = own % tile_words;
    const uint32_t weak = is_busy ? weaks[own] : 0;
    if (weak) {
        uint32_t by_strong = 0;
        TW_UNROLL
        for (int i = 0; i < 9; i++)
            by_strong |= touched(ridges.strong(left + column + i % 3 - 1, top + own / tile_words + i / 3 - 1),
                                 1 - i % 3);
        for_runs(weak, [&](uint32_t run, int offset) {
            parents[1 + own + offset] = run & by_strong ? 0 : 1 + own + offset;
        });
    }
    __syncthreads();
    const Forest forest{parents};
    if (weak)
        join_to_earlier(forest, weak, 1 + own, [&](int step, int dy) {
            const int other = own + dy * tile_words + step;
            return uint2{other >= 0 && unsigned(column + step) < tile_words ? weaks[other] : 0,
                         unsigned(1 + other)};
        });
    __syncthreads();
    const int base = blockIdx.x * tile_nodes;
    for_runs(weak, [&](uint32_t, int offset) {
        const int root = forest.root(1 + own + offset);
        ridges.forest.parents[base + 1 + own + offset] = root ? base + root : 0;
    });
}

// A thread for each word down a tile's two sides, and for those between them in its top row.
constexpr int rim_threads = 2 * tile_rows + tile_words - 2;

__global__ void join_tiles(TW_PARAMETER Ridges ridges) {
    const int i = threadIdx.x, is_on_side = i < 2 * tile_rows;
    const int column = is_on_side ? i / tile_rows * (tile_words - 1) : i - 2 * tile_rows + 1,
              row = is_on_side ? i % tile_rows : 0;
    const int word = ridges.tile_left() + column, y = ridges.tile_top() + row;
    await_predecessor();
    join_to_earlier(ridges.forest, ridges.weak(word, y), ridges.first_node(word, y), [&](int step, int dy) {
        const bool is_outside = row + dy < 0 || unsigned(column + step) >= tile_words;
        return uint2{is_outside ? ridges.weak(word + step, y + dy) : 0,
                     unsigned(ridges.first_node(word + step, y + dy))};
    });
}

__global__ void __launch_bounds__(tile_threads, 4)
    write_edges(TW_PARAMETER Ridges ridges, TW_PARAMETER Sink sink) {
    const int column = threadIdx.x % tile_words, left = ridges.tile_left(),
              y = ridges.tile_top() + threadIdx.x / tile_words;
    await_predecessor();
    uint32_t lit = ridges.strong(left + column, y);
    const int node = 1 + blockIdx.x * tile_nodes + threadIdx.x;
    for_runs(ridges.weak(left + column, y),
             [&](uint32_t run, int offset) { lit |= ridges.forest.root(node + offset) == 0 ? run : 0; });
    // Neighbouring lanes store neighbouring chunks.
    TW_UNROLL
    for (int half = 0; half < 2; half++) {
        const int chunk = column + half * tile_words;
        const Chunk<uint8_t> bytes =
            bytes_of_bits(__shfl_sync(all_lanes, lit, chunk / 2, tile_words) >> chunk % 2 * 16);
        const int x = 32 * left + 16 * chunk;
        if (x < sink.out.width && y < sink.bottom)
            store_chunk<uint8_t>(sink, {bytes.words[0], bytes.words[1], bytes.words[2], bytes.words[3]}, x,
                                 y);
    }
}

} // namespace

void tw_cuda_hysteresis(tw_launch *launch) {
    const int words = TW_BIT_ROW_BYTES(launch->out.width) / 4, tiles_across = divide_up(words, tile_words);
    const int tiles = tiles_across * divide_up(launch->out.height, tile_rows);
    const Ridges ridges{
        launch->in[0], words, tiles_across, {take<int>(*launch, 1 + size_t(tiles) * tile_nodes)}};
    if (!ready(*launch, TW_RUNS_AFTER))
        return;
    start(*launch, join_within_tiles, tiles, tile_threads, 0, ridges);
    start(*launch, join_tiles, tiles, rim_threads, 0, ridges);
    start(*launch, write_edges, tiles, tile_threads, 0, ridges, Sink(*launch, 32 * tile_words, tile_rows));
}
