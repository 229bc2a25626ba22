#include "ops/geometry.h"
#include "pixels.cuh"

namespace {

template <typename sample, int channels>
struct WarpMaker : ColumnMaker<sample, channels> {
    static constexpr int count = WarpMaker::rows;
    tw_plane in;
    tw_warp_args args;

    template <tw_warp_kind kind>
    TW_DEVICE_CODE void locate(int x, int y, tw_position (&positions)[count]) const {
        TW_UNROLL
        for (int i = 0; i < count; i++)
            positions[i] = tw_warp_position(&args, kind, x, double(y) + i);
    }

    TW_DEVICE_CODE void operator()(int x, int y, int, typename WarpMaker::Pixels &out) const {
        tw_position positions[count];
        args.kind == TW_AFFINE        ? locate<TW_AFFINE>(x, y, positions)
        : args.kind == TW_PERSPECTIVE ? locate<TW_PERSPECTIVE>(x, y, positions)
                                      : locate<TW_LENS>(x, y, positions);
        TW_UNROLL
        for (int i = 0; i < count; i++) {
            const int left = positions[i].x >> 5, top = positions[i].y >> 5;
            const sample *first =
                reinterpret_cast<const sample *>(in.data + ptrdiff_t(top) * int(in.stride)) +
                ptrdiff_t(left) * channels;
            sample corners[4][channels];
            TW_UNROLL
            for (int k = 0; k < 4; k++) {
                const bool is_inside = unsigned(left + k % 2) < unsigned(in.width) &&
                                       unsigned(top + k / 2) < unsigned(in.height);
                const sample *pixel = reinterpret_cast<const sample *>(reinterpret_cast<const char *>(first) +
                                                                       k / 2 * in.stride) +
                                      k % 2 * channels;
                TW_UNROLL
                for (int c = 0; c < channels; c++)
                    corners[k][c] = is_inside ? pixel[c] : sample(0);
            }
            TW_UNROLL
            for (int c = 0; c < channels; c++)
                out[i][c] =
                    tw_warp_mix(corners[0][c], corners[1][c], corners[2][c], corners[3][c], positions[i]);
        }
    }
};

} // namespace

void tw_cuda_warp(tw_launch *launch) {
    with_format(launch->out, [&](auto type, auto channels) {
        launch_columns(
            *launch, WarpMaker<decltype(type), channels>{{}, launch->in[0], args_of<tw_warp_args>(*launch)});
    });
}
