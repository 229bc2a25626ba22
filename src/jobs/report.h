// A comparison for people and for programs.
#pragma once

#include "jobs/compare.h"

namespace twinframe {

QString comparisonAsText(const Comparison &comparison);
QString comparisonAsJson(const Comparison &comparison);
QString comparisonAsCsv(const Comparison &comparison);
// One file, with no script and nothing to fetch.
QString comparisonAsHtml(const Comparison &comparison);

// A fragment, in the HTML that Qt's text widgets read too: the sentence, the gaps and the table.
QString sweepAsHtml(const Sweep &sweep, const QString &sentence);

using ReportFormat = QString (*)(const Comparison &);
// By the extension. Throws a usage error that lists them.
ReportFormat reportFormatOf(const QString &path);
// Replaces a file at `path`, unless the comparison read it.
void saveReport(const Comparison &comparison, const QString &path);

// What the text and the page share. The first row names the engines that ran, and one of a single cell is a
// heading.
using Rows = std::vector<QStringList>;
Rows figureRows(const Comparison &comparison);
Rows sweepRows(const Sweep &sweep);
// A line for each engine that did not run.
QStringList absences(const Measurements &measurements);
// Which engines keep up with the source, by their p99. Empty for a still.
QString budgetSentence(const Measurements &measurements, double frameRate);
// Empty unless other programs kept the processor busy.
QString loadWarning(const Comparison &comparison);
// What follows the verdict: the sentences on the load, the sweep and the budget, where there are any.
QStringList findings(const Comparison &comparison);
// The sweep's summary, which says so if it was cancelled.
QString sweepSentence(const Sweep &sweep);

} // namespace twinframe
