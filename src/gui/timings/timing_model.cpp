#include "gui/timings/timing_model.h"

#include "jobs/formatting.h"

#include <QColor>
#include <QFont>

#include <algorithm>

namespace twinframe {
namespace {

constexpr QChar noFigure(0x2013);

// Translucent, so that it suits light and dark palettes.
QColor tint(const QString &name, int alpha) {
    QColor colour(name);
    colour.setAlpha(alpha);
    return colour;
}

// As rich text, a tip wraps, and a reason that quotes the pipeline stays text.
QVariant asTip(const QString &text) {
    return text.isEmpty() ? QVariant() : "<p>" + text.toHtmlEscaped();
}

} // namespace

void TimingModel::setSheet(TimingSheet sheet) {
    const auto isSameColumn = [](const tw_measurement &a, const tw_measurement &b) {
        return a.engine == b.engine && ran(a) == ran(b);
    };
    const Measurements &before = sheet_.measurements, &after = sheet.measurements;
    if (sheet.stages != sheet_.stages ||
        !std::equal(before.begin(), before.end(), after.begin(), after.end(), isSameColumn)) {
        beginResetModel();
        sheet_ = std::move(sheet);
        endResetModel();
    } else if (!after.empty()) {
        sheet_ = std::move(sheet);
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
}

int TimingModel::stageAt(int row) const {
    return kindAt(row) == Stage ? row - Stage : -1;
}

int TimingModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() || sheet_.measurements.empty() ? 0 : FirstRun + sheet_.stages.size();
}

int TimingModel::columnCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : int(sheet_.measurements.size());
}

QVariant TimingModel::data(const QModelIndex &index, int role) const {
    const bool excused = isExcused(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return cell(index.row(), size_t(index.column())).text;
    case Qt::ToolTipRole:
        return asTip(cell(index.row(), size_t(index.column())).tip);
    case Qt::BackgroundRole:
        return cell(index.row(), size_t(index.column())).tint;
    case Qt::TextAlignmentRole:
        return int(excused ? Qt::AlignLeft | Qt::AlignTop : Qt::AlignRight | Qt::AlignVCenter);
    case Qt::FontRole: {
        QFont font;
        font.setBold(!excused && index.row() == Median);
        font.setItalic(excused);
        return font;
    }
    default:
        return {};
    }
}

QVariant TimingModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Vertical)
        return role == Qt::DisplayRole   ? title(section).text
               : role == Qt::ToolTipRole ? asTip(title(section).tip)
                                         : QVariant();
    if (section < 0 || section >= columnCount() || role != Qt::DisplayRole)
        return {};
    return sheet_.measurements[size_t(section)].engine->name;
}

TimingModel::Kind TimingModel::kindAt(int row) const {
    return Kind(row < Stage ? row : std::max<int>(Stage, row - sheet_.stages.size() + 1));
}

TimingModel::Cell TimingModel::title(int row) const {
    switch (kindAt(row)) {
    case Median:
        return {tr("End to end"),
                tr("The median time from the frame in host memory to its result in host memory.")};
    case P99:
        return {tr("p99"), tr("99 of 100 frames take no longer than this, end to end.")};
    case Agreement:
        return {tr("Against cpu"), tr("The largest difference from the cpu engine's result, in the image's "
                                      "units, and the share of pixels that differ.")};
    case Stage:
        return {QString("%1 %2").arg(stageAt(row) + 1).arg(sheet_.stages[stageAt(row)]),
                tr("Median compute time, from runs that are not counted end to end.")};
    case Runs:
        return {tr("Runs"), tr("How many runs the end-to-end figures are of.")};
    case Memory:
        return {tr("Memory"),
                tr("Whether the frames were in pinned host memory, which a GPU copies faster.")};
    default:
        return {tr("First run"), tr("It carries one-time costs, so it is in no other figure.")};
    }
}

TimingModel::Cell TimingModel::cell(int row, size_t column) const {
    const tw_measurement &m = sheet_.measurements[column];
    if (!ran(m))
        return row == 0 ? Cell{m.failure.message, m.failure.message} : Cell{};
    const bool hasRuns = m.end_to_end_us.count > 0;
    const auto time = [](double microseconds) {
        return Cell{microseconds > 0 ? formatDuration(microseconds) : noFigure};
    };
    switch (kindAt(row)) {
    case Median:
        return time(m.end_to_end_us.median);
    case P99:
        return time(m.end_to_end_us.p99);
    case Agreement:
        return agreementCell(column);
    case Stage:
        return stageCell(m, stageAt(row));
    case Runs:
        return {QString::number(m.end_to_end_us.count)};
    case Memory:
        return {!hasRuns ? noFigure : m.pinned ? tr("pinned") : tr("pageable")};
    default:
        return time(m.first_run_us);
    }
}

TimingModel::Cell TimingModel::agreementCell(size_t column) const {
    const tw_measurement &m = sheet_.measurements[column];
    const int frames = sheet_.comparedFrames[column];
    if (m.engine == tw_cpu_engine())
        return {tr("reference")};
    if (frames == 0)
        return {noFigure, tr("No frame has been through both this engine and cpu yet.")};
    if (m.difference.largest == 0)
        return {tr("identical"), tr("Frames compared: %1.").arg(frames)};
    const double percent = 100 * m.difference.share;
    const QString share =
        percent < 0.01 ? "<.01" : QString::number(percent, 'f', int(percent < 1) + int(percent < 10));
    const QString largest = QString::number(m.difference.largest, 'g', m.difference.largest < 100 ? 2 : 5);
    const QString both = tr("%1 in %2%").arg(largest, share);
    constexpr int longestThatFits = 12;
    return {both.size() <= longestThatFits ? both : tr("by %1").arg(largest),
            tr("The largest difference is %1, and up to %2 of the pixels differ. Frames compared: %3.")
                .arg(QString::number(m.difference.largest), formatShare(m.difference.share),
                     QString::number(frames)),
            tint("#e0b000", 70)};
}

TimingModel::Cell TimingModel::stageCell(const tw_measurement &measurement, int stage) const {
    const tw_summary time = measurement.stages[stage].compute_us;
    if (time.count == 0)
        return {noFigure};
    const auto [first, count] = fusedGroup(measurement, stage, sheet_.stages.size());
    const QString tip = tr("p99 %1; runs: %2.").arg(formatDuration(time.p99)).arg(time.count);
    if (time.p99 == 0)
        return {tr("no work"), tr("It changes nothing here, or nothing uses its result.")};
    if (count == 1)
        return {formatDuration(time.median), tip};
    return {first == stage ? formatDuration(time.median) : QChar(0x2191) + tr(" fused"),
            tr("Stages %1 to %2 run as one, and share this time. ").arg(first + 1).arg(first + count) + tip,
            tint(engineColour(measurement.engine), measurement.stages[stage].fused_group % 2 ? 75 : 45)};
}

} // namespace twinframe
