#include "gui/viewer/histogram_view.h"

#include "gui/live/session.h"
#include "gui/theme.h"
#include "gui/viewer/preview.h"
#include "gui/viewer/viewer_model.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace twinframe {
namespace {

QString level(double value) {
    return QString::number(value, 'g', std::abs(value) < 1000 ? 4 : 5);
}

} // namespace

HistogramView::HistogramView(QWidget *parent) : QWidget(parent) {
    pace_.setSingleShot(true);
    pace_.setInterval(150);
    connect(&pace_, &QTimer::timeout, this, &HistogramView::recount);
}

void HistogramView::follow(const ViewerModel &model) {
    model_ = &model;
    connect(&model, &ViewerModel::changed, this, [this] {
        if (!pace_.isActive() && isVisible())
            pace_.start();
    });
}

QSize HistogramView::minimumSizeHint() const {
    return {200, 5 * fontMetrics().height()};
}

QSize HistogramView::sizeHint() const {
    return {200, 7 * fontMetrics().height()};
}

void HistogramView::showEvent(QShowEvent * /*event*/) {
    pace_.start();
}

void HistogramView::recount() {
    constexpr double pixelsWhilePlaying = 2e5;
    const int side = model_->subject();
    const Exhibit &exhibit = model_->exhibit(side);
    const double pixels = double(exhibit.size().width()) * exhibit.size().height();
    const int step = model_->session().playback().playing ? int(pixels / pixelsWhilePlaying) | 1 : 1;
    if (exhibit.frame.get() == counted_.get() && step == countedStep_)
        return;
    counted_ = exhibit.frame;
    countedStep_ = step;
    worker_.post([this, frame = counted_, step, name = model_->nameOf(model_->choice(side))] {
        std::optional<Counts> counts;
        if (frame) {
            counts = {name, rangeFor(frame.image(), true)};
            display_count(&frame.image(), counts->range, step, &counts->histogram);
        }
        inbox_.post([this, counts] {
            counts_ = counts;
            update();
        });
    });
}

void HistogramView::paintEvent(QPaintEvent * /*event*/) {
    QPainter painter(this);
    const int line = fontMetrics().height();
    const QRect plot = rect().adjusted(0, line + 4, -1, -line - 3);
    painter.setPen(palette().mid().color());
    painter.setBrush(palette().base());
    painter.drawRect(plot);
    painter.setPen(palette().windowText().color());
    painter.drawText(rect(), Qt::AlignTop,
                     counts_ ? tr("Histogram of %1").arg(counts_->name) : tr("Histogram"));
    if (!counts_)
        return;
    const Counts &counts = *counts_;
    painter.setPen(dimText(palette()));
    painter.drawText(rect(), Qt::AlignTop | Qt::AlignRight, tr("mean %1").arg(level(counts.histogram.mean)));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft, level(counts.range.black));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight, level(counts.range.white));
    if (counts.histogram.least != counts.range.black || counts.histogram.greatest != counts.range.white)
        painter.drawText(
            rect(), Qt::AlignBottom | Qt::AlignHCenter,
            tr("holds %1 to %2").arg(level(counts.histogram.least), level(counts.histogram.greatest)));
    paintCurves(painter, QRectF(plot).adjusted(3, 4, -2, 0), counts);
}

// Heights are square roots, so that a mask's one tall bin does not flatten the rest.
void HistogramView::paintCurves(QPainter &painter, const QRectF &plot, const Counts &counts) const {
    const display_histogram &histogram = counts.histogram;
    uint32_t tallest = 1;
    for (const auto &bins : histogram.counts)
        tallest = std::max(tallest, *std::max_element(std::begin(bins), std::end(bins)));
    const QColor colours[] = {{225, 65, 60}, {50, 175, 85}, {60, 130, 240}};
    const double width = plot.width() / int{DISPLAY_BINS};
    for (int colour = 0; colour < histogram.colours; ++colour) {
        QPolygonF outline{{plot.bottomLeft()}};
        for (int bin = 0; bin < DISPLAY_BINS; ++bin) {
            const double top =
                plot.bottom() - plot.height() * std::sqrt(double(histogram.counts[colour][bin]) / tallest);
            outline << QPointF(plot.left() + bin * width, top)
                    << QPointF(plot.left() + (bin + 1) * width, top);
        }
        outline << plot.bottomRight();
        QColor ink = histogram.colours == 1 ? dimText(palette()) : colours[colour];
        painter.setPen(QPen(ink, 0));
        ink.setAlpha(histogram.colours == 1 ? 130 : 60);
        painter.setBrush(ink);
        painter.drawPolygon(outline);
    }
}

} // namespace twinframe
