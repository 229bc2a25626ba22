#include "warp.cuh"

#include "lens.cuh"

namespace {

// Where a neighbour may lie outside the image.
template <typename sample>
__device__ __noinline__ sample sample_at_rim(const tw_plane &in, tw_position at, int channel) {
    sample corners[4];
    TW_UNROLL
    for (int k = 0; k < 4; k++) {
        const int x = (at.x >> 5) + k % 2, y = (at.y >> 5) + k / 2;
        corners[k] = unsigned(x) < unsigned(in.width) && unsigned(y) < unsigned(in.height)
                         ? row_of<sample>(in, y)[x * in.channels + channel]
                         : sample(0);
    }
    return tw_warp_mix(corners[0], corners[1], corners[2], corners[3], at);
}

template <typename sample, int channels>
struct WarpMaker : ColumnMaker<sample, channels> {
    static constexpr int count = WarpMaker::rows;
    tw_plane in, column_parts, row_parts;
    tw_warp_args args;
    LensEstimate lens;

    TW_DEVICE_CODE void locate(int x, int y, int last_y, tw_position (&positions)[count]) const {
        if (args.kind == TW_AFFINE) {
            const tw_position column = row_of<tw_position>(column_parts, 0)[x];
            TW_UNROLL
            for (int i = 0; i < count; i++)
                positions[i] =
                    tw_affine_position(column, row_of<tw_position>(row_parts, 0)[min(y + i, last_y)]);
        } else if (args.kind == TW_PERSPECTIVE) {
            TW_UNROLL
            for (int i = 0; i < count; i++)
                positions[i] = tw_perspective_position(args.m, x, double(y) + i);
        } else if (!lens.locate(x, y, positions)) {
            TW_UNROLL
            for (int i = 0; i < count; i++)
                positions[i] = tw_lens_position(&args, x, double(y) + i);
        }
    }

    TW_DEVICE_CODE void operator()(int x, int y, int last_y, typename WarpMaker::Pixels &out) const {
        tw_position positions[count];
        locate(x, y, last_y, positions);
        // An affine warp moves one way down a column, so its ends speak for all of it.
        tw_position least = positions[0], most = least;
        TW_UNROLL
        for (int i = count - 1; i > 0 && (i == count - 1 || args.kind != TW_AFFINE); i--) {
            least = {min(least.x, positions[i].x), min(least.y, positions[i].y)};
            most = {max(most.x, positions[i].x), max(most.y, positions[i].y)};
        }
        if ((least.x | least.y) >= 0 && most.x >> 5 < in.width - 1 && most.y >> 5 < in.height - 1) {
            TW_UNROLL
            for (int i = 0; i < count; i++) {
                const char *row = row_of(in, positions[i].y >> 5);
                // Or the compiler multiplies for each of the two rows, and adds the image's address last.
                asm("" : "+l"(row));
                __builtin_assume(__isGlobal(row));
                mix_inside<sample, channels>(row, in.stride, positions[i].x >> 5, positions[i], out[i]);
            }
        } else if (most.x < -32 || most.y < -32 || least.x >> 5 >= in.width || least.y >> 5 >= in.height) {
            memset(out, 0, sizeof out);
        } else {
            mix_at_rim(positions, out);
        }
    }

    TW_DEVICE_CODE void mix_at_rim(const tw_position (&positions)[count],
                                   typename WarpMaker::Pixels &out) const {
        // Every pixel is first taken from inside, so that no branch stands between the loads.
        const unsigned last_left = in.width - 2, last_top = in.height - 2;
        if (in.width > 1 && in.height > 1)
            TW_UNROLL
        for (int i = 0; i < count; i++) {
            const unsigned left = positions[i].x >> 5, top = positions[i].y >> 5;
            const char *row = row_of(in, min(top, last_top));
            mix_inside<sample, channels>(row, in.stride, min(left, last_left), positions[i], out[i]);
        }
        TW_UNROLL
        for (int i = 0; i < count; i++) {
            const unsigned left = positions[i].x >> 5, top = positions[i].y >> 5;
            const bool touches = left + 1 <= unsigned(in.width) && top + 1 <= unsigned(in.height);
            if (left >= unsigned(in.width - 1) || top >= unsigned(in.height - 1))
                TW_UNROLL
            for (int c = 0; c < channels; c++)
                out[i][c] = touches ? sample_at_rim<sample>(in, positions[i], c) : sample(0);
        }
    }
};

} // namespace

void tw_cuda_warp(tw_launch *launch) {
    const tw_plane *in = launch->in;
    if (launch_patch_warp(*launch))
        return;
    const auto &args = args_of<tw_warp_args>(*launch);
    const LensEstimate lens(args, launch->out.width, launch->out.height);
    with_format(launch->out, [&](auto type, auto channels) {
        launch_columns(*launch, WarpMaker<decltype(type), channels>{{}, in[0], in[1], in[2], args, lens});
    });
}
