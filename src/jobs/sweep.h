// One pipeline's times against image size, and what they add up to.
#pragma once

#include <twinframe/measure.h>

#include <QSize>
#include <QStringList>

#include <optional>
#include <vector>

namespace twinframe {

using Measurements = std::vector<tw_measurement>;

inline bool ran(const tw_measurement &measurement) {
    return measurement.failure.status == TW_OK;
}

inline double pixelsOf(QSize size) {
    return double(size.width()) * size.height();
}

struct SweepPoint {
    QSize size;
    Measurements measurements; // the same engines at every point
};

struct Crossing {
    QSize size;
    QString fasterBelow, fasterAbove; // "gpu" and "cpu", or without a GPU the names of two CPU engines
};

struct Sweep {
    std::vector<SweepPoint> points; // by rising size
    bool complete = false;          // false while it runs, and once it has been cancelled
    bool hasGpu = false;
    std::vector<Crossing> crossings;
    // The size from which the GPU leads for good, where the CPU led below it.
    std::optional<QSize> breakEven;
    QString summary;

    // Also brings the conclusions up to date.
    void add(SweepPoint point);
    // At any size, as indices into a point's measurements.
    std::vector<size_t> enginesThatRan() const;
    // Why an engine that ran at some sizes has no figure at others: a line for each reason.
    QStringList gaps() const;
};

// From 80x45 to 7680x4320 in pixel count, in the frame's proportions, less any close to its own size.
std::vector<QSize> sweepSizes(tw_shape frame);

} // namespace twinframe
