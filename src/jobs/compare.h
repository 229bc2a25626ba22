// One frame timed on several engines, at its own size and optionally at others.
#pragma once

#include "jobs/engines.h"
#include "jobs/error.h"
#include "jobs/machine.h"
#include "jobs/pipeline.h"
#include "jobs/sweep.h"
#include "media/frame.h"

#include <QDateTime>

#include <functional>

namespace twinframe {

using MeasureFunction = std::function<decltype(tw_measure)>;

struct CompareRequest {
    std::shared_ptr<const Pipeline> pipeline;
    QString input; // the name of the frame's source
    Frame frame;
    double frameRate = 0; // 0 for a still
    Engines engines;
    int threads = 0; // of the CPU engines; 0 is every core
    bool pageable = false;
    double seconds = 0;                      // to sample each engine for at each size; 0 is the default
    std::optional<std::vector<QSize>> sweep; // the sizes besides the frame's own
    MeasureFunction measure = tw_measure;
};

struct Comparison {
    QString input; // without a URL's secrets
    tw_shape shape{};
    double frameRate = 0;
    QString pipeline;
    QStringList stages;
    QStringList filesRead; // which no report may replace
    int threads = 0;
    Machine machine;
    QDateTime date;
    std::optional<double> otherLoad; // the share of the processor that other programs used, at the worst size

    Measurements measurements;
    QString verdict;
    std::optional<Sweep> sweep;

    // An engine that is unavailable or lacks a stage is a finding; one whose run broke is a failure.
    ExitStatus exitStatus() const;
};

struct CompareObserver {
    // Before each size. From the second on, `soFar` has its verdict.
    std::function<void(const Comparison &soFar, QSize next, int done, int total)> progress;
    std::function<bool()> cancelled; // asked from any thread
};

// Cancelled at the frame's own size, it throws with TW_CANCELLED; later, it returns an incomplete sweep.
Comparison compare(tw_context *context, const CompareRequest &request, const CompareObserver &observer = {});

// tw_verdict's sentence, and then the engines' notes.
QString verdictOf(const Pipeline *pipeline, const Measurements &measurements);
QStringList stageNames(const Pipeline &pipeline);
// The stages that run as one with `stage`: the first, and how many there are.
std::pair<int, int> fusedGroup(const tw_measurement &measurement, int stage, int stageCount);

} // namespace twinframe
