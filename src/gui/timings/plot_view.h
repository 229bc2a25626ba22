#pragma once

#include "jobs/plot.h"

#include <QtCharts/QChartView>

namespace QtCharts {
class QValueAxis;
}

namespace twinframe {

// Draws a Plot in the palette's colours, in as little room as it is given.
class PlotView : public QtCharts::QChartView {
    Q_OBJECT

public:
    explicit PlotView(QWidget *parent = nullptr);

    // `notice` stands in for a plot without lines.
    void setPlot(Plot plot, const QString &notice);
    const Plot &plot() const { return plot_; }
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void resizeEvent(QResizeEvent *event) override;
    void drawBackground(QPainter *painter, const QRectF &exposed) override;
    void drawForeground(QPainter *painter, const QRectF &exposed) override;

private:
    QFont smallFont() const;
    void showLines();
    void showAxes();

    void drawRules(QPainter &painter);
    void drawLegend(QPainter &painter);

    Plot plot_;
    QString notice_;
    QtCharts::QValueAxis *x_, *y_;
};

} // namespace twinframe
