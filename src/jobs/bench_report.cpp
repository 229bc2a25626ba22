// The benchmark's rows as text and as JSON.
#include "jobs/bench.h"
#include "jobs/formatting.h"
#include "jobs/summary_json.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>
#include <cmath>

namespace twinframe {
namespace {

QString heading(const Bench &bench, const QString &measure) {
    if (measure == "gpu")
        return bench.gpu + ", input and output on the device. The floor is a device copy of the same bytes.";
    if (measure == "stream")
        return bench.gpu +
               ", each frame of a stream from pinned memory. The floor is the bus's time for a frame.";
    if (measure == "cpu")
        return QString("The CPU, with %1 threads.").arg(bench.threads);
    return QString("%1, end to end from %2 memory. The floor is the pinned upload and download at once.")
        .arg(bench.gpu, measure);
}

QString timeCell(tw_summary time) {
    return time.count ? formatDuration(time.median) : "-";
}

QString meanLine(const std::vector<BenchRow> &rows, const QString &which,
                 const std::function<bool(const BenchRow &)> &counts) {
    double logSum = 0, lowest = INFINITY;
    int count = 0;
    for (const BenchRow &row : rows)
        if (row.ratio() > 0 && counts(row)) {
            logSum += std::log(row.ratio());
            lowest = std::min(lowest, row.ratio());
            ++count;
        }
    if (count == 0)
        return {};
    return QString("Geometric mean %1x, lowest %2x, over %3 %4.\n")
        .arg(std::exp(logSum / count), 0, 'f', 2)
        .arg(lowest, 0, 'f', 2)
        .arg(count)
        .arg(which);
}

QString section(const Bench &bench, const std::vector<BenchRow> &rows) {
    const BenchRow &first = rows.front();
    std::vector<QStringList> cells = {
        {"", "ours", "p99", "samples", first.peerName, "ratio", "floor", "share"}};
    for (const BenchRow &row : rows)
        cells.push_back({row.name.section(", ", 0, -2), timeCell(row.ours),
                         row.ours.count ? formatDuration(row.ours.p99) : "-", QString::number(row.ours.count),
                         timeCell(row.peer),
                         row.ratio() > 0 ? QString::number(row.ratio(), 'f', 2) + 'x' : "-",
                         timeCell(row.floor),
                         row.floorShare() > 0 ? QString::number(100 * row.floorShare(), 'f', 0) + '%' : "-"});
    QStringList lines = alignColumns(cells).split('\n', Qt::SkipEmptyParts);
    for (size_t i = 0; i < rows.size(); ++i)
        if (!rows[i].note.isEmpty())
            lines[int(i) + 1] += "  " + rows[i].note;
    QString text = heading(bench, first.measure) + '\n' + lines.join('\n') + '\n' +
                   meanLine(rows, "rows", [](const BenchRow &) { return true; });
    if (first.measure == "gpu")
        text += meanLine(rows, "rows where npp takes over 4x the floor",
                         [](const BenchRow &row) { return row.peer.median > 4 * row.floor.median; });
    return text;
}

QJsonValue figureOrNull(double value) {
    return value > 0 ? QJsonValue(std::round(value * 1000) / 1000) : QJsonValue();
}

QJsonValue timeOrNull(tw_summary time) {
    return time.count ? asJson(time) : QJsonValue();
}

} // namespace

QString benchAsText(const Bench &bench) {
    QString text = QString("Benchmark on %1: medians, back to back, with cold caches; the worst row first.\n")
                       .arg(bench.input);
    if (bench.gpu.isEmpty())
        text += QString("No GPU rows: %1.\n").arg(bench.withoutGpu);
    for (auto first = bench.rows.begin(); first != bench.rows.end();) {
        const auto end = std::find_if(first, bench.rows.end(),
                                      [&](const BenchRow &row) { return row.measure != first->measure; });
        text += '\n' + section(bench, {first, end});
        first = end;
    }
    return text;
}

QString benchAsJson(const Bench &bench) {
    QJsonArray rows;
    for (const BenchRow &row : bench.rows)
        rows.append(QJsonObject{{"name", row.name},
                                {"measure", row.measure},
                                {"peer", row.peerName},
                                {"ours_us", timeOrNull(row.ours)},
                                {"peer_us", timeOrNull(row.peer)},
                                {"floor_us", timeOrNull(row.floor)},
                                {"ratio", figureOrNull(row.ratio())},
                                {"floor_share", figureOrNull(row.floorShare())},
                                {"failed", row.failed},
                                {"note", row.note}});
    return QJsonDocument(QJsonObject{{"input", bench.input},
                                     {"gpu", bench.gpu.isEmpty() ? QJsonValue() : bench.gpu},
                                     {"threads", bench.threads},
                                     {"rows", rows}})
        .toJson();
}

} // namespace twinframe
