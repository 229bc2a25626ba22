// A comparison as a page. All text goes through element(), which escapes it.
#include "jobs/formatting.h"
#include "jobs/plot.h"
#include "jobs/report.h"

#include <QFileInfo>

namespace twinframe {
namespace {

constexpr const char *head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --line: #8884; --tint: #8882; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 830px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
h1 { font-size: 1.5em; }
h2 { font-size: 1.15em; margin-top: 1.8em; break-after: avoid; }
.verdict { font-size: 1.2em; font-weight: 600; background: var(--tint); padding: .7em 1em; border-radius: 6px; }
pre { background: var(--tint); padding: .7em 1em; border-radius: 6px; white-space: pre-wrap; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: right; padding: .2em .6em; border-bottom: 1px solid var(--line); }
tr > :first-child, .facts td { text-align: left; }
.facts td:first-child { width: 8em; }
.bars td { border: 0; padding: .1em .6em; white-space: nowrap; }
.bars th { border: 0; padding-top: .5em; }
.bars td:last-child { width: 70%; }
.bars div { height: .9em; min-width: 1px; border-radius: 2px; print-color-adjust: exact; }
svg { width: 100%; font-size: 10px; }
text { fill: currentColor; }
polyline { fill: none; stroke-width: 2; }
.grid { stroke: var(--line); }
.rule { stroke: currentColor; stroke-dasharray: 6 4; }
</style>
)";

QString wrapped(const QString &tag, const QString &html) {
    return '<' + tag + '>' + html + "</" + tag.section(' ', 0, 0) + ">\n";
}

QString element(const QString &tag, const QString &text) {
    return wrapped(tag, text.toHtmlEscaped());
}

QString each(const QString &tag, const QStringList &texts) {
    QString html;
    for (const QString &text : texts)
        html += element(tag, text.trimmed());
    return html;
}

QString table(const Rows &rows) {
    QString html;
    for (const QStringList &row : rows)
        html += wrapped("tr", row.size() == 1 ? element(QString("th colspan=%1").arg(rows[0].size()), row[0])
                                              : each(html.isEmpty() ? "th" : "td", row));
    return wrapped("table", html);
}

QString bars(const Measurements &measurements) {
    const double longest = longestBar(measurements);
    QString html;
    for (const tw_measurement &measurement : measurements) {
        if (ran(measurement))
            html += wrapped("tr", element("th colspan=3", measurement.engine->name));
        for (const TimeBar &bar : timeBars(measurement)) {
            const QString style = QString("div style=\"width:%1%;background:%2;opacity:%3\"")
                                      .arg(QString::number(100 * bar.microseconds / longest, 'f', 2),
                                           engineColour(measurement.engine), bar.isTotal ? "1" : ".55");
            html += wrapped("tr", each("td", {bar.name, formatDuration(bar.microseconds)}) +
                                      wrapped("td", wrapped(style, {})));
        }
    }
    return wrapped("table class=bars", html);
}

QString sweepSection(const Sweep &sweep, double frameRate) {
    if (sweep.enginesThatRan().empty())
        return {};
    return element("h2", "Median time against image size") +
           plotAsSvg(sweepPlot(sweep, frameRate), sweepSentence(sweep)) +
           sweepAsHtml(sweep, sweepSentence(sweep));
}

QString hardware(const Comparison &comparison) {
    const Machine &machine = comparison.machine;
    const QString threads =
        comparison.threads > 0 ? QString(", limited to %1 threads").arg(comparison.threads) : "";
    const Rows facts{
        {"CPU", machine.cpu + QString(", %1 cores").arg(machine.cores) + threads},
        {"GPU", machine.gpu.isEmpty() ? "none was measured" : machine.gpu + ", " + machine.gpuDetails},
        {"System", machine.system},
        {"Software", machine.software},
        {"Measured", comparison.date.toString("yyyy-MM-dd HH:mm 'UTC'")}};
    QString html;
    for (const QStringList &fact : facts)
        html += wrapped("tr", each("td", fact));
    return wrapped("table class=facts", html);
}

QString method(bool withSweep) {
    QString points =
        "These are benchmark figures: one frame, run back to back. The engines take turns, in three rounds, "
        "and each run takes another copy of the frame, so that it comes from memory and not from a cache.\n"
        "End to end is wall time from the frame in host memory to its result in host memory. It leaves out "
        "decoding and display. First-call costs are listed apart and are in no other figure.\n"
        "On a GPU, upload and download come from CUDA events and overlap the compute, so the parts can add "
        "up to more than the whole. Compute is timed with input and output resident on the engine.\n"
        "Stages are timed in runs of their own. Fused stages run as one and share one time.\n"
        "A lead takes medians at least 10% apart, whose middle halves of samples do not overlap. With under "
        "100 samples, p99 is the slowest one.";
    if (withSweep)
        points +=
            "\nFor other sizes the frame is cut to its top left corner or continued by mirroring, and the "
            "pipeline's parameters stay as they are. A crossing is interpolated between the sizes "
            "measured, on logarithmic axes.";
    return wrapped("ul", each("li", points.split('\n')));
}

} // namespace

QString sweepAsHtml(const Sweep &sweep, const QString &sentence) {
    return each("p", QStringList(sentence) + sweep.gaps()) + table(sweepRows(sweep));
}

QString comparisonAsHtml(const Comparison &comparison) {
    // A page is made to be passed on, so it keeps the folders' names to itself.
    const QString input = QFileInfo(comparison.input).fileName();
    const QString title = "Is the GPU worth it for " + (input.isEmpty() ? comparison.input : input) + '?';
    const std::optional<Sweep> &sweep = comparison.sweep;
    QString body = element("h1", title) + element("p class=verdict", comparison.verdict) +
                   each("p", findings(comparison)) + element("h2", "Pipeline") +
                   element("pre", comparison.stages.isEmpty() ? "(no stage: a plain copy)"
                                                              : comparison.pipeline.trimmed());
    const Rows figures = figureRows(comparison);
    if (!figures.empty())
        body += element("h2", "Median time for a frame of " + formatShape(comparison.shape)) +
                bars(comparison.measurements);
    if (sweep)
        body += sweepSection(*sweep, comparison.frameRate);
    body += element("h2", "All figures at " + formatShape(comparison.shape)) + table(figures) +
            each("p", absences(comparison.measurements)) + element("h2", "Hardware") + hardware(comparison) +
            element("h2", "Method") + method(sweep.has_value());
    return QString::fromUtf8(head) + element("title", title) + "</head>\n" + wrapped("body", body) +
           "</html>\n";
}

} // namespace twinframe
