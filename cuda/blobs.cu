// Connected components, as a union-find over the runs of set pixels. A warp takes a row.
#include "forest.cuh"
#include "ops/find.h"
#include "pixels.cuh"
#include "table.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace {

// Sixteen pixels.
struct alignas(8) Span {
    int runs_before; // that start earlier in the row
    uint16_t set, starts;
};

// Run i of row y has the number y * runs_a_row + i.
struct Runs {
    int width, height, spans_a_row, runs_a_row, min_area;
    Span *spans;
    int *counts; // by row
    int *first, *last, *parent;
    int *area;   // of a root's blob, counted only until it is enough
    int *leader; // of a root's blob: its first run in raster order
    int *place;  // of a root's blob in the table

    TW_DEVICE_CODE Span &span(int index, int y) const { return spans[size_t(y) * spans_a_row + index]; }
    TW_DEVICE_CODE bool leads_kept_blob(int run) const {
        return leader[parent[run]] == run && area[parent[run]] >= min_area;
    }

    TW_DEVICE_CODE Forest forest() const { return {parent}; }

    template <class Body>
    TW_DEVICE_CODE void for_own_runs(Body body) const {
        const int y = row_of_warp();
        for (int i = threadIdx.x % 32; y < height && i < counts[y]; i += 32)
            body(y * runs_a_row + i, y);
    }
};

TW_DEVICE_CODE uint32_t set_bits(const tw_plane &in, int span, int y) {
    const auto bytes = load_samples<uint8_t, 16>(in, 16 * span, y);
    uint32_t bits = 0;
    TW_UNROLL
    for (int i = 0; i < 4; i++)
        bits |= (__vcmpne4(bytes.words[i], 0) & 0x08040201) * 0x01010101 >> 24 << 4 * i;
    return bits & ((1U << tw_clamp(in.width - 16 * span, 0, 16)) - 1);
}

__global__ void list_runs(const tw_plane in, TW_PARAMETER Runs runs) {
    constexpr int batch = 4;
    await_predecessor();
    const int y = row_of_warp(), lane = threadIdx.x % 32, base_run = y * runs.runs_a_row;
    if (y >= runs.height)
        return;
    int total = 0;
    uint32_t carried = 0; // the last span of the round before
    // One span past the row ends a run that reaches its end.
    for (int base = 0; base <= runs.spans_a_row; base += 32 * batch) {
        uint32_t sets[batch];
        TW_UNROLL
        for (int k = 0; k < batch; k++)
            sets[k] = set_bits(in, base + 32 * k + lane, y);
        TW_UNROLL
        for (int k = 0; k < batch; k++) {
            const int span = base + 32 * k + lane;
            const uint32_t set = sets[k], neighbour = __shfl_up_sync(all_lanes, set, 1),
                           continues = (lane ? neighbour : carried) >> 15;
            const uint32_t shifted = (set << 1 | continues) & 0xFFFF, starts = set & ~shifted;
            const int through_own = total + warp_scan(__popc(starts)), before = through_own - __popc(starts);
            if (span < runs.spans_a_row)
                runs.span(span, y) = {before, uint16_t(set), uint16_t(starts)};
            for (uint32_t bits = starts, run = base_run + before; bits; bits &= bits - 1, run++) {
                runs.first[run] = 16 * span + __ffs(bits) - 1;
                runs.parent[run] = runs.leader[run] = run;
                runs.area[run] = 0;
            }
            for (uint32_t bits = shifted & ~set, run = base_run + before - continues; bits;
                 bits &= bits - 1, run++)
                runs.last[run] = 16 * span + __ffs(bits) - 2;
            total = __shfl_sync(all_lanes, through_own, 31);
            carried = __shfl_sync(all_lanes, set, 31);
        }
    }
    if (lane == 0)
        runs.counts[y] = total;
}

__global__ void join_runs(TW_PARAMETER Runs runs) {
    await_predecessor();
    runs.for_own_runs([&](int run, int y) {
        if (y == 0)
            return;
        const int left = max(runs.first[run] - 1, 0), right = min(runs.last[run] + 1, runs.width - 1);
        const Span at_left = runs.span(left / 16, y - 1), at_right = runs.span(right / 16, y - 1);
        const auto started_by = [](Span span, int x) {
            return span.runs_before + __popc(span.starts & ((2U << x % 16) - 1));
        };
        for (int i = started_by(at_left, left) - (at_left.set >> left % 16 & 1);
             i < started_by(at_right, right); i++)
            runs.forest().join(run, (y - 1) * runs.runs_a_row + i);
    });
}

__global__ void measure_areas(TW_PARAMETER Runs runs) {
    await_predecessor();
    runs.for_own_runs([&](int run, int) {
        const int root = runs.forest().root(run);
        runs.parent[run] = root;
        if (run < __ldcg(runs.leader + root))
            atomicMin(runs.leader + root, run);
        if (__ldcg(runs.area + root) < runs.min_area)
            atomicAdd(runs.area + root, runs.last[run] - runs.first[run] + 1);
    });
}

// Counts the kept blobs that start in each row or, given the rows' places, enters their first runs.
__global__ void enter_blobs(TW_PARAMETER Runs runs, int *places, tw_blob *blobs) {
    await_predecessor();
    const int y = row_of_warp(), base_run = y * runs.runs_a_row;
    if (y >= runs.height)
        return;
    const int end = enumerate_row(
        runs.counts[y], blobs ? places[y] : 0, [&](int i) { return runs.leads_kept_blob(base_run + i); },
        [&](int i, int place) {
            runs.place[runs.parent[base_run + i]] = place;
            if (blobs && place < TW_MAX_TABLE_ROWS)
                blobs[place] = tw_blob_of_run(runs.first[base_run + i], runs.last[base_run + i], y);
        });
    if (!blobs && threadIdx.x % 32 == 0)
        places[y] = end;
}

__global__ void add_runs(TW_PARAMETER Runs runs, tw_blob *blobs) {
    namespace groups = cooperative_groups;
    await_predecessor();
    runs.for_own_runs([&](int run, int y) {
        const int root = runs.parent[run];
        if (runs.leader[root] == run || runs.area[root] < runs.min_area ||
            runs.place[root] >= TW_MAX_TABLE_ROWS)
            return;
        // Runs of one blob are added up first, or a large blob's atomics would queue.
        const auto alike = groups::labeled_partition(groups::coalesced_threads(), root);
        const tw_blob part = tw_blob_of_run(runs.first[run], runs.last[run], y);
        const int area = groups::reduce(alike, part.area, groups::plus<int>()),
                  right = alike.shfl(part.right, alike.size() - 1);
        const unsigned long long sum_x =
            groups::reduce(alike, part.sum_x, groups::plus<unsigned long long>());
        if (alike.thread_rank() != 0)
            return;
        tw_blob *blob = blobs + runs.place[root];
        atomicMin(&blob->left, part.left);
        atomicMax(&blob->right, right);
        atomicMax(&blob->bottom, y);
        atomicAdd(&blob->area, area);
        atomicAdd(&blob->sum_x, sum_x);
        atomicAdd(&blob->sum_y, static_cast<unsigned long long>(area) * y);
    });
}

__global__ void write_cells(const tw_blob *blobs, tw_outcome *outcome) {
    await_predecessor();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < min(outcome->rows, int(TW_MAX_TABLE_ROWS));
         i += gridDim.x * blockDim.x)
        tw_blob_cells(blobs + i, cells_of(outcome) + i * TW_BLOB_COLUMNS);
}

struct KeptMaker : SpanMaker<uint8_t, 16, 24> {
    Runs runs;

    TW_DEVICE_CODE Result operator()(int index, int y) const {
        const Span span = index < runs.spans_a_row ? runs.span(index, y) : Span{};
        uint32_t kept = span.set;
        int run = y * runs.runs_a_row + span.runs_before - (span.set & ~span.starts & 1);
        for (uint32_t rest = runs.min_area > 1 ? span.set : 0; rest; run++) {
            const uint32_t later = rest & (rest + (rest & -rest));
            kept ^= runs.area[runs.parent[run]] < runs.min_area ? rest ^ later : 0;
            rest = later;
        }
        return bytes_of_bits(kept);
    }
};

} // namespace

void tw_cuda_blobs(tw_launch *launch) {
    const int width = launch->out.width, height = launch->out.height,
              most_runs = divide_up(width, 2) * height;
    const auto per_run = [&] { return take<int>(*launch, most_runs); };
    const Runs runs{width,
                    height,
                    divide_up(width, 16),
                    divide_up(width, 2),
                    args_of<tw_blobs_args>(*launch).min_area,
                    take<Span>(*launch, size_t(divide_up(width, 16)) * height),
                    take<int>(*launch, height),
                    per_run(),
                    per_run(),
                    per_run(),
                    per_run(),
                    per_run(),
                    per_run()};
    int *places = take<int>(*launch, height);
    tw_blob *blobs = take<tw_blob>(*launch, std::min<int>(most_runs, TW_MAX_TABLE_ROWS));
    if (!ready(*launch))
        return;
    const auto by_rows = [&](auto kernel, auto... arguments) {
        start(*launch, kernel, row_blocks(height), row_threads, 0, arguments...);
    };
    by_rows(list_runs, launch->in[0], runs);
    by_rows(join_runs, runs);
    by_rows(measure_areas, runs);
    launch_spans(*launch, KeptMaker{{}, runs});
    if (!launch->step->tabulates)
        return;
    by_rows(enter_blobs, runs, places, static_cast<tw_blob *>(nullptr));
    place_table_rows(*launch, places, height);
    by_rows(enter_blobs, runs, places, blobs);
    by_rows(add_runs, runs, blobs);
    start(*launch, write_cells, launch->device->multiprocessors, 256, 0, blobs, launch->outcome);
}
