// The core's objects with lifetimes and exceptions, so that a test reads as pipeline text and pictures.
#pragma once

#include "jobs/handles.h"
#include "support/check.h"
#include "support/placed.h"

#include <twinframe/twinframe.h>

#include <functional>
#include <map>

namespace twinframe::test {

/// Shared by all tests.
tw_context *context();

PipelineHandle parse(const QByteArray &text);

/// Pictures by the quoted paths of a pipeline.
using Files = std::map<QString, Picture>;

/// A pipeline planned for one shape.
class Planned {
public:
    Planned(const QString &text, tw_shape input, const Files &files = {}, bool unfused = false,
            const std::function<void(tw_pipeline *)> &attachOthers = {});

    const tw_plan *plan() const { return m_plan.get(); }
    int stageCount() const { return tw_pipeline_stage_count(m_pipeline.get()); }
    const tw_stage *stage(int index) const { return tw_pipeline_stage(m_pipeline.get(), index); }
    const tw_stage *lastStage() const { return stage(stageCount() - 1); }
    tw_shape shape(int image) const { return tw_plan_shape(plan(), image); }
    tw_shape output() const { return tw_plan_output(plan()); }
    Picture file(int index) const;
    const QString &text() const { return m_text; }
    /// Text, size and format, for a failure's message.
    const QString &subject() const { return m_subject; }

private:
    QString m_text, m_subject;
    PipelineHandle m_pipeline;
    PlanHandle m_plan;
};

using Table = std::vector<std::vector<double>>;

struct Result {
    QString subject;
    Picture picture;
    Table table;
    tw_report report{}; ///< its pointers last until the runner's next run
};

inline tw_runner_options withThreads(int threads) {
    tw_runner_options options{};
    options.threads = threads;
    return options;
}

class Runner {
public:
    Runner(const Planned &planned, const tw_engine *engine, const tw_runner_options &options = {});

    tw_runner *handle() const { return m_runner.get(); }
    /// Also checks that the input and the bytes around both images stay as they were.
    Result run(const Picture &frame, Placement placement = {}) { return run(frame, placement, placement); }
    Result run(const Picture &frame, Placement input, Placement output);

private:
    tw_shape m_output;
    QString m_subject;
    RunnerHandle m_runner;
};

Result runOnce(const tw_engine *engine, const QString &text, const Picture &frame, const Files &files = {});

/// Throws a Failure that gives the first row that differs. Centroids may differ in their last bits.
void expectSameTable(const Table &actual, const Table &expected, const QString &subject);

} // namespace twinframe::test
