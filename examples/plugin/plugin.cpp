// The operator's description, from which Twinframe makes its form, and its CPU half.
#include "hot_pixels.h"

#include <algorithm>
#include <cstdint>

namespace {

// Called once for each input shape and set of values, before any pixels.
const char *prepare(tw_plugin_stage *stage) {
    // In a Bayer mosaic the nearest samples of the same colour lie two away.
    stage->radius = stage->values[Sensor] == 0 ? 1 : 2;
    if (std::min(stage->input.width, stage->input.height) < 2 * stage->radius)
        return "the image is too small for its pixels to have neighbours";
    stage->values[Margin] = std::min(stage->values[Margin], stage->input.type == TW_U8 ? 255.0 : 65535.0);
    return nullptr;
}

template <typename Sample>
void mendRows(const tw_plugin_work &work) {
    const int channels = work.stage.input.channel_count;
    const int step = work.stage.radius * channels, count = work.stage.input.width * channels;
    const auto margin = Sample(work.stage.values[Margin]);
    for (int y = work.top; y < work.bottom; ++y) {
        const Rows<Sample> rows = rowsAround<Sample>(work, y);
        auto *out = static_cast<Sample *>(tw_plugin_row(&work.output, y));
        // The ends are done apart, which leaves the middle free of branches for the compiler to vectorise.
        for (int x = step; x < count - step; ++x)
            out[x] = mended(rows, x - step, x, x + step, margin);
        for (int i = 0; i < step; ++i)
            for (const int x : {i, count - 1 - i})
                out[x] = mended(rows, before(x, step), x, after(x, step, count), margin);
    }
}

// Twinframe shares the rows out among its threads.
void mendOnCpu(const tw_plugin_work *work) {
    if (work->stage.input.type == TW_U8)
        mendRows<uint8_t>(*work);
    else
        mendRows<uint16_t>(*work);
}

tw_plugin_operator describe() {
    static const char *const sensors[] = {"plain", "bayer", nullptr};
    tw_plugin_operator op{};
    op.name = "hot-pixels";
    op.help = "Dims single pixels that are far brighter than all their neighbours.";
    op.parameters[Margin] = {
        "margin", "How much brighter a pixel may be.", TW_PLUGIN_INTEGER, 20, 0, 65535, "levels", nullptr};
    op.parameters[Sensor] = {
        "sensor", "A Bayer mosaic is mended colour by colour.", TW_PLUGIN_CHOICE, 0, 0, 0, nullptr, sensors};
    op.types = 1U << TW_U8 | 1U << TW_U16;
    op.channels = 1U << TW_GRAY | 1U << TW_RGB | 1U << TW_BGR;
    op.prepare = prepare;
    op.cpu = mendOnCpu;
#ifdef WITH_CUDA
    op.gpu = mendOnGpu;
#endif
    return op;
}

} // namespace

const tw_plugin *twinframe_plugin() {
    static const tw_plugin_operator op = describe();
    static const tw_plugin plugin = {TW_PLUGIN_VERSION, 1, &op};
    return &plugin;
}
