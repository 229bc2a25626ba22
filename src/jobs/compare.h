// One frame timed on several engines.
#pragma once

#include "jobs/engines.h"
#include "jobs/error.h"
#include "jobs/pipeline.h"

#include <twinframe/measure.h>

namespace twinframe {

struct Comparison {
    QString input;
    tw_shape shape{};
    int threads = 0; // of the CPU engines; 0 is every core
    QString gpu;     // empty when no engine used one
    QStringList stages;
    std::vector<tw_measurement> measurements;
    QString verdict;

    // An engine that is unavailable or lacks a stage is a finding; one whose run broke is a failure.
    ExitStatus exitStatus() const;
};

// Measures the input's first frame.
Comparison compare(tw_context *context, const Pipeline &pipeline, const QString &input,
                   const Engines &engines, const tw_measure_options &options);

QString comparisonAsText(const Comparison &comparison);
QString comparisonAsJson(const Comparison &comparison);
QString comparisonAsCsv(const Comparison &comparison);

} // namespace twinframe
