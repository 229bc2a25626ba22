// The GPU half. Twinframe has uploaded the input, and will download the output.
#include "hot_pixels.h"

#include <cstdint>

// A thread makes one sample, and a warp 32 that lie side by side, so that its loads are coalesced. Rows go
// in the grid's x, which alone may exceed 65,535.
template <typename Sample>
__global__ void mend(tw_plugin_work work, Sample margin) {
    const int channels = work.stage.input.channel_count;
    const int step = work.stage.radius * channels, count = work.stage.input.width * channels;
    const int x = blockIdx.y * blockDim.x + threadIdx.x, y = work.top + blockIdx.x;
    if (x < count)
        static_cast<Sample *>(tw_plugin_row(&work.output, y))[x] =
            mended(rowsAround<Sample>(work, y), before(x, step), x, after(x, step, count), margin);
}

// It only queues. Waiting here would keep the kernel from overlapping the copies of other rows.
int mendOnGpu(const tw_plugin_work *work, void *stream) {
    constexpr int threads = 256;
    const tw_plugin_format &format = work->stage.input;
    const dim3 blocks(work->bottom - work->top,
                      (format.width * format.channel_count + threads - 1) / threads);
    const double margin = work->stage.values[Margin];
    if (format.type == TW_U8)
        mend<<<blocks, threads, 0, cudaStream_t(stream)>>>(*work, uint8_t(margin));
    else
        mend<<<blocks, threads, 0, cudaStream_t(stream)>>>(*work, uint16_t(margin));
    return cudaGetLastError();
}
