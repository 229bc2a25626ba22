// The operator's arithmetic. Both compilers read this one copy, so the CPU and the GPU cannot drift apart.
#pragma once

#include <twinframe/plugin.h>

// Places in tw_plugin_stage::values, in the order of the parameters in plugin.cpp.
enum { Margin, Sensor };

template <typename Sample>
struct Rows {
    const Sample *above, *own, *below;
};

// A neighbour past an edge is replaced by the one on the other side.
TW_PLUGIN_SHARED int before(int i, int step) {
    return i >= step ? i - step : i + step;
}
TW_PLUGIN_SHARED int after(int i, int step, int count) {
    return i + step < count ? i + step : i - step;
}

template <typename Sample>
TW_PLUGIN_SHARED Rows<Sample> rowsAround(const tw_plugin_work &work, int y) {
    const int step = work.stage.radius;
    return {static_cast<const Sample *>(tw_plugin_row(&work.input, before(y, step))),
            static_cast<const Sample *>(tw_plugin_row(&work.input, y)),
            static_cast<const Sample *>(tw_plugin_row(&work.input, after(y, step, work.stage.input.height)))};
}

template <typename Sample>
TW_PLUGIN_SHARED Sample larger(Sample a, Sample b) {
    return a > b ? a : b;
}

// A sample that outshines all eight neighbours by more than the margin takes the brightest one's value.
template <typename Sample>
TW_PLUGIN_SHARED Sample mended(Rows<Sample> rows, int left, int x, int right, Sample margin) {
    const Sample above = larger(larger(rows.above[left], rows.above[x]), rows.above[right]);
    const Sample below = larger(larger(rows.below[left], rows.below[x]), rows.below[right]);
    const Sample brightest = larger(larger(above, below), larger(rows.own[left], rows.own[right]));
    const Sample own = rows.own[x];
    return Sample(larger(own, brightest) - brightest) > margin ? brightest : own;
}

int mendOnGpu(const tw_plugin_work *work, void *stream);
