// A line chart as plain data, which the window draws with Qt Charts and a report as SVG.
#pragma once

#include "jobs/sweep.h"

#include <QPointF>
#include <QVector>

namespace twinframe {

// Its coordinates are linear: for a logarithmic axis they are logarithms already.
struct Plot {
    struct Tick {
        double at;
        QString label;
    };
    struct Axis {
        double low = 0, high = 1;
        std::vector<Tick> ticks; // rising
    };
    struct Line {
        enum Style { Solid, Marked, Dashed, Dotted };

        QString name;   // empty keeps it out of the legend
        QString colour; // "#rrggbb"
        Style style = Solid;
        QVector<QPointF> points;
    };
    // A labelled line across the whole chart, in the colour of text.
    struct Rule {
        Qt::Orientation orientation;
        double at;
        QString label;
    };

    Axis x, y;
    std::vector<Line> lines;
    std::vector<Rule> rules;
};

// Told apart on light and dark backgrounds.
QString engineColour(const tw_engine *engine);

struct TimeBar {
    QString name;
    double microseconds;
    bool isTotal;
};
// Medians: end to end, and on a GPU its three parts. None for an engine without figures.
std::vector<TimeBar> timeBars(const tw_measurement &measurement);
// Above 0, so that it can scale the bars.
double longestBar(const Measurements &measurements);

// Where a time lies on a time axis, which is logarithmic.
double timeCoordinate(double microseconds);
// Gives the plot a time axis that holds all its lines and horizontal rules.
void fitTimeAxis(Plot &plot);
// Does nothing for a still, whose rate is 0.
void addFrameBudget(Plot &plot, double frameRate);

// Median end-to-end time against pixel count, with the crossings marked.
Plot sweepPlot(const Sweep &sweep, double frameRate);

// Leaves out those whose labels would touch on an axis of that length.
std::vector<Plot::Tick> ticksThatFit(const Plot::Axis &axis, double length, double labelLength);

// Takes its text and grid colours from the page's CSS.
QString plotAsSvg(const Plot &plot, const QString &description);

} // namespace twinframe
