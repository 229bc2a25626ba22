#include "jobs/report.h"

#include "jobs/formatting.h"
#include "jobs/outputs.h"

#include <QFileInfo>

namespace twinframe {

ReportFormat reportFormatOf(const QString &path) {
    const QString extension = QFileInfo(path).suffix().toLower();
    if (extension == "html" || extension == "htm")
        return comparisonAsHtml;
    if (extension == "json")
        return comparisonAsJson;
    if (extension == "csv")
        return comparisonAsCsv;
    if (extension == "txt")
        return comparisonAsText;
    throw usageError(path + ": a report's name ends in .html, .json, .csv or .txt");
}

void saveReport(const Comparison &comparison, const QString &path) {
    const ReportFormat format = reportFormatOf(path);
    OutputGuard(comparison.filesRead).claim(path);
    saveText(path, format(comparison).toUtf8());
}

QStringList absences(const Measurements &measurements) {
    QStringList lines;
    for (const tw_measurement &measurement : measurements)
        if (!ran(measurement))
            lines << QString("%1 did not run: %2").arg(measurement.engine->name, measurement.failure.message);
    return lines;
}

QString budgetSentence(const Measurements &measurements, double frameRate) {
    if (frameRate <= 0)
        return {};
    const double budgetUs = 1e6 / frameRate;
    QStringList within, over;
    for (const tw_measurement &measurement : measurements)
        if (ran(measurement) && measurement.end_to_end_us.count > 0)
            (measurement.end_to_end_us.p99 <= budgetUs ? within : over) << measurement.engine->name;
    QStringList clauses;
    if (!within.isEmpty())
        clauses << "within it on " + listed(within);
    if (!over.isEmpty())
        clauses << "over it on " + listed(over);
    if (clauses.isEmpty())
        return {};
    return QString("At %1 frames a second the budget is %2: p99 is %3.")
        .arg(QString::number(frameRate, 'g', 4), formatDuration(budgetUs), clauses.join(", and "));
}

QString loadWarning(const Comparison &comparison) {
    constexpr double busyShare = 0.25;
    const double share = comparison.otherLoad.value_or(0);
    return share < busyShare ? QString()
                             : QString("Other programs used up to %1% of the processor, which slows the CPU "
                                       "engines: measure again when it is quiet.")
                                   .arg(qRound(100 * share));
}

QStringList findings(const Comparison &comparison) {
    QStringList sentences{loadWarning(comparison),
                          comparison.sweep ? sweepSentence(*comparison.sweep) : QString(),
                          budgetSentence(comparison.measurements, comparison.frameRate)};
    sentences.removeAll({});
    return sentences;
}

QString sweepSentence(const Sweep &sweep) {
    return sweep.complete ? sweep.summary : "The sweep was cancelled. " + sweep.summary;
}

} // namespace twinframe
