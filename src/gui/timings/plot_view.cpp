#include "gui/timings/plot_view.h"

#include <QGraphicsLayout>
#include <QtCharts/QLineSeries>
#include <QtCharts/QValueAxis>

namespace twinframe {
namespace {

using QtCharts::QLineSeries;
using QtCharts::QValueAxis;

QPen penOf(const QColor &colour, Plot::Line::Style style) {
    switch (style) {
    case Plot::Line::Dashed:
        return {colour, 1, Qt::DashLine};
    case Plot::Line::Dotted:
        return {colour, 1, Qt::DotLine};
    default:
        // Qt strokes a wide line of hundreds of points many times slower than a thin one.
        return {colour, style == Plot::Line::Marked ? 2.0 : 1.0};
    }
}

} // namespace

PlotView::PlotView(QWidget *parent) : QChartView(parent), x_(new QValueAxis), y_(new QValueAxis) {
    setRenderHint(QPainter::Antialiasing);
    setViewportUpdateMode(FullViewportUpdate);
    setFrameShape(StyledPanel);
    setFocusPolicy(Qt::NoFocus);
    setAcceptDrops(false); // a dropped file is the window's
    setInteractive(false);
    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->addAxis(x_, Qt::AlignBottom);
    chart()->addAxis(y_, Qt::AlignLeft);
    x_->hide();
    y_->hide();
}

void PlotView::setPlot(Plot plot, const QString &notice) {
    plot_ = std::move(plot);
    notice_ = notice;
    chart()->setVisible(!plot_.lines.empty());
    showLines();
    showAxes();
    viewport()->update();
}

QSize PlotView::sizeHint() const {
    return {fontMetrics().height() * 22, fontMetrics().height() * 8};
}

QSize PlotView::minimumSizeHint() const {
    return {fontMetrics().height() * 12, fontMetrics().height() * 4};
}

void PlotView::resizeEvent(QResizeEvent *event) {
    QChartView::resizeEvent(event);
    showAxes();
}

QFont PlotView::smallFont() const {
    QFont small = font();
    small.setPixelSize(QFontInfo(small).pixelSize() * 7 / 8);
    return small;
}

void PlotView::showLines() {
    for (size_t count = size_t(chart()->series().size()); count < plot_.lines.size(); ++count) {
        auto *series = new QLineSeries;
        chart()->addSeries(series);
        series->attachAxis(x_);
        series->attachAxis(y_);
    }
    size_t index = 0;
    for (QtCharts::QAbstractSeries *any : chart()->series()) {
        auto *series = static_cast<QLineSeries *>(any);
        const Plot::Line line = index < plot_.lines.size() ? plot_.lines[index++] : Plot::Line();
        series->setPen(penOf(line.colour, line.style));
        series->setPointsVisible(line.style == Plot::Line::Marked);
        series->replace(line.points);
    }
}

void PlotView::showAxes() {
    const QFontMetrics metrics(smallFont());
    const int line = metrics.height();
    const QRectF area =
        QRectF(viewport()->rect()).adjusted(metrics.horizontalAdvance("300 ms") + 8, line + 6, -8, -line - 2);
    if (area.isValid())
        chart()->setPlotArea(area);
    x_->setRange(plot_.x.low, plot_.x.high);
    y_->setRange(plot_.y.low, plot_.y.high);
}

void PlotView::drawForeground(QPainter *painter, const QRectF &) {
    painter->setPen(palette().color(QPalette::Text));
    if (plot_.lines.empty()) {
        painter->setFont(font());
        painter->drawText(sceneRect().adjusted(8, 0, -8, 0), Qt::AlignCenter | Qt::TextWordWrap, notice_);
        return;
    }
    painter->setFont(smallFont());

    drawRules(*painter);
    drawLegend(*painter);
}

// In a low chart Qt's own axes would cut their labels down to "...".
void PlotView::drawBackground(QPainter *painter, const QRectF &exposed) {
    painter->fillRect(exposed, palette().base());
    if (plot_.lines.empty())
        return;
    const QRectF area = chart()->plotArea();
    painter->setFont(smallFont());
    const QFontMetrics metrics = painter->fontMetrics();
    const auto drawTick = [&](const QLineF &line, QPointF baseline, const QString &label) {
        QColor colour = palette().color(QPalette::Text);
        painter->setPen(colour);
        painter->drawText(baseline, label);
        colour.setAlpha(35);
        painter->setPen(colour);
        painter->drawLine(line);
    };
    int widest = 0;
    for (const Plot::Tick &tick : plot_.x.ticks)
        widest = std::max(widest, metrics.horizontalAdvance(tick.label));
    for (const auto &[at, label] : ticksThatFit(plot_.x, area.width(), 1.2 * widest)) {
        const double length = metrics.horizontalAdvance(label), x = chart()->mapToPosition({at, 0}).x();
        drawTick({x, area.top(), x, area.bottom()},
                 {std::min(x - length / 2, viewport()->width() - length - 2),
                  area.bottom() + 1 + metrics.ascent()},
                 label);
    }
    for (const auto &[at, label] : ticksThatFit(plot_.y, area.height(), metrics.height())) {
        const double y = chart()->mapToPosition({0, at}).y();
        drawTick({area.left(), y, area.right(), y},
                 {area.left() - 4 - metrics.horizontalAdvance(label), y + metrics.capHeight() / 2.0}, label);
    }
}

void PlotView::drawRules(QPainter &painter) {
    const QRectF area = chart()->plotArea();
    const QFontMetrics metrics = painter.fontMetrics();
    QColor backing = palette().color(QPalette::Base);
    backing.setAlpha(200);
    double labelBottom = area.bottom();
    for (const Plot::Rule &rule : plot_.rules) {
        const QPointF at = chart()->mapToPosition({rule.at, rule.at});
        QRectF label(0, 0, metrics.horizontalAdvance(rule.label) + 4, metrics.height());
        if (rule.orientation == Qt::Horizontal) {
            painter.drawLine(QLineF(area.left(), at.y(), area.right(), at.y()));
            const bool fitsAbove = at.y() - label.height() > area.top() - 4;
            label.moveBottomLeft({area.left() + 2, fitsAbove ? at.y() - 1 : at.y() + label.height() + 1});
        } else {
            painter.drawLine(QLineF(at.x(), area.top(), at.x(), area.bottom()));
            const bool fitsRight = at.x() + label.width() < area.right();
            label.moveBottomLeft({fitsRight ? at.x() + 2 : at.x() - label.width() - 2, labelBottom});
            labelBottom -= label.height();
        }
        painter.fillRect(label, backing);
        painter.drawText(label, Qt::AlignCenter, rule.label);
    }
}

// In one line above the plot, where Qt's own legend would take a third of the height.
void PlotView::drawLegend(QPainter &painter) {
    std::vector<std::pair<QString, QPen>> entries;
    const QColor text = palette().color(QPalette::Text);
    bool hasLevels = false;
    for (const Plot::Line &line : plot_.lines) {
        if (!line.name.isEmpty())
            entries.emplace_back(line.name, QPen(QColor(line.colour), 3));
        hasLevels |= line.style == Plot::Line::Dashed;
    }
    if (hasLevels)
        entries.insert(entries.end(), {{tr("median"), penOf(text, Plot::Line::Dashed)},
                                       {tr("p99"), penOf(text, Plot::Line::Dotted)}});
    const QFontMetrics metrics = painter.fontMetrics();
    QPointF at(6, 2 + metrics.ascent());
    for (const auto &[name, pen] : entries) {
        const double length = pen.style() == Qt::SolidLine ? 4 : 10,
                     middle = at.y() - metrics.xHeight() / 2.0;
        painter.setPen(pen);
        painter.drawLine(QLineF(at.x(), middle, at.x() + length, middle));
        painter.setPen(text);
        painter.drawText(at + QPointF(length + 4, 0), name);
        at.rx() += length + metrics.horizontalAdvance(name) + 9;
    }
}

} // namespace twinframe
