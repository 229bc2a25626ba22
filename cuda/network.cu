// infer, and the stages that read its output. They are small beside the network, so they are plain.
#include "kernel.cuh"

#include "device_network.h"
#include "infer/step.h"

namespace {

constexpr int sample_threads = 256, outline_blocks = 64;

// Calls `body` with this thread's column and row, in a launch of blocks_for() blocks.
template <typename Body>
TW_DEVICE_CODE void at_own_sample(int width, int height, Body body) {
    const unsigned index = blockIdx.x * sample_threads + threadIdx.x;
    if (index / width < unsigned(height))
        body(int(index % width), int(index / width));
}

int blocks_for(const tw_plane &plane) {
    return int((size_t(plane.width) * plane.channels * plane.height + sample_threads - 1) / sample_threads);
}

__global__ void convert_tensor(TW_PARAMETER tw_packing p, bool packs) {
    await_predecessor();
    at_own_sample(p.plane.width * p.plane.channels, p.plane.height,
                  [&](int x, int y) { packs ? tw_pack_sample(&p, x, y) : tw_unpack_sample(&p, x, y); });
}

// Every thread of a ranking block gets the result.
template <typename T, typename Combine>
TW_DEVICE_CODE T across_block(T value, Combine combine) {
    __shared__ T of_warps[widest_block / 32];
    const auto across_warp = [&] {
        for (int distance = 16; distance > 0; distance /= 2)
            value = combine(value, __shfl_xor_sync(all_lanes, value, distance));
    };
    across_warp();
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        of_warps[threadIdx.x / 32] = value;
    __syncthreads();
    value = of_warps[threadIdx.x % 32];
    across_warp();
    return value;
}

TW_DEVICE_CODE uint64_t highest_in_block(uint64_t rank) {
    return across_block(rank, [](uint64_t a, uint64_t b) { return a > b ? a : b; });
}

TW_DEVICE_CODE double sum_in_block(double part) {
    return across_block(part, [](double a, double b) { return a + b; });
}

__global__ void __launch_bounds__(widest_block)
    rank_classes(TW_PARAMETER tw_classify_args args, const float *scores, int count, tw_outcome *outcome) {
    await_predecessor();
    uint64_t rank = UINT64_MAX;
    float highest = 0;
    tw_score_sums sums{};
    for (int place = 0; place < args.top; place++) {
        uint64_t best = 0;
        for (int i = threadIdx.x; i < count; i += widest_block)
            if (const uint64_t own = tw_rank_of(scores[i], i); own < rank && own > best)
                best = own;
        rank = highest_in_block(best);
        if (place == 0) {
            highest = scores[tw_ranked_index(rank)];
            for (int i = threadIdx.x; i < count; i += widest_block)
                tw_add_score(&sums, scores[i], highest);
            sums = {sum_in_block(sums.plain), sum_in_block(sums.powers)};
        }
        if (threadIdx.x == 0)
            tw_class_cells(&args, scores, highest, sums, place, tw_ranked_index(rank),
                           reinterpret_cast<double *>(outcome + 1));
    }
    if (threadIdx.x == 0)
        outcome->rows = args.top;
}

struct Boxes {
    tw_box *found, *kept;
    int *found_count, *kept_count;
};

__global__ void find_boxes(TW_PARAMETER tw_detect_args args, TW_PARAMETER tw_plane in, const Boxes boxes) {
    await_predecessor();
    at_own_sample(args.count, 1, [&](int index, int) {
        if (tw_box box; tw_read_box(&args, &in, index, &box))
            boxes.found[atomicAdd(boxes.found_count, 1)] = box;
    });
}

// Each round keeps the best box that is left and strikes out those it covers, so nothing is sorted. A thread
// reads and writes only its own share of the found boxes.
__global__ void __launch_bounds__(widest_block)
    suppress_boxes(TW_PARAMETER tw_detect_args args, const Boxes boxes, tw_outcome *outcome, bool tabulates,
                   int stage) {
    __shared__ tw_box winner;
    await_predecessor();
    const int count = *boxes.found_count;
    int kept = 0;
    for (; kept <= TW_MAX_DETECTIONS; kept++) {
        tw_box *best = nullptr;
        for (int i = threadIdx.x; i < count; i += widest_block) {
            tw_box &box = boxes.found[i];
            if (box.rank && kept > 0 &&
                (box.rank == winner.rank || tw_suppresses(&winner, &box, args.overlap)))
                box.rank = 0;
            if (box.rank > (best ? best->rank : 0))
                best = &box;
        }
        const uint64_t rank = highest_in_block(best ? best->rank : 0);
        if (rank == 0)
            break;
        if (best && best->rank == rank)
            boxes.kept[kept] = winner = *best;
        __syncthreads();
    }
    const bool is_crowded = kept > TW_MAX_DETECTIONS;
    kept = is_crowded ? 0 : kept;
    for (int i = threadIdx.x; tabulates && i < kept; i += widest_block)
        tw_box_cells(&args.place, &boxes.kept[i],
                     reinterpret_cast<double *>(outcome + 1) + i * TW_BOX_COLUMNS);
    if (threadIdx.x > 0)
        return;
    *boxes.found_count = 0;
    *boxes.kept_count = kept;
    if (tabulates)
        outcome->rows = kept;
    if (is_crowded)
        outcome->crowded = 1 + stage;
}

__global__ void outline_boxes(TW_PARAMETER tw_detect_args args, const Boxes boxes,
                              TW_PARAMETER tw_plane mask) {
    await_predecessor();
    for (int i = blockIdx.x; i < *boxes.kept_count; i += outline_blocks)
        tw_outline_box(&args, &boxes.kept[i], &mask, threadIdx.x, sample_threads);
}

__global__ void find_classes(TW_PARAMETER tw_segment_args args, TW_PARAMETER tw_plane scores,
                             TW_PARAMETER tw_plane out) {
    await_predecessor();
    at_own_sample(out.width, out.height, [&](int x, int y) {
        row_of<uint8_t>(out, y)[x] = tw_segment_pixel(&args, &scores, &out, x, y);
    });
}

} // namespace

void tw_cuda_infer(tw_launch *launch) {
    if (!ready(*launch))
        return;
    const tw_infer_args &args = args_of<tw_infer_args>(*launch);
    tw_device_network *network = launch->device->networks[launch->step->first_stage];
    tw_device_tensors tensors{};
    launch->result = tw_device_network_begin_turn(network, launch->stream, &tensors);
    const tw_packing in{launch->in[0], tensors.input, args.network.input.element, args.reordered_input},
        out{launch->out, tensors.output, args.network.output.element, args.reordered_output};
    start(*launch, convert_tensor, blocks_for(in.plane), sample_threads, 0, in, true);
    if (launch->result == cudaSuccess)
        launch->status = tw_device_network_run(network, launch->stream, launch->error);
    if (launch->status == TW_OK)
        start(*launch, convert_tensor, blocks_for(out.plane), sample_threads, 0, out, false);
    if (const cudaError_t ended = tw_device_network_end_turn(network, launch->stream);
        launch->result == cudaSuccess)
        launch->result = ended;
}

void tw_cuda_classify(tw_launch *launch) {
    if (ready(*launch))
        start(*launch, rank_classes, 1, widest_block, 0, args_of<tw_classify_args>(*launch),
              reinterpret_cast<const float *>(launch->in[0].data), launch->in[0].width, launch->outcome);
}

void tw_cuda_detect(tw_launch *launch) {
    const tw_detect_args &args = args_of<tw_detect_args>(*launch);
    const Boxes boxes{take<tw_box>(*launch, args.count), take<tw_box>(*launch, args.count),
                      take_zeroed<int>(*launch, 1), take<int>(*launch, 1)};
    if (!ready(*launch))
        return;
    const tw_plane &mask = launch->out;
    launch->result = cudaMemset2DAsync(mask.data, mask.stride, 0, mask.width, mask.height, launch->stream);
    start(*launch, find_boxes, divide_up(args.count, sample_threads), sample_threads, 0, args, launch->in[0],
          boxes);
    start(*launch, suppress_boxes, 1, widest_block, 0, args, boxes, launch->outcome, launch->step->tabulates,
          launch->step->first_stage);
    start(*launch, outline_boxes, outline_blocks, sample_threads, 0, args, boxes, mask);
}

void tw_cuda_segment(tw_launch *launch) {
    if (ready(*launch))
        start(*launch, find_classes, blocks_for(launch->out), sample_threads, 0,
              args_of<tw_segment_args>(*launch), launch->in[0], launch->out);
}
