#include "ops/geometry.h"
#include "pixels.cuh"

namespace {

// `fixed_taps` is 0 where their number is known only at run time.
template <typename sample, int channels, int fixed_taps>
struct ResizeMaker : ColumnMaker<sample, channels> {
    tw_plane in, across, down;

    TW_DEVICE_CODE void operator()(int x, int y, int last_y, typename ResizeMaker::Pixels &out) const {
        const int taps_x = fixed_taps ? fixed_taps : across.height - 1,
                  taps_y = fixed_taps ? fixed_taps : down.height - 1;
        const int left = row_of<int>(across, 0)[x] * channels;
        TW_UNROLL
        for (int i = 0; i < ResizeMaker::rows; i++) {
            const int row = min(y + i, last_y), top = row_of<int>(down, 0)[row];
            float sums[channels] = {};
#pragma unroll(fixed_taps ? fixed_taps : 1)
            for (int tx = 0; tx < taps_x; tx++) {
                float columns[channels] = {};
#pragma unroll 2
                for (int ty = 0; ty < taps_y; ty++) {
                    const sample *pixel = row_of<sample>(in, top + ty) + left + tx * channels;
                    TW_UNROLL
                    for (int c = 0; c < channels; c++)
                        columns[c] = tw_resize_tap<sample>(columns[c], row_of<float>(down, 1 + ty)[row],
                                                           to_float(pixel[c]));
                }
                TW_UNROLL
                for (int c = 0; c < channels; c++)
                    sums[c] = tw_resize_tap<sample>(sums[c], row_of<float>(across, 1 + tx)[x], columns[c]);
            }
            TW_UNROLL
            for (int c = 0; c < channels; c++)
                out[i][c] = tw_saturate<sample>(sums[c]);
        }
    }
};

} // namespace

void tw_cuda_resize(tw_launch *launch) {
    const tw_plane *in = launch->in;
    with_format(launch->out, [&](auto type, auto channels) {
        if (in[1].height == 3 && in[2].height == 3)
            launch_columns(*launch, ResizeMaker<decltype(type), channels, 2>{{}, in[0], in[1], in[2]});
        else
            launch_columns(*launch, ResizeMaker<decltype(type), channels, 0>{{}, in[0], in[1], in[2]});
    });
}
