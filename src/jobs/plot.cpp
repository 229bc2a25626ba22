#include "jobs/plot.h"

#include "jobs/formatting.h"
#include "peers/peers.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace twinframe {
namespace {

// "2 ms" for "2.00 ms".
QString roundDuration(double microseconds) {
    static const QRegularExpression zeros("\\.0+(?= )");
    return formatDuration(microseconds).remove(zeros);
}

double sizeCoordinate(QSize size) {
    return std::log10(pixelsOf(size));
}

} // namespace

QString engineColour(const tw_engine *engine) {
    const bool isOurs = engine == tw_cpu_engine() || engine == tw_cuda_engine();
    if (engine->memory == TW_HOST)
        return isOurs ? "#2f86d6" : "#d97b0f";
    return isOurs ? "#1a9e6b" : engine == tw_opencv_cuda_engine() ? "#a38a00" : "#c263b5";
}

std::vector<TimeBar> timeBars(const tw_measurement &m) {
    if (!ran(m) || m.end_to_end_us.count == 0)
        return {};
    if (m.engine->memory == TW_HOST)
        return {{"end to end", m.end_to_end_us.median, true}};
    return {{"end to end", m.end_to_end_us.median, true},
            {"upload", m.upload_us.median, false},
            {"compute", m.compute_us.median, false},
            {"download", m.download_us.median, false}};
}

double longestBar(const Measurements &measurements) {
    double longest = 0.001;
    for (const tw_measurement &measurement : measurements)
        for (const TimeBar &bar : timeBars(measurement))
            longest = std::max(longest, bar.microseconds);
    return longest;
}

double timeCoordinate(double microseconds) {
    return std::log10(std::max(microseconds, 0.1));
}

void fitTimeAxis(Plot &plot) {
    std::vector<double> values;
    for (const Plot::Line &line : plot.lines)
        for (const QPointF &point : line.points)
            values.push_back(point.y());
    for (const Plot::Rule &rule : plot.rules)
        if (rule.orientation == Qt::Horizontal)
            values.push_back(rule.at);
    if (values.empty())
        return;
    // In thirds of a decade, so that a live chart's axis seldom moves.
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    Plot::Axis &axis = plot.y;
    axis = {std::floor(*least * 3 - 0.2) / 3, std::ceil(*most * 3 + 0.5) / 3, {}};
    const double decades = axis.high - axis.low;
    const std::vector<double> steps = decades < 1.5   ? std::vector<double>{1, 2, 5}
                                      : decades < 2.5 ? std::vector<double>{1, 3}
                                                      : std::vector<double>{1};
    for (int decade = int(std::floor(axis.low)); decade <= axis.high; ++decade)
        for (const double step : steps)
            if (const double at = decade + std::log10(step); at >= axis.low && at <= axis.high)
                axis.ticks.push_back({at, roundDuration(std::pow(10, at))});
}

void addFrameBudget(Plot &plot, double frameRate) {
    if (frameRate > 0)
        plot.rules.push_back({Qt::Horizontal, timeCoordinate(1e6 / frameRate),
                              "frame budget, " + formatDuration(1e6 / frameRate)});
}

Plot sweepPlot(const Sweep &sweep, double frameRate) {
    Plot plot;
    if (sweep.enginesThatRan().empty())
        return plot;
    constexpr double margin = 0.2;
    plot.x = {sizeCoordinate(sweep.points.front().size) - margin,
              sizeCoordinate(sweep.points.back().size) + margin,
              {}};
    for (const SweepPoint &point : sweep.points)
        plot.x.ticks.push_back({sizeCoordinate(point.size), formatSize(point.size)});

    for (const size_t index : sweep.enginesThatRan()) {
        const tw_engine *engine = sweep.points.front().measurements[index].engine;
        QString name = engine->name;
        bool isJoined = false; // a size at which the engine did not run breaks its line
        for (const auto &[size, measurements] : sweep.points) {
            if (ran(measurements[index]) && !isJoined)
                plot.lines.push_back({std::exchange(name, {}), engineColour(engine), Plot::Line::Marked, {}});
            isJoined = ran(measurements[index]);
            if (isJoined)
                plot.lines.back().points.append(
                    {sizeCoordinate(size), timeCoordinate(measurements[index].end_to_end_us.median)});
        }
    }
    for (const Crossing &crossing : sweep.crossings) {
        const bool isBreakEven = crossing.size == sweep.breakEven;
        plot.rules.push_back({Qt::Vertical, sizeCoordinate(crossing.size),
                              (isBreakEven ? "break-even, " : "") + formatSize(crossing.size)});
    }
    addFrameBudget(plot, frameRate);
    fitTimeAxis(plot);
    return plot;
}

std::vector<Plot::Tick> ticksThatFit(const Plot::Axis &axis, double length, double labelLength) {
    std::vector<Plot::Tick> ticks;
    for (const Plot::Tick &tick : axis.ticks)
        if (ticks.empty() || (tick.at - ticks.back().at) / (axis.high - axis.low) * length >= labelLength)
            ticks.push_back(tick);
    return ticks;
}

} // namespace twinframe
