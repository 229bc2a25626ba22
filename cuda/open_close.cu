// An opening or closing with a small square as one kernel, and the hat that is made from it.
#include "open_close.cuh"

#include "ops/morphology.h"
#include "stencil.cuh"

namespace {

// These kernels are bound by instructions, so each direction has its own code, and nothing is flipped.
template <typename sample, int radius, bool dilates>
struct Square : StencilOperator<sample, radius> {
    using Partial = Compared<sample>;

    template <typename... Others>
    static TW_DEVICE_CODE Partial extreme(Partial best, Others... others) {
        ((best = tw_extreme(dilates, best, others)), ...);
        return best;
    }

    template <class At>
    TW_DEVICE_CODE Partial across(At at) const {
        const Partial inner = extreme(compared(at, -1), compared(at, 0), compared(at, 1));
        if constexpr (radius == 1)
            return inner;
        else
            return extreme(inner, compared(at, -2), compared(at, 2));
    }

    // One instruction may take three values, so two outputs share three of their five rows.
    TW_DEVICE_CODE Partial down(const Partial *rows, bool odd) const {
        if constexpr (radius == 1)
            return extreme(rows[0], rows[1], rows[2]);
        else if (odd)
            return extreme(rows[0], rows[1], rows[2], rows[4], rows[3]);
        else
            return extreme(rows[1], rows[2], rows[3], rows[0], rows[4]);
    }
};

template <typename sample, int radius, bool closes>
struct SecondSquare : Square<sample, radius, !closes> {
    bool is_hat;
    int to_source; // from a pixel of the first square's result, in bytes

    // An opening is never above its source, nor a closing below, so no integer borrows from its neighbour.
    template <class Strip>
    TW_DEVICE_CODE void finish(Strip &result, const char *centre) const {
        if (!is_hat)
            return;
        const Strip source = *reinterpret_cast<const Strip *>(centre + to_source);
        TW_UNROLL
        for (int i = 0; i < Strip::word_count; i++) {
            const uint32_t high = (closes ? result : source).words[i],
                           low = (closes ? source : result).words[i];
            result.words[i] = TW_IS_FLOAT ? apply_to_word<subtract_step, float>({}, high, low) : high - low;
        }
    }
};

// What the first square makes to each side of the tile, for the second to read.
template <typename sample, int channels, int radius>
constexpr int margin_bytes = round_up(radius * channels * sizeof(sample), 8);

// The border is reflected: that adds nothing new to a square's window, before the first step or after it.
template <typename sample, int channels, int radius, bool closes>
__global__ void __launch_bounds__(stencil_threads)
    slide_both_ways(TW_PARAMETER Source source, TW_PARAMETER Sink sink, bool is_hat) {
    using First = Square<sample, radius, closes>;
    constexpr int margin = margin_bytes<sample, channels, radius>, tile_bytes = stencil_bytes - 2 * margin,
                  pitch = stencil_bytes + 2 * margin;
    constexpr int strips = stencil_bytes / First::strip_bytes, layers = stencil_threads / strips,
                  first_rows = divide_up(First::tile_rows + 2 * radius, layers),
                  source_rows = layers * first_rows + 2 * radius;
    alignas(16) __shared__ char tile[(source_rows + layers * first_rows) * pitch];
    char *between = tile + source_rows * pitch;
    await_predecessor();
    TileLoader<sample, pitch, stencil_threads>{source, tile, sink.tile_column() * tile_bytes - 2 * margin,
                                               sink.tile_top() - 2 * radius, First::tile_rows + 4 * radius}
        .template load<TW_IS_U8 && channels == 1>(channels, 2 * radius);
    const int own = threadIdx.x / strips * first_rows * pitch + threadIdx.x % strips * First::strip_bytes;
    slide_strip<sample, channels, first_rows>(First(), tile + margin + own, pitch, channels, between + own,
                                              pitch, first_rows);
    __syncthreads();
    const SecondSquare<sample, radius, closes> second{{}, is_hat, (radius - source_rows) * pitch + margin};
    slide_tile<sample, channels, tile_bytes, stencil_threads>(second, between + margin, pitch, channels, sink,
                                                              shared_memory());
}

template <typename sample, int channels, int radius>
void launch_both_ways(tw_launch &launch, bool closes) {
    constexpr int rows = StencilOperator<sample, radius>::tile_rows;
    const bool is_hat = take_step_with_source(launch, TW_KERNEL_subtract, !closes);
    const Sink sink(launch, stencil_bytes - 2 * margin_bytes<sample, channels, radius>, rows);
    start(launch,
          closes ? slide_both_ways<sample, channels, radius, true>
                 : slide_both_ways<sample, channels, radius, false>,
          sink.tiles(), stencil_threads, sink.after_count ? stencil_bytes * rows : 0,
          Source(launch, TW_REFLECT), sink, is_hat);
}

} // namespace

bool launch_small_open_or_close(tw_launch &launch) {
    if (!launch.before || launch.before->kernel != TW_KERNEL_rectangle)
        return false;
    const auto &first = *static_cast<const tw_rectangle_args *>(launch.before->args),
               &second = args_of<tw_rectangle_args>(launch);
    const int radius = first.radius_x;
    if (first.dilates == second.dilates || radius > 2 || first.radius_y != radius ||
        second.radius_x != radius || second.radius_y != radius)
        return false;
    if (ready(launch, TW_TAKES_BEFORE | TW_RUNS_AFTER))
        with_format(launch.out, [&](auto type, auto channels) {
            using sample = decltype(type);
            radius == 1 ? launch_both_ways<sample, channels, 1>(launch, first.dilates)
                        : launch_both_ways<sample, channels, 2>(launch, first.dilates);
        });
    return true;
}
