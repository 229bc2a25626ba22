#include "block.cuh"
#include "ops/histogram.h"
#include "pixels.cuh"

namespace {

constexpr int count_threads = 512;

// Calls count(level, times) for a share of one tile's pixels, of which `parts` blocks make the whole.
template <typename sample, class Count>
TW_DEVICE_CODE void visit_tile(const tw_plane &in, const tw_tone_args &args, int parts, Count count) {
    constexpr int per_chunk = 16 / sizeof(sample), batch = 4;
    const int tile = blockIdx.x / parts, part = blockIdx.x % parts,
              left = tile % args.tiles * args.tile_width, right = left + args.tile_width;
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
            // u16 counts in global memory, where a run of one level is worth gathering first.
            int times = 1;
            TW_UNROLL
            for (int s = 0; s < per_chunk; s++) {
                const bool repeats =
                    !TW_IS_U8 && s + 1 < per_chunk && loaded[k][min(s + 1, per_chunk - 1)] == loaded[k][s];
                if (!repeats)
                    count(loaded[k][s], times);
                times = repeats ? times + 1 : 1;
            }
        }
    }
    const int before = chunks ? first_chunk * per_chunk - left : 0,
              loose = args.tile_width - chunks * per_chunk;
    for (int i = threadIdx.x; i < rows * loose; i += count_threads) {
        const int k = i % loose;
        count(
            row(i / loose)[bordered(left + k + (k < before ? 0 : chunks * per_chunk), in.width, TW_REFLECT)],
            1);
    }
}

template <typename sample>
__global__ void __launch_bounds__(count_threads)
    count_levels(const tw_plane in, const tw_tone_args args, int parts, int *all_counts) {
    int *counts = all_counts + size_t(blockIdx.x / parts) * TW_BINS;
    if constexpr (TW_IS_U8) {
        // Each lane counts in a bank of its own, however alike the pixels are.
        __shared__ int lane_counts[256][32];
        for (int i = threadIdx.x; i < 256 * 32; i += count_threads)
            lane_counts[i / 32][i % 32] = 0;
        __syncthreads();
        await_predecessor();
        visit_tile<sample>(in, args, parts,
                           [&](int level, int) { atomicAdd(&lane_counts[level][threadIdx.x % 32], 1); });
        __syncthreads();
        int sum = 0;
        TW_UNROLL
        for (int i = 0; i < 16; i++)
            sum += lane_counts[threadIdx.x / 2][(threadIdx.x % 2 * 16 + threadIdx.x % 32 / 2 + i) % 32];
        sum += __shfl_xor_sync(all_lanes, sum, 1);
        if (sum && threadIdx.x % 2 == 0)
            atomicAdd(counts + threadIdx.x / 2, sum);
    } else {
        await_predecessor();
        visit_tile<sample>(in, args, parts, [&](int level, int times) { atomicAdd(counts + level, times); });
    }
}

// A block makes one tile's table, and a thread takes a run of levels.
template <typename sample>
struct TableMaker {
    static constexpr int threads = TW_IS_U8 ? 256 : 1024, run = TW_BINS / threads;
    const int *counts;
    int total, first = threadIdx.x * run;

    template <class Term>
    TW_DEVICE_CODE auto scan(Term term) const {
        decltype(term(0)) sum = 0;
        for (int level = first; level < first + run; level++)
            sum += term(level);
        return block_scan(sum);
    }

    TW_DEVICE_CODE int otsu_level() const {
        __shared__ unsigned long long best_bits;
        __shared__ int chosen, contenders;
        if (threadIdx.x == 0) {
            best_bits = contenders = 0;
            chosen = TW_BINS;
        }
        const auto pixels = scan([&](int level) { return counts[level]; });
        const auto moments = scan([&](int level) { return static_cast<long long>(level) * counts[level]; });
        int below = pixels.before, own_level = first;
        long long below_sum = moments.before;
        double own_best = 0;
        for (int level = first; level < first + run; level++) {
            below += counts[level];
            below_sum += static_cast<long long>(level) * counts[level];
            const double score = counts[level] ? tw_otsu_score(below, below_sum, total, moments.total) : 0;
            own_level = score > own_best ? level : own_level;
            own_best = fmax(own_best, score);
        }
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
        return TW_IS_U8 && contenders > 1 ? tw_otsu_break_tie(counts, total, moments.total) : chosen;
    }

    TW_DEVICE_CODE void write(const tw_tone_args &args, sample *table) const {
        if (args.rule == TW_TONE_OTSU) {
            const int split = otsu_level();
            for (int level = threadIdx.x; level < TW_BINS; level += threads)
                table[level] = level > split ? TW_FULL : 0;
            return;
        }
        const auto kept = scan([&](int level) { return min(counts[level], args.clip); });
        int darkest = 0;
        for (int level = first; kept.before == 0 && darkest == 0 && level < first + run; level++)
            darkest = counts[level];
        darkest = block_scan(darkest).total;
        for (int level = first, up_to = kept.before; level < first + run; level++) {
            up_to += min(counts[level], args.clip);
            table[level] = args.rule == TW_TONE_EQUALIZE
                               ? tw_equalized<sample>(level, up_to, darkest, total)
                               : tw_clahe_level<sample>(level, up_to, total - kept.total, total);
        }
    }
};

template <typename sample>
__global__ void __launch_bounds__(TableMaker<sample>::threads)
    make_tables(int *all_counts, const tw_plane out, const tw_tone_args args) {
    await_predecessor();
    int *counts = all_counts + size_t(blockIdx.x) * TW_BINS;
    TableMaker<sample>{counts, args.tile_width * args.tile_height}.write(args,
                                                                         row_of<sample>(out, blockIdx.x));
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
    // About two blocks a multiprocessor, each with enough pixels to pay for its counters.
    const int parts = std::clamp(
        std::min(2 * launch->device->multiprocessors / tiles, args.tile_width * args.tile_height / 8192), 1,
        args.tile_height);
    with_whole_type(launch->in[0].type, [&](auto type) {
        using sample = decltype(type);
        int *counts = take_zeroed<int>(*launch, size_t(tiles) * TW_BINS);
        if (!ready(*launch))
            return;
        start(*launch, count_levels<sample>, tiles * parts, count_threads, 0, launch->in[0], args, parts,
              counts);
        start(*launch, make_tables<sample>, tiles, TableMaker<sample>::threads, 0, counts, launch->out, args);
    });
}

void tw_cuda_clahe(tw_launch *launch) {
    with_whole_type(launch->out.type, [&](auto type) {
        launch_columns(*launch, ClaheMaker<decltype(type)>{
                                    {}, launch->in[0], launch->in[1], args_of<tw_tone_args>(*launch)});
    });
}
