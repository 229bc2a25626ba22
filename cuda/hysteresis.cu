// Canny's hysteresis as connected components, so that its time does not depend on how far a weak edge runs.
// The nodes are the runs of weak pixels within each 32-pixel word. Node 0 stands for every strong pixel, and
// a run is lit if that is its root. Tiles are joined within themselves in shared memory, then to each other.
#include "forest.cuh"
#include "ops/edges.h"
#include "sink.cuh"

namespace {

constexpr int fewest_row_bits = 4, most_row_bits = 6;
constexpr int tile_words = 8, tallest_tile = 1 << most_row_bits, tile_threads = tile_words * tallest_tile,
              tile_nodes = 16 * tile_threads;

struct Ridges {
    tw_plane bits;
    int words, tiles_across;
    int row_bits; // a tile has 2^row_bits rows; a low one keeps all its threads, to share its tasks
    Forest forest;

    // The ridges are complete once the first kernel runs, so the others read them before they wait: from L2,
    // since only the wait clears L1.
    TW_DEVICE_CODE uint32_t load(int word, int y, int plane) const {
        const bool is_inside = unsigned(word) < unsigned(words) && unsigned(y) < unsigned(bits.height);
        return is_inside ? __ldcg(row_of<uint32_t>(bits, y) + plane * words + word) : 0;
    }

    TW_DEVICE_CODE uint32_t strong(int word, int y) const { return load(word, y, 1); }
    TW_DEVICE_CODE uint32_t weak(int word, int y) const { return load(word, y, 0) & ~strong(word, y); }
    TW_DEVICE_CODE int tile_left() const { return blockIdx.x % unsigned(tiles_across) * tile_words; }
    TW_DEVICE_CODE int tile_top() const { return blockIdx.x / unsigned(tiles_across) << row_bits; }
    TW_DEVICE_CODE int tile_rows() const { return 1 << row_bits; }
    // Of a row of this block's tile. Past its last, that is a row outside the image.
    TW_DEVICE_CODE int y_of(int row) const { return row < tile_rows() ? tile_top() + row : bits.height + 1; }

    // Of a word's first run; each further run's is tile_threads higher.
    TW_DEVICE_CODE int first_node(unsigned word, unsigned y) const {
        return 1 + ((y >> row_bits) * tiles_across + word / tile_words) * tile_nodes +
               (y & (tile_rows() - 1)) * tile_words + word % tile_words;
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

// Climbing a tree is all waiting, and a word may have a dozen climbs while most have none. So tasks are
// gathered in shared memory and dealt out evenly. One that finds no room is done on the spot.
struct Tasks {
    static constexpr int capacity = 1024;
    uint2 items[capacity];
    int count;

    TW_DEVICE_CODE void clear() {
        if (threadIdx.x == 0)
            count = 0;
        __syncthreads();
    }

    // Every thread calls it: list(add) names its tasks. Only the work waits for the kernel before.
    template <class List, class Work>
    TW_DEVICE_CODE void share_out(List list, Work work) {
        list([&](uint2 task) {
            const int place = atomicAdd(&count, 1);
            if (place < capacity) {
                items[place] = task;
            } else {
                await_predecessor();
                work(task);
            }
        });
        await_predecessor();
        __syncthreads();
        for (int i = threadIdx.x; i < min(count, capacity); i += blockDim.x)
            work(items[i]);
        __syncthreads();
    }
};

struct Word {
    uint32_t weak;
    int first_node;

    TW_DEVICE_CODE uint32_t starts() const { return weak & ~(weak << 1); }
    // Of the last run that starts at or before `bit`.
    TW_DEVICE_CODE unsigned node_at(uint32_t bit) const {
        return first_node + (__popc(starts() & (2 * bit - 1)) - 1) * tile_threads;
    }
};

// Each pair of touching runs is met once: from the later word, which looks left and at the three words above.
// neighbour(step, dy) gives such a word, with no bits if it is not this pass's.
template <class Neighbour>
TW_DEVICE_CODE void join_to_earlier(Tasks &tasks, Forest forest, Word own, Neighbour neighbour) {
    constexpr uint32_t first = 1, last = 1U << 31;
    const Word left = neighbour(-1, 0), above_left = neighbour(-1, -1), above = neighbour(0, -1),
               above_right = neighbour(1, -1);
    tasks.share_out(
        [&](auto add) {
            if ((own.weak & first) && (left.weak & last))
                add({own.node_at(first), left.node_at(last)});
            if ((own.weak & first) && (above_left.weak & last))
                add({own.node_at(first), above_left.node_at(last)});
            if ((own.weak & last) && (above_right.weak & first))
                add({own.node_at(last), above_right.node_at(first)});
            // Two runs that touch do so where the later of them starts.
            for (uint32_t contacts =
                     (own.starts() & (above.weak | above.weak << 1)) | (above.starts() & own.weak << 1);
                 contacts; contacts &= contacts - 1)
                add({own.node_at(contacts & -contacts), above.node_at(contacts & -contacts)});
        },
        [&](uint2 pair) { forest.join(int(pair.x), int(pair.y)); });
}

__global__ void __launch_bounds__(tile_threads, TW_RESIDENT_THREADS / tile_threads)
    join_within_tiles(TW_PARAMETER Ridges ridges) {
    __shared__ int parents[1 + tile_nodes];
    __shared__ uint32_t weaks[tile_threads];
    __shared__ Tasks tasks;
    const int own = threadIdx.x, column = own % tile_words, word = ridges.tile_left() + column,
              y = ridges.y_of(own / tile_words);
    await_predecessor();
    const uint32_t weak = weaks[own] = ridges.weak(word, y);
    if (weak) {
        uint32_t by_strong = 0;
        TW_UNROLL
        for (int i = 0; i < 9; i++)
            by_strong |= touched(ridges.strong(word + i % 3 - 1, y + i / 3 - 1), 1 - i % 3);
        for_runs(weak, [&](uint32_t run, int offset) {
            parents[1 + own + offset] = run & by_strong ? 0 : 1 + own + offset;
        });
    }
    if (own == 0) {
        parents[0] = 0;
        if (blockIdx.x == 0)
            ridges.forest.parents[0] = 0;
    }
    tasks.clear();
    const Forest forest{parents};
    join_to_earlier(tasks, forest, {weak, 1 + own}, [&](int step, int dy) {
        const int other = own + dy * tile_words + step;
        return Word{other >= 0 && unsigned(column + step) < tile_words ? weaks[other] : 0, 1 + other};
    });
    const int base = blockIdx.x * tile_nodes;
    for_runs(weak, [&](uint32_t, int offset) {
        const int root = forest.root(1 + own + offset);
        ridges.forest.parents[base + 1 + own + offset] = root ? base + root : 0;
    });
}

// A thread for each word down a tile's two sides, and for those between them in its top row.
constexpr int rim_threads = 2 * tallest_tile + tile_words - 2;

__global__ void join_tiles(TW_PARAMETER Ridges ridges) {
    __shared__ Tasks tasks;
    const int i = threadIdx.x, is_on_side = i < 2 * tallest_tile;
    const int column = is_on_side ? i / tallest_tile * (tile_words - 1) : i - 2 * tallest_tile + 1,
              row = is_on_side ? i % tallest_tile : 0;
    const int word = ridges.tile_left() + column, y = ridges.y_of(row);
    tasks.clear();
    join_to_earlier(tasks, ridges.forest, {ridges.weak(word, y), ridges.first_node(word, y)},
                    [&](int step, int dy) {
                        const bool is_outside = row + dy < 0 || unsigned(column + step) >= tile_words;
                        return Word{is_outside ? ridges.weak(word + step, y + dy) : 0,
                                    ridges.first_node(word + step, y + dy)};
                    });
}

// Half a tile's threads, so that its blocks fit beside those of join_tiles, and store what is settled
// meanwhile.
constexpr int write_threads = tile_threads / 2;

__global__ void __launch_bounds__(write_threads)
    write_edges(TW_PARAMETER Ridges ridges, TW_PARAMETER Sink sink) {
    __shared__ uint32_t lit[tile_threads], weaks[tile_threads];
    __shared__ Tasks tasks;
    const int left = ridges.tile_left(), top = ridges.tile_top();
    TW_UNROLL
    for (int i = threadIdx.x, turn = 0; turn < 2; turn++, i += write_threads) {
        weaks[i] = ridges.weak(left + i % tile_words, ridges.y_of(i / tile_words));
        lit[i] = ridges.strong(left + i % tile_words, ridges.y_of(i / tile_words));
    }
    tasks.clear();
    const auto store = [&](bool with_weak) {
#pragma unroll 1
        for (unsigned chunk = threadIdx.x; chunk < 2U * tile_words << ridges.row_bits;
             chunk += write_threads) {
            const int x = 32 * left + 16 * (chunk % (2 * tile_words)), y = top + chunk / (2 * tile_words);
            if (x >= sink.out.width || y >= sink.bottom || (weaks[chunk / 2] != 0) != with_weak)
                continue;
            const Chunk<uint8_t> bytes = bytes_of_bits(lit[chunk / 2] >> chunk % 2 * 16);
            store_chunk<uint8_t>(sink, {bytes.words[0], bytes.words[1], bytes.words[2], bytes.words[3]}, x,
                                 y);
        }
    };
    store(false);
    tasks.share_out(
        [&](auto add) {
            for (unsigned i = threadIdx.x; i < tile_threads; i += write_threads)
                for_runs(weaks[i], [&](uint32_t run, int offset) { add({run, i + offset}); });
        },
        [&](uint2 task) {
            if (ridges.forest.root(1 + blockIdx.x * tile_nodes + task.y) == 0)
                atomicOr(&lit[task.y % tile_threads], task.x);
        });
    store(true);
}

} // namespace

void tw_cuda_hysteresis(tw_launch *launch) {
    const int words = TW_BIT_ROW_BYTES(launch->out.width) / 4, tiles_across = divide_up(words, tile_words);
    const auto tiles_of = [&](int row_bits) {
        return tiles_across * divide_up(launch->out.height, 1 << row_bits);
    };
    // A small frame takes as long as its busiest tile does, so its tiles are cut lower while all run at once.
    const int tiles_at_once =
        launch->device->threads_per_multiprocessor / tile_threads * launch->device->multiprocessors;
    int row_bits = most_row_bits;
    while (row_bits > fewest_row_bits && tiles_of(row_bits - 1) <= tiles_at_once)
        row_bits--;
    const int tiles = tiles_of(row_bits);
    const Ridges ridges{
        launch->in[0], words, tiles_across, row_bits, {take<int>(*launch, 1 + size_t(tiles) * tile_nodes)}};
    if (!ready(*launch, TW_RUNS_AFTER))
        return;
    start(*launch, join_within_tiles, tiles, tile_threads, 0, ridges);
    start(*launch, join_tiles, tiles, rim_threads, 0, ridges);
    start(*launch, write_edges, tiles, write_threads, 0, ridges,
          Sink(*launch, 32 * tile_words, 1 << row_bits));
}
