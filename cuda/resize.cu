// A block sums down the source's columns into shared memory, then along the rows.
#include "ops/geometry.h"
#include "pixels.cuh"
#include "subnormal.cuh"

namespace {

constexpr int resize_rows = pixel_threads / 32;
// With four taps, a tile's row of column sums is so many samples, which a warp loads in two whole turns. Its
// pitch has room for rounding, and is a constant to spare the addresses' arithmetic.
constexpr int four_tap_span = 768, four_tap_pitch = four_tap_span + 48;

struct Taps {
    tw_plane table;

    __host__ __device__ int count() const { return table.height - 1; }
    TW_DEVICE_CODE int first(int i) const { return row_of<int>(table, 0)[i]; }
    TW_DEVICE_CODE float weight(int i, int tap) const { return row_of<float>(table, 1 + tap)[i]; }
};

// One output's weights: in registers where their number, `fixed`, is known, and otherwise read at each use.
template <int fixed>
struct Weights {
    const Taps &taps;
    int index;
    float lift, held[fixed ? fixed : 1];

    TW_DEVICE_CODE Weights(const Taps &all, int i, float factor) : taps(all), index(i), lift(factor) {
        TW_UNROLL
        for (int tap = 0; tap < fixed; tap++)
            held[tap] = taps.weight(i, tap) * lift;
    }

    template <class Body>
    TW_DEVICE_CODE void for_each(Body body) const {
        if constexpr (fixed > 0) {
            TW_UNROLL
            for (int tap = 0; tap < fixed; tap++)
                body(tap, held[tap]);
        } else {
#pragma unroll 4
            for (int tap = 0; tap < taps.count(); tap++)
                body(tap, taps.weight(index, tap) * lift);
        }
    }
};

// The bound on blocks lets the compiler keep all of a turn's loads in flight.
template <typename sample, int fixed_taps>
__global__ void __launch_bounds__(pixel_threads, !fixed_taps   ? 0
                                                 : TW_IS_FLOAT ? 3
                                                               : 4)
    resize_tiles(TW_PARAMETER Sink sink, const tw_plane in, TW_PARAMETER Taps across, TW_PARAMETER Taps down,
                 int tile_width, int given_pitch) {
    using Four = Samples<sample, 4>;
    constexpr int batch = 3;
    const int pitch = fixed_taps ? four_tap_pitch : given_pitch;
    const int channels = in.channels, left = sink.tile_column() * tile_width,
              width = min(tile_width, sink.out.width - left);
    float *columns = shared_memory<float>();
    sample *stage = reinterpret_cast<sample *>(columns + resize_rows * pitch);
    await_predecessor();
    const int first = across.first(left) * channels / 4,
              fours = divide_up((across.first(left + width - 1) + across.count()) * channels, 4) - first;

    const int row = threadIdx.x / 32, y = min(sink.tile_top() + row, sink.bottom - 1), top = down.first(y);
    const Weights<fixed_taps> weights_down(down, y, weight_lift<sample>);
    // A thread makes up to two columns of samples, and fetches their weights now, under the wait for pixels.
    const auto pixel_of = [&](int i) {
        return min(channels == 1 ? i : channels == 3 ? i / 3 : i / 4, width - 1);
    };
    const int xs[2] = {pixel_of(threadIdx.x), pixel_of(threadIdx.x + pixel_threads)};
    const int firsts[2] = {across.first(left + xs[0]), across.first(left + xs[1])};
    const Weights<fixed_taps> weights_across[2] = {{across, left + xs[0], sum_lift<sample>},
                                                   {across, left + xs[1], sum_lift<sample>}};
    for (int turn = 0; turn < fours; turn += 32 * batch) {
        const int base = turn + threadIdx.x % 32;
        const auto load = [&](int tap, int k) {
            return row_of<Four>(in, top + tap)[first + min(base + 32 * k, fours - 1)];
        };
        Four loaded[fixed_taps ? fixed_taps : 1][batch];
        TW_UNROLL
        for (int i = 0; i < fixed_taps * batch; i++)
            loaded[i / batch][i % batch] = load(i / batch, i % batch);
        // Or the compiler moves each load down to its use, and they are waited for one by one.
        __syncwarp();
        float sums[batch][4] = {};
        weights_down.for_each([&](int tap, float weight) {
            TW_UNROLL
            for (int k = 0; k < batch; k++) {
                const Four four = fixed_taps ? loaded[tap][k] : load(tap, k);
                TW_UNROLL
                for (int i = 0; i < 4; i++)
                    sums[k][i] = tw_resize_tap<sample>(sums[k][i], weight, subnormal(four[i]));
            }
        });
        TW_UNROLL
        for (int k = 0; k < batch; k++)
            if (base + 32 * k < fours)
                reinterpret_cast<Chunk<float> *>(columns + row * pitch)[base + 32 * k] =
                    Chunk<float>::of(sums[k]);
    }
    __syncthreads();

    TW_UNROLL
    for (int k = 0; k < 2; k++) {
        const int i = threadIdx.x + k * pixel_threads;
        if (i >= width * channels)
            break;
        const float *source = columns + (firsts[k] - xs[k]) * channels + i - 4 * first;
        float sums[resize_rows] = {};
        weights_across[k].for_each([&](int tap, float weight) {
            TW_UNROLL
            for (int r = 0; r < resize_rows; r++)
                sums[r] = tw_resize_tap<sample>(sums[r], weight, source[r * pitch + tap * channels]);
        });
        TW_UNROLL
        for (int r = 0; r < resize_rows; r++)
            stage[r * tile_width * channels + i] = tw_saturate<sample>(sums[r]);
    }
    flush_tile<sample>(sink, reinterpret_cast<const char *>(stage), sink.tile_bytes, sink.tile_bytes,
                       resize_rows, pixel_threads);
}

// Where a tile's source would not fit, each pixel reads its own.
template <typename sample, int channels>
struct ResizeMaker : ColumnMaker<sample, channels> {
    tw_plane in;
    Taps across, down;

    TW_DEVICE_CODE void operator()(int x, int y, int last_y, typename ResizeMaker::Pixels &out) const {
        const int left = across.first(x) * channels;
        TW_UNROLL
        for (int i = 0; i < ResizeMaker::rows; i++) {
            const int row = min(y + i, last_y), top = down.first(row);
            float sums[channels] = {};
#pragma unroll 1
            for (int tx = 0; tx < across.count(); tx++) {
                float columns[channels] = {};
#pragma unroll 2
                for (int ty = 0; ty < down.count(); ty++) {
                    const sample *pixel = row_of<sample>(in, top + ty) + left + tx * channels;
                    TW_UNROLL
                    for (int c = 0; c < channels; c++)
                        columns[c] =
                            tw_resize_tap<sample>(columns[c], down.weight(row, ty), to_float(pixel[c]));
                }
                TW_UNROLL
                for (int c = 0; c < channels; c++)
                    sums[c] = tw_resize_tap<sample>(sums[c], across.weight(x, tx), columns[c]);
            }
            TW_UNROLL
            for (int c = 0; c < channels; c++)
                out[i][c] = tw_saturate<sample>(sums[c]);
        }
    }
};

// With two taps each way, a pixel is cheaper to make by itself than through a tile.
template <typename sample, int channels>
struct BilinearMaker : ColumnMaker<sample, channels> {
    tw_plane in;
    Taps across, down;

    TW_DEVICE_CODE auto two_pixels(int left, int y) const {
        if constexpr (TW_IS_U8 && channels > 1)
            return load_two_pixels<channels>(row_of(in, y), left);
        else
            return row_of<const sample>(in, y) + left * channels;
    }

    TW_DEVICE_CODE void operator()(int x, int y, int last_y, typename BilinearMaker::Pixels &out) const {
        constexpr int rows = BilinearMaker::rows;
        const int left = across.first(x);
        const Weights<2> weights_across(across, x, sum_lift<sample>);
        // A warp's threads have the same rows, so each fetches the taps of one.
        const int own_row = min(y + int(threadIdx.x % rows), last_y), own_top = down.first(own_row);
        const Weights<2> own_weights(down, own_row, weight_lift<sample>);
        decltype(two_pixels(0, 0)) pixels[rows][2];
        TW_UNROLL
        for (int i = 0; i < 2 * rows; i++)
            pixels[i / 2][i % 2] = two_pixels(left, __shfl_sync(all_lanes, own_top, i / 2) + i % 2);
        TW_UNROLL
        for (int i = 0; i < rows; i++) {
            float columns[2 * channels] = {}, sums[channels] = {};
            own_weights.for_each([&](int tap, float own_weight) {
                const float weight = __shfl_sync(all_lanes, own_weight, i);
                TW_UNROLL
                for (int k = 0; k < 2 * channels; k++)
                    columns[k] = tw_resize_tap<sample>(columns[k], weight, subnormal(pixels[i][tap][k]));
            });
            weights_across.for_each([&](int tap, float weight) {
                TW_UNROLL
                for (int c = 0; c < channels; c++)
                    sums[c] = tw_resize_tap<sample>(sums[c], weight, columns[tap * channels + c]);
            });
            TW_UNROLL
            for (int c = 0; c < channels; c++)
                out[i][c] = tw_saturate<sample>(sums[c]);
        }
    }
};

template <typename sample>
bool try_tiles(tw_launch &launch, Taps across, Taps down) {
    const tw_plane &in = launch.in[0];
    const double scale = double(in.width) / launch.out.width;
    // When most of the source's columns are skipped, summing them all would be waste.
    if (scale > 2 * across.count())
        return false;
    const bool has_four = across.count() == 4 && down.count() == 4;
    for (int tile_width = 2 * pixel_threads / in.channels / 16 * 16; tile_width >= 16; tile_width -= 16) {
        const int needed = round_up((int(tile_width * scale) + across.count() + 2) * in.channels + 3, 4),
                  span = int(((tile_width - 1) * scale + across.count()) * in.channels),
                  pitch = has_four ? four_tap_pitch : needed;
        const Sink sink(launch, tile_width * in.channels * sizeof(sample), resize_rows);
        const size_t shared_bytes = resize_rows * (pitch * sizeof(float) + sink.tile_bytes);
        if (has_four ? span > four_tap_span || needed > pitch : shared_bytes > 36 << 10)
            continue;
        const auto kernel = has_four ? resize_tiles<sample, 4> : resize_tiles<sample, 0>;
        if (ready(launch, TW_RUNS_AFTER))
            start(launch, kernel, sink.tiles(), pixel_threads, shared_bytes, sink, in, across, down,
                  tile_width, pitch);
        return true;
    }
    return false;
}

} // namespace

void tw_cuda_resize(tw_launch *launch) {
    const Taps across{launch->in[1]}, down{launch->in[2]};
    with_format(launch->out, [&](auto type, auto channels) {
        using sample = decltype(type);
        if (across.count() == 2 && down.count() == 2)
            launch_columns(*launch, BilinearMaker<sample, channels>{{}, launch->in[0], across, down});
        else if (!try_tiles<sample>(*launch, across, down))
            launch_columns(*launch, ResizeMaker<sample, channels>{{}, launch->in[0], across, down});
    });
}
