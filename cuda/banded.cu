// 8-bit Gaussians and boxes whose windows reach up to 168 bytes to each side and 56 rows.
#include "banded.cuh"

namespace {

constexpr int banded_threads = 256, tallest_tile = 64;

template <int across, int down>
constexpr int tile_room = Bands<across, down>::room_for(tallest_tile) * Bands<across, down>::pitch;
// Its shared memory must be asked for at each launch, and not every GPU has it.
template <int across, int down>
constexpr bool is_large = tile_room<across, down> > 48 << 10;

template <int across, int down>
__global__ void __launch_bounds__(banded_threads, down < 3     ? 4
                                                  : across < 4 ? 3
                                                  : across < 8 ? 2
                                                               : 1)
    filter_by_bands(TW_PARAMETER Source source, TW_PARAMETER Sink sink,
                    TW_PARAMETER Bands<across, down> filter) {
    alignas(16) __shared__ char small_tile[is_large<across, down> ? 16 : tile_room<across, down>];
    char *tile = is_large<across, down> ? shared_memory() : small_tile;
    filter_tile<banded_threads>(source, filter, tile, sink.tile_column() * banded_bytes, sink.tile_top(),
                                sink.tile_rows);
    flush_tile<uint8_t>(sink, tile, filter.pitch, banded_bytes, sink.tile_rows, banded_threads);
}

template <int across, int down, class Weight>
bool try_bands(tw_launch &launch, tw_border border, int radius, Weight weight, float mean_scale) {
    const Source source(launch, border);
    constexpr size_t asked_bytes = is_large<across, down> ? tile_room<across, down> : 0,
                     other_bytes = 1 << 10;
    if (launch.out.type != TW_U8 || !Bands<across, down>::reaches(radius, source.channels()) ||
        asked_bytes + other_bytes > launch.device->shared_bytes)
        return false;
    Sink sink(launch, banded_bytes, tallest_tile);
    sink.spread(launch, 16, 16 * down);
    if (ready(launch, TW_RUNS_AFTER | TW_LOADS_GRAY))
        start(launch, filter_by_bands<across, down>, sink.tiles(), banded_threads, asked_bytes, source, sink,
              Bands<across, down>(radius, source.channels(), weight, mean_scale));
    return true;
}

template <typename... Window>
bool try_narrow_bands(tw_launch &launch, Window... window) {
    return try_bands<1, 1>(launch, window...) || try_bands<2, 1>(launch, window...) ||
           try_bands<3, 1>(launch, window...) || try_bands<2, 2>(launch, window...) ||
           try_bands<3, 3>(launch, window...);
}

} // namespace

bool launch_banded_gaussian(tw_launch &launch) {
    const auto &args = args_of<tw_gaussian_args>(launch);
    const auto try_all = [&](auto... window) {
        return try_narrow_bands(launch, window...) || try_bands<4, 4>(launch, window...) ||
               try_bands<7, 3>(launch, window...) || try_bands<11, 4>(launch, window...);
    };
    return try_all(TW_REFLECT, args.radius, [&](int k) { return args.fixed[k]; }, 0.0F);
}

bool launch_banded_box(tw_launch &launch) {
    const auto &args = args_of<tw_box_args>(launch);
    // Past this, folding runs of rows is quicker.
    return args.radius <= reach_of(2) &&
           try_narrow_bands(
               launch, args.border, args.radius, [](int) { return uint8_t(1); }, float(args.scale));
}
