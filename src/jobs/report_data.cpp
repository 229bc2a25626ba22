// A comparison as JSON and CSV. An engine that did not run has its reason and no figure.
#include "jobs/formatting.h"
#include "jobs/report.h"
#include "jobs/summary_json.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>
#include <limits>

namespace twinframe {
namespace {

struct Field {
    QString name;
    QJsonValue value;
    bool isSummary = false; // takes three columns of the CSV
};

std::vector<Field> fields(const tw_measurement &m) {
    const auto figure = [&m](const QJsonValue &value) {
        return ran(m) && !std::isnan(value.toDouble()) ? value : QJsonValue();
    };
    const auto transfer = [&](tw_summary summary) {
        return m.engine->memory == TW_DEVICE ? figure(asJson(summary)) : QJsonValue();
    };
    // JSON has no infinity, and null would read as "not measured".
    const double largest = std::min(m.difference.largest, std::numeric_limits<double>::max());
    return {{"name", m.engine->name},
            {"available", ran(m)},
            {"reason", ran(m) ? "" : m.failure.message},
            {"pinned", figure(m.pinned)},
            {"end_to_end_us", figure(asJson(m.end_to_end_us)), true},
            {"compute_us", figure(asJson(m.compute_us)), true},
            {"upload_us", transfer(m.upload_us), true},
            {"download_us", transfer(m.download_us), true},
            {"start_us", figure(toNanosecond(m.start_us))},
            {"prepare_us", figure(toNanosecond(m.prepare_us))},
            {"first_run_us", figure(toNanosecond(m.first_run_us))},
            {"max_difference", figure(largest)},
            {"differing_share", figure(m.difference.share)}};
}

QString asCell(const QJsonValue &value) {
    return value.isDouble() ? formatNumber(value.toDouble()) : value.toVariant().toString();
}

QJsonArray enginesJson(const Measurements &measurements, const QStringList &stageNames) {
    QJsonArray engines;
    for (const tw_measurement &measurement : measurements) {
        QJsonObject engine;
        for (const Field &field : fields(measurement))
            engine[field.name] = field.value;
        QJsonArray stages;
        for (int stage = 0; ran(measurement) && stage < stageNames.size(); ++stage)
            stages << QJsonObject{{"name", stageNames[stage]},
                                  {"compute_us", asJson(measurement.stages[stage].compute_us)},
                                  {"fused_group", measurement.stages[stage].fused_group}};
        engine["stages"] = stages;
        engine["note"] = measurement.note;
        engines << engine;
    }
    return engines;
}

QJsonObject sizeJson(QSize size) {
    return {{"width", size.width()}, {"height", size.height()}, {"pixels", pixelsOf(size)}};
}

QJsonObject sweepJson(const Sweep &sweep) {
    QJsonArray sizes, crossings;
    for (const SweepPoint &point : sweep.points) {
        QJsonObject size = sizeJson(point.size);
        size["engines"] = enginesJson(point.measurements, {});
        sizes << size;
    }
    for (const Crossing &crossing : sweep.crossings) {
        QJsonObject entry = sizeJson(crossing.size);
        entry["faster_below"] = crossing.fasterBelow;
        entry["faster_above"] = crossing.fasterAbove;
        crossings << entry;
    }
    return {{"sizes", sizes},
            {"crossings", crossings},
            {"break_even", sweep.breakEven ? sizeJson(*sweep.breakEven) : QJsonValue()},
            {"complete", sweep.complete},
            {"summary", sweepSentence(sweep)}};
}

// A row's cells, each under its column's name.
std::vector<Field> csvFields(const Comparison &comparison, const SweepPoint &point, const tw_measurement &m) {
    std::vector<Field> row;
    for (const Field &field : fields(m)) {
        if (!field.isSummary)
            row.push_back(field);
        else
            for (const char *part : {"median", "p99", "count"})
                row.push_back({field.name + '_' + part, field.value[part]});
    }
    const bool isOwnSize = point.size == QSize(comparison.shape.width, comparison.shape.height);
    const auto ownOnly = [isOwnSize](const QJsonValue &value) { return isOwnSize ? value : QJsonValue(); };
    row.insert(row.end(), {{"method", "benchmark"},
                           {"input", comparison.input},
                           {"width", point.size.width()},
                           {"height", point.size.height()}});
    for (int stage = 0; stage < comparison.stages.size(); ++stage) {
        const QString prefix = QString("stage_%1_").arg(stage + 1);
        const auto figure = [&](double value) { return ran(m) ? ownOnly(value) : QJsonValue(); };
        row.insert(row.end(),
                   {{prefix + "name", comparison.stages[stage]},
                    {prefix + "fused_group", figure(m.stages[stage].fused_group)},
                    {prefix + "us_median", figure(toNanosecond(m.stages[stage].compute_us.median))}});
    }
    row.push_back({"warning", ownOnly(loadWarning(comparison))});
    row.push_back({"verdict", ownOnly(comparison.verdict)});
    if (comparison.sweep)
        row.push_back({"sweep_summary", ownOnly(sweepSentence(*comparison.sweep))});
    return row;
}

} // namespace

QString comparisonAsJson(const Comparison &comparison) {
    const Machine &machine = comparison.machine;
    const QJsonObject input{{"name", comparison.input},
                            {"width", comparison.shape.width},
                            {"height", comparison.shape.height},
                            {"type", tw_type_name(comparison.shape.type)},
                            {"channels", tw_channels_name(comparison.shape.channels)},
                            {"frame_rate", comparison.frameRate > 0 ? comparison.frameRate : QJsonValue()}};
    return QJsonDocument({{"input", input},
                          {"pipeline", comparison.pipeline},
                          {"method", "benchmark"},
                          {"date", comparison.date.toString(Qt::ISODate)},
                          {"threads", comparison.threads},
                          {"cpu", machine.cpu},
                          {"cores", machine.cores},
                          {"gpu", machine.gpu.isEmpty() ? QJsonValue() : machine.gpu},
                          {"other_load", comparison.otherLoad ? std::round(*comparison.otherLoad * 100) / 100
                                                              : QJsonValue()},
                          {"system", machine.system},
                          {"software", machine.software},
                          {"engines", enginesJson(comparison.measurements, comparison.stages)},
                          {"verdict", comparison.verdict},
                          {"sweep", comparison.sweep ? sweepJson(*comparison.sweep) : QJsonValue()}})
        .toJson();
}

QString comparisonAsCsv(const Comparison &comparison) {
    const std::vector<SweepPoint> alone{
        {{comparison.shape.width, comparison.shape.height}, comparison.measurements}};
    QStringList header;
    QString rows;
    for (const SweepPoint &point : comparison.sweep ? comparison.sweep->points : alone)
        for (const tw_measurement &measurement : point.measurements) {
            header.clear();
            QStringList cells;
            for (const Field &field : csvFields(comparison, point, measurement)) {
                header << field.name;
                cells << asCell(field.value);
            }
            rows += csvLine(cells);
        }
    return csvLine(header) + rows;
}

} // namespace twinframe
