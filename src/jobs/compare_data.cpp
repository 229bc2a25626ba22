// A comparison as JSON and CSV. An engine that did not run has its reason and no figure.
#include "jobs/compare.h"
#include "jobs/formatting.h"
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
    const bool ran = m.failure.status == TW_OK;
    const auto figure = [ran](const QJsonValue &value) { return ran ? value : QJsonValue(); };
    const auto transfer = [&](tw_summary summary) {
        return m.engine->memory == TW_DEVICE ? figure(asJson(summary)) : QJsonValue();
    };
    // JSON has no infinity, and null would read as "not measured".
    const double largest = std::min(m.difference.largest, std::numeric_limits<double>::max());
    return {{"name", m.engine->name},
            {"available", ran},
            {"reason", ran ? "" : m.failure.message},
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

} // namespace

QString comparisonAsJson(const Comparison &comparison) {
    QJsonArray engines;
    for (const tw_measurement &measurement : comparison.measurements) {
        QJsonObject engine;
        for (const Field &field : fields(measurement))
            engine[field.name] = field.value;
        QJsonArray stages;
        for (int stage = 0; measurement.failure.status == TW_OK && stage < comparison.stages.size(); ++stage)
            stages << QJsonObject{{"name", comparison.stages[stage]},
                                  {"compute_us", asJson(measurement.stages[stage].compute_us)},
                                  {"fused_group", measurement.stages[stage].fused_group}};
        engine["stages"] = stages;
        engines << engine;
    }
    const QJsonObject input{{"name", comparison.input},
                            {"width", comparison.shape.width},
                            {"height", comparison.shape.height},
                            {"type", tw_type_name(comparison.shape.type)},
                            {"channels", tw_channels_name(comparison.shape.channels)}};
    return QJsonDocument({{"input", input},
                          {"method", "benchmark"},
                          {"threads", comparison.threads},
                          {"gpu", comparison.gpu.isEmpty() ? QJsonValue() : comparison.gpu},
                          {"engines", engines},
                          {"verdict", comparison.verdict}})
        .toJson();
}

QString comparisonAsCsv(const Comparison &comparison) {
    QStringList header;
    QString rows;
    for (const tw_measurement &measurement : comparison.measurements) {
        header.clear();
        QStringList cells;
        for (const Field &field : fields(measurement)) {
            if (!field.isSummary) {
                header << field.name;
                cells << asCell(field.value);
                continue;
            }
            for (const char *part : {"median", "p99", "count"}) {
                header << field.name + '_' + part;
                cells << asCell(field.value[part]);
            }
        }
        rows += csvLine(cells);
    }
    return csvLine(header) + rows;
}

} // namespace twinframe
