// Correlation as a matrix product. The image is repacked in strips, each `strip_width` outputs wide and with
// its rows back to back, so that all the pixels under one row of outputs are one vector. The filters are the
// template, shifted once for each output. A wide template goes in pieces, which bounds the memory.
//
// u8 runs on the int8 tensor cores and is exact; the rest is done in double.
#include "blas.h"
#include "ops/find.h"
#include "table.cuh"
#include "windows.cuh"

namespace {

constexpr int strip_width = 64, widest_piece = 65, match_threads = 256, window_run = 8;

struct Template {
    double spread, means[4];
};

struct Piece {
    int first, width; // of the template's columns
    int length;       // of a strip's row, in samples
};

// What is taken from every sample, to make it fit the product's type.
template <typename Value>
constexpr double bias = sizeof(Value) == 1 ? 128 : 0;

template <typename sample>
__global__ void __launch_bounds__(widest_block)
    describe_template(const tw_plane part, Template *described, tw_outcome *outcome, int stage) {
    await_predecessor();
    const int area = part.width * part.height;
    double squares = 0, squared_sums = 0;
    for (int c = 0; c < part.channels; c++) {
        // Sums are taken about the first sample, so that a flat template is exactly flat.
        const double origin = tw_match_value(row_of<sample>(part, 0)[c]);
        double sum = 0;
        for (int i = threadIdx.x; i < area; i += blockDim.x) {
            const double value =
                tw_match_value(row_of<sample>(part, i / part.width)[i % part.width * part.channels + c]) -
                origin;
            sum += value;
            squares += value * value;
        }
        sum = block_scan(sum).total;
        squared_sums += sum * sum;
        if (threadIdx.x == 0)
            described->means[c] = origin + sum / area;
    }
    const double spread = tw_match_spread<sample>(block_scan(squares).total, squared_sums, area);
    if (threadIdx.x == 0) {
        described->spread = spread;
        if (spread == 0 && !outcome->flat_template)
            outcome->flat_template = 1 + stage;
    }
}

TW_DEVICE_CODE size_t thread_number() {
    return size_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

// Doubles carry the template less its mean. Bytes cannot, and the score makes up for it.
template <typename sample, typename Value>
__global__ void shift_template(const tw_plane part, const Template *described, Piece piece, Value *filters) {
    await_predecessor();
    const size_t index = thread_number(), line = index / piece.length;
    if (line >= size_t(strip_width) * part.height)
        return;
    const int y = int(line % part.height),
              i = int(index % piece.length) - int(line / part.height) * part.channels;
    const bool is_under = i >= 0 && i < piece.width * part.channels;
    const auto value = [&] {
        return tw_match_value(row_of<sample>(part, y)[piece.first * part.channels + i]);
    };
    filters[index] =
        is_under ? Value(value() - (sizeof(Value) == 1 ? bias<Value> : described->means[i % part.channels]))
                 : Value(0);
}

// A thread packs four samples.
template <typename sample, typename Value>
__global__ void pack_strips(const tw_plane in, Piece piece, int strips, size_t lines, Value *values) {
    await_predecessor();
    const size_t index = thread_number(), line = index / (piece.length / 4);
    if (line >= lines)
        return;
    const int strip = int(unsigned(line) / in.height), y = int(unsigned(line) % in.height);
    const int first =
        (strip * strip_width + piece.first) * in.channels + int(index - line * (piece.length / 4)) * 4;
    struct alignas(4 * sizeof(Value) > 16 ? 16 : 4) Four {
        Value values[4];
    } four;
    TW_UNROLL
    for (int k = 0; k < 4; k++) {
        const sample x = strip < strips && first + k < in.width * in.channels
                             ? row_of<sample>(in, y)[first + k]
                             : sample(0);
        four.values[k] = sizeof(Value) == 1 ? Value(int(x) - 128) : Value(tw_match_value(x));
    }
    reinterpret_cast<Four *>(values)[index] = four;
}

// Each channel's sum, then the sum of all the squares. They are integers where the product's are.
template <typename Sum, int channels>
using Moments = Lanes<Sum, channels + 1>;

template <typename Sum, int count>
TW_DEVICE_CODE Lanes<Sum, count> add_moments(Lanes<Sum, count> a, Lanes<Sum, count> b) {
    TW_UNROLL
    for (int i = 0; i < count; i++)
        a.lanes[i] += b.lanes[i];
    return a;
}

template <typename sample, typename Value, typename Sum, int channels>
__global__ void sum_columns(const tw_plane in, int size, Moments<Sum, channels> *columns) {
    await_predecessor();
    const int x = int(thread_number() % in.width), top = int(thread_number() / in.width) * window_run,
              rows = in.height - size + 1;
    if (top >= rows)
        return;
    const auto at = [&](int i) {
        Moments<Sum, channels> pixel{};
        TW_UNROLL
        for (int c = 0; c < channels; c++) {
            const sample value = row_of<sample>(in, min(top + i, in.height - 1))[x * channels + c];
            pixel.lanes[c] = sizeof(Value) == 1 ? Sum(int(value) - 128) : Sum(tw_match_value(value));
            pixel.lanes[channels] += pixel.lanes[c] * pixel.lanes[c];
        }
        return pixel;
    };
    Moments<Sum, channels> sums[window_run];
    fold_windows(size, [](auto a, auto b) { return add_moments(a, b); }, at, NoCoarse(), sums);
    TW_UNROLL
    for (int i = 0; i < window_run; i++)
        if (top + i < rows)
            columns[size_t(top + i) * in.width + x] = sums[i];
}

template <typename sample, typename Value, typename Sum, int channels>
__global__ void score_windows(const Moments<Sum, channels> *columns, const Sum *products,
                              const Template *described, int2 image, int2 part, const tw_plane out) {
    await_predecessor();
    const int runs = divide_up(out.width, window_run), left = int(thread_number() % runs) * window_run,
              y = int(thread_number() / runs);
    if (y >= out.height)
        return;
    Moments<Sum, channels> sums[window_run];
    fold_windows(
        part.x, [](auto a, auto b) { return add_moments(a, b); },
        [&](int i) { return columns[size_t(y) * image.x + min(left + i, image.x - 1)]; }, NoCoarse(), sums);
    const Sum *own_products =
        products + (size_t(left / strip_width) * image.y + y) * strip_width + left % strip_width;
    float scores[window_run];
    TW_UNROLL
    for (int i = 0; i < window_run; i++) {
        double covariance = own_products[i], squared_sums = 0;
        TW_UNROLL
        for (int c = 0; c < channels; c++) {
            const double sum = sums[i].lanes[c];
            squared_sums += sum * sum;
            covariance -= sizeof(Value) == 1 ? sum * (described->means[c] - bias<Value>) : 0;
        }
        scores[i] = tw_match_score(
            covariance,
            tw_match_spread<sample>(sums[i].lanes[channels], squared_sums, double(part.x) * part.y),
            described->spread);
    }
    TW_UNROLL
    for (int i = 0; i < window_run; i += 4)
        if (left + i < out.width)
            *reinterpret_cast<Chunk<float> *>(row_of<float>(out, y) + left + i) =
                Chunk<float>::of(scores + i);
}

template <typename sample, typename Value, typename Sum, int channels>
void launch_match(tw_launch &launch) {
    const tw_plane &in = launch.in[0], &part = launch.in[1], &out = launch.out;
    const auto piece_at = [&](int first) {
        const int width = std::min(part.width - first, widest_piece);
        return Piece{first, width, round_up((strip_width + width - 1) * channels, 16)};
    };
    const int strips = divide_up(out.width, strip_width), count = divide_up(strips * in.height, part.height);
    const size_t lines = size_t(count + 1) * part.height;
    Template *described = take<Template>(launch, 1);
    Value *filters = take<Value>(launch, size_t(strip_width) * part.height * piece_at(0).length),
          *values = take<Value>(launch, lines * piece_at(0).length);
    Sum *products = take<Sum>(launch, lines * strip_width);
    auto *columns = take<Moments<Sum, channels>>(launch, size_t(in.width) * out.height);
    if (!ready(launch))
        return;
    const auto run = [&](auto kernel, size_t threads, auto... arguments) {
        start(launch, kernel, int((threads - 1) / match_threads + 1), match_threads, 0, arguments...);
    };
    start(launch, describe_template<sample>, 1, widest_block, 0, part, described, launch.outcome,
          launch.step->first_stage);
    for (int first = 0; first < part.width && launch.result == cudaSuccess; first += widest_piece) {
        const Piece piece = piece_at(first);
        run(shift_template<sample, Value>, size_t(strip_width) * part.height * piece.length, part, described,
            piece, filters);
        run(pack_strips<sample, Value>, lines * piece.length / 4, in, piece, strips, lines, values);
        const tw_sliding_product product{
            sizeof(Value) == 1,         first > 0, filters,    values, products, strip_width,
            part.height * piece.length, count,     part.height};
        if (launch.result == cudaSuccess)
            launch.result = tw_blas_multiply(launch.device->blas, &product);
    }
    run(sum_columns<sample, Value, Sum, channels>, size_t(in.width) * divide_up(out.height, window_run), in,
        part.height, columns);
    run(score_windows<sample, Value, Sum, channels>, size_t(out.height) * divide_up(out.width, window_run),
        columns, products, described, int2{in.width, in.height}, int2{part.width, part.height}, out);
}

// Counts each row's peaks or, given the table, writes them from the rows' places on.
__global__ void list_peaks(const tw_plane scores, const tw_plane highest, const tw_peaks_args args,
                           int *places, tw_outcome *outcome) {
    await_predecessor();
    const int y = row_of_warp();
    if (y >= scores.height ||
        (outcome && places[y] == (y + 1 < scores.height ? places[y + 1] : outcome->rows)))
        return;
    const float *above = y ? row_of<float>(scores, y - 1) : nullptr, *row = row_of<float>(scores, y);
    const int end = enumerate_row(
        scores.width, outcome ? places[y] : 0,
        [&](int x) { return tw_is_peak(&args, above, row, row_of<float>(highest, y), x, scores.width); },
        [&](int x, int place) {
            if (outcome && place < TW_MAX_TABLE_ROWS)
                tw_peak_cells(&args, x, y, row[x], cells_of(outcome) + place * TW_PEAK_COLUMNS);
        });
    if (!outcome && threadIdx.x % 32 == 0)
        places[y] = end;
}

} // namespace

void tw_cuda_match(tw_launch *launch) {
    const tw_plane &part = launch->in[1];
    const bool sums_fit = 128.0 * 128 * part.width * part.height * part.channels < INT32_MAX;
    with_format(part, [&](auto type, auto channels) {
        using sample = decltype(type);
        if constexpr (TW_IS_U8)
            if (sums_fit)
                return launch_match<sample, int8_t, int, channels>(*launch);
        launch_match<sample, double, double, channels>(*launch);
    });
}

void tw_cuda_peaks(tw_launch *launch) {
    const int rows = launch->in[0].height;
    int *places = take<int>(*launch, rows);
    if (!ready(*launch))
        return;
    const auto list = [&](tw_outcome *outcome) {
        start(*launch, list_peaks, row_blocks(rows), row_threads, 0, launch->in[0], launch->in[1],
              args_of<tw_peaks_args>(*launch), places, outcome);
    };
    list(nullptr);
    place_table_rows(*launch, places, rows);
    list(launch->outcome);
}
