#include "ops/demosaic.h"
#include "pixels.cuh"

namespace {

template <typename sample, int run = 16 / sizeof(sample)>
struct DemosaicMaker : SpanMaker<sample, 3 * run, 48> {
    tw_plane in;
    tw_demosaic_args args;

    // With the colours as constants, each pixel computes only its own means.
    template <bool in_red_row, int green_parity>
    static TW_DEVICE_CODE void interpolate(const sample (&rows)[3][run + 2], sample *out) {
        TW_UNROLL
        for (int i = 0; i < run; i++)
            tw_demosaic_pixel(rows[0] + i, rows[1] + i, rows[2] + i, in_red_row, i % 2 == green_parity,
                              out + 3 * i);
    }

    TW_DEVICE_CODE auto operator()(int span, int y) const {
        const int x = min(span, (in.width - 1) / run) * run, inner_y = tw_clamp(y, 1, in.height - 2);
        const bool in_red_row = (inner_y & 1) == args.red_y;
        const int green_parity = args.red_x ^ in_red_row;
        sample rows[3][run + 2], out[3 * run];
        TW_UNROLL
        for (int k = 0; k < 3; k++) {
            const sample *row = row_of<sample>(in, inner_y + k - 1);
            const Chunk<sample> own = *reinterpret_cast<const Chunk<sample> *>(row + x);
            TW_UNROLL
            for (int i = 0; i < run; i++)
                rows[k][1 + i] = own[i];
            rows[k][0] = row[max(x - 1, 0)];
            rows[k][run + 1] = row[min(x + run, in.width - 1)];
        }
        if (in_red_row)
            green_parity ? interpolate<true, 1>(rows, out) : interpolate<true, 0>(rows, out);
        else
            green_parity ? interpolate<false, 1>(rows, out) : interpolate<false, 0>(rows, out);

        TW_UNROLL
        for (int c = 0; c < 3; c++)
            out[c] = x == 0 ? out[3 + c] : out[c];
        if (x + run >= in.width) {
            const auto row = [&](int dy) { return row_of<sample>(in, inner_y + dy) + in.width - 3; };
            sample last[3];
            tw_demosaic_pixel(row(-1), row(0), row(1), in_red_row, (in.width & 1) == green_parity, last);
            TW_UNROLL
            for (int i = 0; i < 3 * run; i++)
                out[i] = x + i / 3 == in.width - 1 ? last[i % 3] : out[i];
        }
        return DemosaicMaker::Result::of(out);
    }
};

} // namespace

void tw_cuda_demosaic(tw_launch *launch) {
    with_type(launch->out.type, [&](auto type) {
        launch_spans(*launch,
                     DemosaicMaker<decltype(type)>{{}, launch->in[0], args_of<tw_demosaic_args>(*launch)});
    });
}
