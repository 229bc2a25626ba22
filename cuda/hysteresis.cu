// Canny's hysteresis in one launch, with no barrier across the grid. A warp floods a tile of bits in its
// registers, a row a lane. Where the flood leaves the tile, that same warp follows it. Bits are only ever
// set, so warps that meet in a tile do no harm.
#include "ops/edges.h"
#include "pixels.cuh"

namespace {

// A tile is 128 pixels by 32 rows, and shares its first and last two rows with its neighbours.
constexpr int tile_step = 30, flood_threads = 128;

// 128 pixels, the leftmost in the lowest bit.
struct Row {
    uint64_t low, high;

    TW_DEVICE_CODE explicit operator bool() const { return low | high; }
    TW_DEVICE_CODE Row operator&(Row other) const { return {low & other.low, high & other.high}; }
    TW_DEVICE_CODE Row operator|(Row other) const { return {low | other.low, high | other.high}; }
    TW_DEVICE_CODE Row without(Row other) const { return {low & ~other.low, high & ~other.high}; }
    TW_DEVICE_CODE Row reversed() const { return {__brevll(high), __brevll(low)}; }
    TW_DEVICE_CODE Row widened() const {
        return {low | low << 1 | low >> 1 | high << 63, high | high << 1 | high >> 1 | low >> 63};
    }

    TW_DEVICE_CODE Row operator+(Row other) const {
        Row sum;
        asm("add.cc.u64 %0, %2, %4; addc.u64 %1, %3, %5;"
            : "=&l"(sum.low), "=l"(sum.high)
            : "l"(low), "l"(high), "l"(other.low), "l"(other.high));
        return sum;
    }
};

struct Flood {
    tw_plane bits;
    int across, down; // tiles
    int *queued;      // 1 while a tile is on some warp's stack
    int *next;        // the stacks' links
};

TW_DEVICE_CODE Row load_row(const uint32_t *words) {
    const ulonglong2 loaded = __ldcg(reinterpret_cast<const ulonglong2 *>(words));
    return {loaded.x, loaded.y};
}

// With the rows above and below.
template <typename Bits>
TW_DEVICE_CODE Bits thickened(Bits bits) {
    return bits | __shfl_up_sync(all_lanes, bits, 1) | __shfl_down_sync(all_lanes, bits, 1);
}

// An addition's carry runs from each seed to the end of its run of candidates.
TW_DEVICE_CODE Row fill_rightward(Row seeds, Row candidates) {
    return seeds | candidates.without(candidates + seeds);
}

// Returns which of the 3x3 tiles around this one are due another look.
TW_DEVICE_CODE unsigned flood_tile(const Flood &flood, int tile) {
    const int lane = threadIdx.x % 32, column = tile % flood.across,
              y = tile / flood.across * tile_step - 1 + lane;
    const bool is_inside = unsigned(y) < unsigned(flood.bits.height);
    const uint32_t *weak = row_of<uint32_t>(flood.bits, is_inside ? y : 0) + 4 * column;
    uint32_t *strong = const_cast<uint32_t *>(weak) + 4 * flood.across;
    Row candidates{}, before{};
    // Bit 0 is the pixel to the left of the row, and bit 1 the one to its right.
    uint32_t side_candidates = 0, side_lit = 0;
    if (is_inside) {
        const auto sides = [&](const uint32_t *words) {
            return (column > 0 ? __ldcg(words - 1) >> 31 : 0) |
                   (column + 1 < flood.across ? __ldcg(words + 4) << 1 & 2 : 0);
        };
        candidates = load_row(weak);
        before = load_row(strong);
        side_candidates = sides(weak);
        side_lit = sides(strong);
    }
    const uint32_t side_seeds = thickened(side_lit);
    const Row backward = candidates.reversed();
    Row lit = before | (Row{side_seeds & 1, uint64_t(side_seeds >> 1) << 63} & candidates);
    for (bool grew = __any_sync(all_lanes, bool(candidates.without(before))); grew;) {
        const Row seeds = Row{thickened(lit.low), thickened(lit.high)}.widened() & candidates;
        grew = __any_sync(all_lanes, bool(seeds.without(lit)));
        lit = fill_rightward(seeds, candidates) | fill_rightward(seeds.reversed(), backward).reversed();
    }
    const Row fresh = lit.without(before);
    if (fresh.low)
        atomicOr(reinterpret_cast<unsigned long long *>(strong), fresh.low);
    if (fresh.high)
        atomicOr(reinterpret_cast<unsigned long long *>(strong) + 1, fresh.high);

    const uint32_t fresh_ends = uint32_t(fresh.low & 1) | uint32_t(fresh.high >> 63) << 1,
                   leaks = thickened(fresh_ends) & side_candidates & ~side_lit;
    const unsigned outward = fresh ? (fresh_ends & 1) | 2 | (fresh_ends & 2) << 1 : 0;
    const unsigned sideways =
        (__any_sync(all_lanes, leaks & 1) ? 8 : 0) | (__any_sync(all_lanes, leaks & 2) ? 32 : 0);
    return __shfl_sync(all_lanes, outward, 0) | sideways | __shfl_sync(all_lanes, outward, 31) << 6;
}

__global__ void __launch_bounds__(flood_threads) flood_tiles(TW_PARAMETER Flood flood) {
    await_predecessor();
    const int lane = threadIdx.x % 32;
    int tile = (blockIdx.x * flood_threads + threadIdx.x) / 32, stack = -1;
    if (tile >= flood.across * flood.down)
        return;
    for (;;) {
        const unsigned due = flood_tile(flood, tile);
        if (due) {
            // The bits are out before the flags: a warp that has a tile queued will then see them.
            __threadfence();
            __syncwarp();
            const int column = tile % flood.across + lane % 3 - 1, row = tile / flood.across + lane / 3 - 1,
                      neighbour = row * flood.across + column;
            const bool is_due = (due >> lane & 1) && unsigned(column) < unsigned(flood.across) &&
                                unsigned(row) < unsigned(flood.down);
            for (unsigned claimed =
                     __ballot_sync(all_lanes, is_due && atomicExch(flood.queued + neighbour, 1) == 0);
                 claimed; claimed &= claimed - 1) {
                const int pushed = __shfl_sync(all_lanes, neighbour, __ffs(claimed) - 1);
                if (lane == 0)
                    __stcg(flood.next + pushed, stack);
                stack = pushed;
            }
        }
        if (stack < 0)
            return;
        tile = stack;
        if (lane == 0) {
            stack = __ldcg(flood.next + tile);
            // Depends on the link having been read, which another warp may overwrite from here on.
            atomicExch(flood.queued + tile, stack < -1);
            __threadfence();
        }
        stack = __shfl_sync(all_lanes, stack, 0);
    }
}

struct ByteMaker : SpanMaker<uint8_t, 16, 12> {
    tw_plane bits;

    TW_DEVICE_CODE Result operator()(int span, int y) const {
        const int spans = bits.width / 4;
        return bytes_of_bits(span < spans ? row_of<uint16_t>(bits, y)[spans + span] : 0);
    }
};

} // namespace

void tw_cuda_hysteresis(tw_launch *launch) {
    Flood flood{launch->in[0], TW_BIT_ROW_BYTES(launch->out.width) / 16,
                divide_up(launch->out.height, tile_step), nullptr, nullptr};
    const int tiles = flood.across * flood.down;
    flood.queued = take_zeroed<int>(*launch, tiles);
    flood.next = take<int>(*launch, tiles);
    if (!ready(*launch))
        return;
    start(*launch, flood_tiles, divide_up(tiles, flood_threads / 32), flood_threads, 0, flood);
    launch_spans(*launch, ByteMaker{{}, flood.bits});
}
