// A comparison as a table for people: a column for each engine that ran.
#include "jobs/compare.h"
#include "jobs/formatting.h"

#include <functional>

namespace twinframe {
namespace {

class ReportTable {
public:
    using Cell = std::function<QString(const tw_measurement &)>;

    explicit ReportTable(const Comparison &comparison) {
        for (const tw_measurement &measurement : comparison.measurements)
            if (measurement.failure.status == TW_OK)
                columns_.push_back(&measurement);
    }

    bool isEmpty() const { return columns_.empty(); }
    QString text() const { return alignColumns(rows_); }

    void heading(const QString &title) {
        rows_.emplace_back();
        rows_.push_back({title});
    }
    void row(const QString &title, const Cell &cell) {
        QStringList &cells = rows_.emplace_back(title);
        for (const tw_measurement *measurement : columns_)
            cells << cell(*measurement);
    }
    void duration(const QString &title, double tw_measurement::*figure) {
        row(title, [=](const tw_measurement &m) { return formatDuration(m.*figure); });
    }
    void summary(const QString &title, tw_summary tw_measurement::*figure) {
        heading(title);
        row("  median", [=](const tw_measurement &m) { return formatDuration((m.*figure).median); });
        row("  p99", [=](const tw_measurement &m) { return formatDuration((m.*figure).p99); });
        row("  samples", [=](const tw_measurement &m) { return QString::number((m.*figure).count); });
    }
    void transfer(const QString &title, tw_summary tw_measurement::*figure) {
        row(title, [=](const tw_measurement &m) {
            return m.engine->memory == TW_DEVICE ? formatDuration((m.*figure).median) : "-";
        });
    }

private:
    std::vector<const tw_measurement *> columns_;
    std::vector<QStringList> rows_;
};

QString stageCell(const tw_measurement &measurement, int stage) {
    int first = 0;
    while (measurement.stages[first].fused_group != measurement.stages[stage].fused_group)
        ++first;
    return first < stage ? QString("fused with %1").arg(first + 1)
                         : formatDuration(measurement.stages[stage].compute_us.median);
}

QString figures(const Comparison &comparison) {
    ReportTable table(comparison);
    if (table.isEmpty())
        return {};
    table.row("", [](const tw_measurement &m) { return m.engine->name; });
    table.summary("End to end, host to host", &tw_measurement::end_to_end_us);
    table.row("  host memory", [](const tw_measurement &m) { return m.pinned ? "pinned" : "pageable"; });
    if (!comparison.gpu.isEmpty()) {
        table.transfer("  upload, median", &tw_measurement::upload_us);
        table.transfer("  download, median", &tw_measurement::download_us);
    }
    table.summary("Compute, data resident", &tw_measurement::compute_us);
    if (!comparison.stages.isEmpty())
        table.heading("Stages, median");
    for (int stage = 0; stage < comparison.stages.size(); ++stage)
        table.row(QString("  %1 %2").arg(stage + 1).arg(comparison.stages[stage]),
                  [=](const tw_measurement &m) { return stageCell(m, stage); });
    table.heading("First call only");
    table.duration("  start", &tw_measurement::start_us);
    table.duration("  prepare", &tw_measurement::prepare_us);
    table.duration("  first frame", &tw_measurement::first_run_us);
    table.heading("Difference from cpu");
    table.row("  largest", [](const tw_measurement &m) { return QString::number(m.difference.largest); });
    table.row("  pixels that differ",
              [](const tw_measurement &m) { return formatShare(m.difference.share); });
    return table.text() + '\n';
}

} // namespace

QString comparisonAsText(const Comparison &comparison) {
    QString text = QString("Input: %1 (%2)\n").arg(comparison.input, formatShape(comparison.shape));
    if (!comparison.gpu.isEmpty())
        text += "GPU: " + comparison.gpu + '\n';
    text += QString("Method: benchmark, back to back; CPU threads: %1\n\n")
                .arg(comparison.threads > 0 ? QString::number(comparison.threads) : "every core");
    text += figures(comparison);
    for (const tw_measurement &measurement : comparison.measurements)
        if (measurement.failure.status != TW_OK)
            text +=
                QString("%1 did not run: %2\n").arg(measurement.engine->name, measurement.failure.message);
    return text + (text.endsWith("\n\n") ? "" : "\n") + "Verdict\n  " + comparison.verdict + '\n';
}

} // namespace twinframe
