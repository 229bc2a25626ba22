// A comparison as a table for people: a column for each engine that ran.
#include "jobs/formatting.h"
#include "jobs/report.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace twinframe {
namespace {

class ReportTable {
public:
    using Cell = std::function<QString(const tw_measurement &)>;

    explicit ReportTable(const Comparison &comparison) {
        for (const tw_measurement &measurement : comparison.measurements)
            if (ran(measurement))
                columns_.push_back(&measurement);
    }

    bool isEmpty() const { return columns_.empty(); }
    const Rows &rows() const { return rows_; }

    void heading(const QString &title) { rows_.push_back({title}); }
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
    Rows rows_;
};

QString stageCell(const tw_measurement &measurement, int stage, int stageCount) {
    const int first = fusedGroup(measurement, stage, stageCount).first;
    return first < stage ? QString("fused with %1").arg(first + 1)
                         : formatDuration(measurement.stages[stage].compute_us.median);
}

QString leadCell(const Measurements &measurements) {
    const int count = int(measurements.size());
    const tw_measurement *gpu = tw_champion(measurements.data(), count, TW_DEVICE);
    const tw_measurement *cpu = tw_champion(measurements.data(), count, TW_HOST);
    if (!gpu || !cpu)
        return "-";
    const double ratio = cpu->end_to_end_us.median / gpu->end_to_end_us.median;
    switch (tw_lead_of(gpu->end_to_end_us, cpu->end_to_end_us)) {
    case TW_FIRST_LEADS:
        return QString("GPU, %1x").arg(ratio, 0, 'f', 1);
    case TW_SECOND_LEADS:
        return QString("CPU, %1x").arg(1 / ratio, 0, 'f', 1);
    default:
        return "unclear";
    }
}

QString paragraph(const QStringList &lines) {
    return lines.isEmpty() ? QString() : lines.join('\n') + "\n\n";
}

QString tableText(const Rows &rows) {
    Rows spaced;
    for (const QStringList &row : rows) {
        if (row.size() == 1)
            spaced.emplace_back();
        spaced.push_back(row);
    }
    return rows.empty() ? QString() : alignColumns(spaced) + '\n';
}

} // namespace

Rows figureRows(const Comparison &comparison) {
    ReportTable table(comparison);
    if (table.isEmpty())
        return {};
    table.row("", [](const tw_measurement &m) { return m.engine->name; });
    table.summary("End to end, host to host", &tw_measurement::end_to_end_us);
    table.row("  host memory", [](const tw_measurement &m) { return m.pinned ? "pinned" : "pageable"; });
    if (tw_champion(comparison.measurements.data(), int(comparison.measurements.size()), TW_DEVICE)) {
        table.transfer("  upload, median", &tw_measurement::upload_us);
        table.transfer("  download, median", &tw_measurement::download_us);
    }
    table.summary("Compute, data resident", &tw_measurement::compute_us);
    if (!comparison.stages.isEmpty())
        table.heading("Stages, median");
    for (int stage = 0; stage < comparison.stages.size(); ++stage)
        table.row(QString("  %1 %2").arg(stage + 1).arg(comparison.stages[stage]),
                  [&](const tw_measurement &m) { return stageCell(m, stage, comparison.stages.size()); });
    table.heading("First call only");
    table.duration("  start", &tw_measurement::start_us);
    table.duration("  prepare", &tw_measurement::prepare_us);
    table.duration("  first frame", &tw_measurement::first_run_us);
    // There is none where cpu lacks a stage.
    if (std::ranges::any_of(comparison.measurements,
                            [](const tw_measurement &m) { return std::isnan(m.difference.largest); }))
        return table.rows();
    table.heading("Difference from cpu");
    table.row("  largest", [](const tw_measurement &m) { return QString::number(m.difference.largest); });
    table.row("  pixels that differ",
              [](const tw_measurement &m) { return formatShare(m.difference.share); });
    return table.rows();
}

Rows sweepRows(const Sweep &sweep) {
    Rows rows{{"Size"}};
    for (const SweepPoint &point : sweep.points)
        rows.push_back({formatSize(point.size)});
    const auto addColumn = [&](const QString &title, const auto &cell) {
        rows[0] << title;
        for (size_t index = 0; index < sweep.points.size(); ++index)
            rows[index + 1] << cell(sweep.points[index].measurements);
    };
    for (const size_t engine : sweep.enginesThatRan())
        addColumn(sweep.points.front().measurements[engine].engine->name, [engine](const Measurements &all) {
            return ran(all[engine]) ? formatDuration(all[engine].end_to_end_us.median) : "-";
        });
    if (sweep.hasGpu)
        addColumn("Faster", leadCell);
    return rows;
}

QString comparisonAsText(const Comparison &comparison) {
    const Machine &machine = comparison.machine;
    QStringList head{QString("Input: %1 (%2)").arg(comparison.input, formatShape(comparison.shape)),
                     QString("CPU: %1, %2 cores").arg(machine.cpu, QString::number(machine.cores))};
    if (!machine.gpu.isEmpty())
        head << "GPU: " + machine.gpu;
    head << QString("Method: benchmark, back to back; CPU threads: %1")
                .arg(comparison.threads > 0 ? QString::number(comparison.threads) : "every core");
    QString text =
        paragraph(head) + tableText(figureRows(comparison)) + paragraph(absences(comparison.measurements));
    if (const std::optional<Sweep> &sweep = comparison.sweep; sweep && !sweep->enginesThatRan().empty())
        text += "Size sweep, median end to end\n" + tableText(sweepRows(*sweep)) + paragraph(sweep->gaps());
    return text + "Verdict\n  " + (QStringList(comparison.verdict) + findings(comparison)).join("\n  ") +
           '\n';
}

} // namespace twinframe
