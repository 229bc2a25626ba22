#include "gui/timings/timing_sheet.h"

#include <QObject>

#include <algorithm>
#include <cmath>

namespace twinframe {
namespace {

tw_measurement measurementOf(const EngineFigures &figures) {
    tw_measurement m{};
    m.engine = figures.engine;
    const Timings &timings = figures.timings;
    if (figures.state != EngineFigures::Running) {
        const QString reason =
            figures.state == EngineFigures::Off        ? QObject::tr("%1 is switched off").arg(m.engine->name)
            : figures.state == EngineFigures::Starting ? QObject::tr("%1 is starting").arg(m.engine->name)
                                                       : figures.reason;
        tw_fail(&m.failure, figures.state == EngineFigures::Unavailable ? TW_ERROR_UNAVAILABLE : TW_ERROR_RUN,
                "%s", qUtf8Printable(reason));
        return m;
    }
    m.first_run_us = timings.firstRunUs;
    m.pinned = timings.pinned;
    m.end_to_end_us = timings.endToEnd;
    m.upload_us = timings.upload;
    m.compute_us = timings.compute;
    m.download_us = timings.download;
    m.difference = figures.difference;
    qstrncpy(m.note, timings.note.constData(), sizeof m.note);
    std::ranges::copy(timings.stages, m.stages);
    return m;
}

// A second GPU engine that lacks the same GPU would only repeat the first one's reason.
void addColumn(TimingSheet &sheet, const tw_measurement &measurement, int comparedFrames) {
    const auto lacksGpu = [](const tw_measurement &m) {
        return m.engine->memory == TW_DEVICE && m.failure.status == TW_ERROR_UNAVAILABLE;
    };
    if (lacksGpu(measurement) && std::ranges::any_of(sheet.measurements, lacksGpu))
        return;
    sheet.measurements.push_back(measurement);
    sheet.comparedFrames.push_back(comparedFrames);
}

bool hasRuns(const EngineFigures &figures) {
    return figures.state == EngineFigures::Running && !figures.timings.history.isEmpty();
}

// Ends at 0, the newest run. It shows ten seconds, or longer if an engine needs that for ten runs.
Plot::Axis ageAxis(const LiveFigures &figures, double newestUs) {
    double recorded = 0, wanted = 10;
    for (const EngineFigures &engine : figures.engines)
        if (hasRuns(engine)) {
            recorded = std::max(recorded, (newestUs - engine.timings.history.first().endedUs) / 1e6);
            wanted = std::max(wanted, 10 * engine.timings.endToEnd.median / 1e6);
        }
    const double span = std::max(1.0, std::round(std::min(recorded, wanted)));
    Plot::Axis axis{-span, 0, {}};
    for (const double at : {-span, -span / 2, 0.0})
        axis.ticks.push_back({at, at < 0 ? QString("%1%2 s").arg(QChar(0x2212)).arg(-at) : "0"});
    return axis;
}

} // namespace

TimingSheet sheetOf(const LiveFigures &figures) {
    TimingSheet sheet;
    if (figures.pipeline)
        sheet.stages = stageNames(*figures.pipeline);
    for (const EngineFigures &engine : figures.engines)
        if (engine.state != EngineFigures::Off)
            addColumn(sheet, measurementOf(engine), engine.comparedFrames);
    return sheet;
}

TimingSheet sheetOf(const Comparison &comparison) {
    TimingSheet sheet{comparison.stages, {}, {}};
    for (const tw_measurement &measurement : comparison.measurements)
        addColumn(sheet, measurement, 1);
    return sheet;
}

QString liveVerdict(const LiveFigures &figures) {
    const auto any = [&](auto holds) { return std::ranges::any_of(figures.engines, holds); };
    const auto isAwaited = [](const EngineFigures &engine) {
        return engine.state == EngineFigures::Starting ||
               (engine.state == EngineFigures::Running && !hasRuns(engine));
    };
    if (!figures.pipeline || !figures.frame)
        return QObject::tr("Nothing to time: it takes a picture and a pipeline without errors.");
    if (any(isAwaited))
        return QObject::tr("Waiting for each engine's first runs.");
    Measurements measurements;
    for (const EngineFigures &engine : figures.engines)
        measurements.push_back(measurementOf(engine));
    return verdictOf(figures.pipeline.get(), measurements);
}

Plot latencyPlot(const LiveFigures &figures) {
    double newestUs = 0;
    for (const EngineFigures &engine : figures.engines)
        if (hasRuns(engine))
            newestUs = std::max(newestUs, engine.timings.history.last().endedUs);
    Plot plot;
    plot.x = ageAxis(figures, newestUs);
    for (const EngineFigures &engine : figures.engines) {
        if (!hasRuns(engine))
            continue;
        const Timings &timings = engine.timings;
        const QString colour = engineColour(engine.engine);
        QVector<QPointF> runs;
        for (const Timings::Run &run : timings.history)
            if (const double at = (run.endedUs - newestUs) / 1e6; at >= plot.x.low)
                runs.append({at, timeCoordinate(run.tookUs)});
        const auto level = [&](Plot::Line::Style style, double microseconds) {
            const double y = timeCoordinate(microseconds);
            return Plot::Line{{}, colour, style, {{plot.x.low, y}, {0, y}}};
        };

        plot.lines.push_back(
            {engine.engine->name, colour, runs.size() == 1 ? Plot::Line::Marked : Plot::Line::Solid, runs});
        plot.lines.push_back(level(Plot::Line::Dashed, timings.endToEnd.median));
        plot.lines.push_back(level(Plot::Line::Dotted, timings.endToEnd.p99));
    }
    addFrameBudget(plot, figures.frameRate);
    fitTimeAxis(plot);
    return plot;
}

} // namespace twinframe
