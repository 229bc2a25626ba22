#include "block.cuh"
#include "ops/histogram.h"
#include "pixels.cuh"

namespace {

constexpr int count_threads = 512;

// u16 has more levels than shared memory has room for, so a block counts one slice of them.
constexpr int slice_bins = 8192;
template <typename sample>
constexpr int slices = divide_up(TW_BINS, slice_bins);

// Calls count(level) for one of a tile's `parts`.
template <typename sample, class Count>
TW_DEVICE_CODE void visit_tile(const tw_plane &in, const tw_tone_args &args, int tile, int part, int parts,
                               Count count) {
    constexpr int per_chunk = 16 / sizeof(sample), batch = 4;
    const int left = tile % args.tiles * args.tile_width, right = left + args.tile_width;
    const int first_row = tile / args.tiles * args.tile_height + part,
              rows = divide_up(args.tile_height - part, parts);
    const auto row = [&](int i) {
        return row_of<sample>(in, bordered(first_row + i * parts, in.height, TW_REFLECT));
    };
    const int first_chunk = divide_up(left, per_chunk),
              chunks = max(min(right, in.width) / per_chunk - first_chunk, 0);
    for (int base = threadIdx.x; base < rows * chunks; base += batch * count_threads) {
        Chunk<sample> loaded[batch];
        TW_UNROLL
        for (int k = 0, i = base; k < batch; k++, i += count_threads)
            if (i < rows * chunks)
                loaded[k] =
                    reinterpret_cast<const Chunk<sample> *>(row(i / chunks))[first_chunk + i % chunks];
        TW_UNROLL
        for (int k = 0, i = base; k < batch; k++, i += count_threads) {
            if (i >= rows * chunks)
                break;
            TW_UNROLL
            for (int s = 0; s < per_chunk; s++)
                count(loaded[k][s]);
        }
    }
    const int before = chunks ? first_chunk * per_chunk - left : 0,
              loose = args.tile_width - chunks * per_chunk;
    for (int i = threadIdx.x; i < rows * loose; i += count_threads) {
        const int k = i % loose;
        count(
            row(i / loose)[bordered(left + k + (k < before ? 0 : chunks * per_chunk), in.width, TW_REFLECT)]);
    }
}

template <typename sample>
__global__ void __launch_bounds__(count_threads)
    count_levels(const tw_plane in, const tw_tone_args args, int parts, int *all_counts) {
    __shared__ int own[slice_bins];
    const int slice = blockIdx.x % slices<sample>, part = blockIdx.x / slices<sample> % parts,
              tile = blockIdx.x / slices<sample> / parts;
    int *counts = all_counts + size_t(tile) * TW_BINS + slice * slice_bins;
    for (int i = threadIdx.x; i < slice_bins; i += count_threads)
        own[i] = 0;
    __syncthreads();
    await_predecessor();
    visit_tile<sample>(in, args, tile, part, parts, [&](unsigned level) {
        // For u8 each lane counts in a bank of its own, however alike the pixels are.
        const unsigned bin = TW_IS_U8 ? level * 32 + threadIdx.x % 32 : level - slice * slice_bins;
        if (TW_IS_U8 || bin < slice_bins)
            atomicAdd(own + bin, 1);
    });
    __syncthreads();
    if constexpr (TW_IS_U8) {
        int sum = 0;
        TW_UNROLL
        for (int i = 0; i < 16; i++)
            sum += own[threadIdx.x / 2 * 32 + (threadIdx.x % 2 * 16 + threadIdx.x % 32 / 2 + i) % 32];
        sum += __shfl_xor_sync(all_lanes, sum, 1);
        if (sum && threadIdx.x % 2 == 0)
            atomicAdd(counts + threadIdx.x / 2, sum);
    } else {
        for (int i = threadIdx.x; i < slice_bins; i += count_threads)
            if (own[i])
                atomicAdd(counts + i, own[i]);
    }
}

// Of the pixels up to some level.
struct Running {
    int pixels;
    long long levels;
};

// A block makes one tile's table. A warp takes a stretch of levels, 32 at a time.
template <typename sample>
struct TableMaker {
    static constexpr int threads = TW_IS_U8 ? 256 : 1024, rounds = TW_BINS / threads;
    const int *counts;
    int total, clip;

    template <class Body>
    TW_DEVICE_CODE void for_levels(Body body) const {
#pragma unroll 4
        for (int round = 0; round < rounds; round++) {
            const int level = (threadIdx.x / 32 * rounds + round) * 32 + threadIdx.x % 32;
            body(level, min(counts[level], clip));
        }
    }

    // body(level, count, the sums through it, the sums of all). `levels` is summed only if asked for.
    template <bool sums_levels, class Body>
    TW_DEVICE_CODE void scan(Body body) const {
        Running own{};
        for_levels([&](int level, int count) {
            own = {own.pixels + count, own.levels + static_cast<long long>(level) * count};
        });
        const auto pixels = block_scan(own.pixels);
        const auto levels = sums_levels ? block_scan(own.levels) : Scan<long long>{};
        Running before{__shfl_sync(all_lanes, pixels.before, 0), __shfl_sync(all_lanes, levels.before, 0)};
        for_levels([&](int level, int count) {
            const Running through{
                before.pixels + warp_scan(count),
                sums_levels ? before.levels + warp_scan(static_cast<long long>(level) * count) : 0};
            body(level, count, through, Running{pixels.total, levels.total});
            before = {__shfl_sync(all_lanes, through.pixels, 31),
                      sums_levels ? __shfl_sync(all_lanes, through.levels, 31) : 0};
        });
    }

    TW_DEVICE_CODE int otsu_level() const {
        __shared__ unsigned long long best_bits;
        __shared__ int chosen, contenders;
        if (threadIdx.x == 0) {
            best_bits = contenders = 0;
            chosen = TW_BINS;
        }
        int own_level = 0;
        long long total_sum = 0;
        double own_best = 0;
        scan<true>([&](int level, int count, Running below, Running all) {
            const double score = count ? tw_otsu_score(below.pixels, below.levels, total, all.levels) : 0;
            own_level = score > own_best ? level : own_level;
            own_best = fmax(own_best, score);
            total_sum = all.levels;
        });
        double warp_best = own_best;
        TW_UNROLL
        for (int distance = 16; distance; distance /= 2)
            warp_best = fmax(warp_best, __shfl_xor_sync(all_lanes, warp_best, distance));
        // Doubles that are not negative order as their bits do.
        if (threadIdx.x % 32 == 0)
            atomicMax(&best_bits, __double_as_longlong(warp_best));
        __syncthreads();
        const double best = __longlong_as_double(best_bits);
        if (own_best == best)
            atomicMin(&chosen, own_level);
        if (best > 0 && tw_otsu_ties(own_best, best))
            atomicAdd(&contenders, 1);
        __syncthreads();
        return TW_IS_U8 && contenders > 1 ? tw_otsu_break_tie(counts, total, total_sum) : chosen;
    }

    TW_DEVICE_CODE int darkest_count() const {
        __shared__ int darkest;
        if (threadIdx.x == 0)
            darkest = TW_BINS;
        __syncthreads();
        int own = TW_BINS;
        for_levels([&](int level, int count) { own = count ? min(own, level) : own; });
        if (own < TW_BINS)
            atomicMin(&darkest, own);
        __syncthreads();
        return counts[darkest];
    }

    TW_DEVICE_CODE void write(tw_tone_rule rule, sample *table) const {
        if (rule == TW_TONE_OTSU) {
            const int split = otsu_level();
            for (int level = threadIdx.x; level < TW_BINS; level += threads)
                table[level] = level > split ? TW_FULL : 0;
            return;
        }
        const int darkest = rule == TW_TONE_EQUALIZE ? darkest_count() : 0;
        scan<false>([&](int level, int, Running kept, Running all) {
            table[level] = rule == TW_TONE_EQUALIZE
                               ? tw_equalized<sample>(level, kept.pixels, darkest, total)
                               : tw_clahe_level<sample>(level, kept.pixels, total - all.pixels, total);
        });
    }
};

template <typename sample>
__global__ void __launch_bounds__(TableMaker<sample>::threads)
    make_tables(int *all_counts, const tw_plane out, const tw_tone_args args) {
    await_predecessor();
    int *counts = all_counts + size_t(blockIdx.x) * TW_BINS;
    TableMaker<sample>{counts, args.tile_width * args.tile_height, args.clip}.write(
        args.rule, row_of<sample>(out, blockIdx.x));
    __syncthreads();
    for (int level = threadIdx.x; level < TW_BINS; level += blockDim.x)
        counts[level] = 0;
}

template <typename sample>
struct ClaheMaker : ColumnMaker<sample, 1> {
    tw_plane in, tables;
    tw_tone_args args;

    TW_DEVICE_CODE void operator()(int x, int y, int last_y, typename ClaheMaker::Pixels &out) const {
        const tw_between_tiles columns = tw_clahe_position(x, args.tile_width, args.tiles);
        const sample *levels = reinterpret_cast<const sample *>(tables.data);
        TW_UNROLL
        for (int i = 0; i < ClaheMaker::rows; i++) {
            const tw_between_tiles rows = tw_clahe_position(min(y + i, last_y), args.tile_height, args.tiles);
            const unsigned level = row_of<sample>(in, min(y + i, last_y))[x];
            const auto at = [&](int row, int column) {
                return levels[unsigned(row * args.tiles + column) * TW_BINS + level];
            };
            out[i][0] = tw_clahe_mix(at(rows.before, columns.before), at(rows.before, columns.after),
                                     at(rows.after, columns.before), at(rows.after, columns.after),
                                     columns.share, rows.share);
        }
    }
};

template <typename Body>
void with_whole_type(tw_type type, Body body) {
    type == TW_U8 ? body(uint8_t()) : body(uint16_t());
}

} // namespace

void tw_cuda_tone_table(tw_launch *launch) {
    const auto &args = args_of<tw_tone_args>(*launch);
    const int tiles = args.tiles * args.tiles;
    with_whole_type(launch->in[0].type, [&](auto type) {
        using sample = decltype(type);
        // A few blocks a multiprocessor, each with enough pixels to pay for its counters.
        const int blocks = (TW_IS_U8 ? 2 : 4) * launch->device->multiprocessors;
        const int parts =
            std::clamp(std::min(blocks / (tiles * slices<sample>), args.tile_width * args.tile_height / 8192),
                       1, args.tile_height);
        int *counts = take_zeroed<int>(*launch, size_t(tiles) * TW_BINS);
        if (!ready(*launch))
            return;
        start(*launch, count_levels<sample>, tiles * parts * slices<sample>, count_threads, 0, launch->in[0],
              args, parts, counts);
        start(*launch, make_tables<sample>, tiles, TableMaker<sample>::threads, 0, counts, launch->out, args);
    });
}

void tw_cuda_clahe(tw_launch *launch) {
    with_whole_type(launch->out.type, [&](auto type) {
        launch_columns(*launch, ClaheMaker<decltype(type)>{
                                    {}, launch->in[0], launch->in[1], args_of<tw_tone_args>(*launch)});
    });
}
