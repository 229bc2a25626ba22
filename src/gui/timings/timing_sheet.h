// Live and benchmark figures in the one form that the table and the bars show.
#pragma once

#include "gui/timings/live_figures.h"
#include "jobs/compare.h"
#include "jobs/plot.h"

namespace twinframe {

struct TimingSheet {
    QStringList stages;
    // An engine without figures has the reason as its failure.
    Measurements measurements;
    std::vector<int> comparedFrames; // for each of them
};

TimingSheet sheetOf(const LiveFigures &figures);
TimingSheet sheetOf(const Comparison &comparison);

// The verdict's sentence from live figures, or why there is none yet.
QString liveVerdict(const LiveFigures &figures);
// The last seconds' end-to-end times, with each engine's median and p99.
Plot latencyPlot(const LiveFigures &figures);

} // namespace twinframe
