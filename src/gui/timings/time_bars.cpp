#include "gui/timings/time_bars.h"

#include "jobs/formatting.h"

#include <QPainter>

namespace twinframe {

void TimeBars::setMeasurements(const Measurements &measurements) {
    rows_.clear();
    QStringList spoken;
    for (const tw_measurement &measurement : measurements)
        for (const TimeBar &bar : timeBars(measurement)) {
            rows_.push_back({bar.isTotal ? measurement.engine->name : "  " + bar.name,
                             engineColour(measurement.engine), bar});
            spoken << QString("%1 %2 %3")
                          .arg(measurement.engine->name, bar.name, formatDuration(bar.microseconds));
        }
    longestUs_ = longestBar(measurements);
    setAccessibleDescription(spoken.join(", "));
    update();
}

QSize TimeBars::sizeHint() const {
    return {fontMetrics().height() * 13, fontMetrics().height() * 6};
}

QSize TimeBars::minimumSizeHint() const {
    return {fontMetrics().height() * 10, 0};
}

void TimeBars::paintEvent(QPaintEvent *) {
    if (rows_.empty())
        return;
    QPainter painter(this);
    const double pitch = std::min(fontMetrics().height() * 1.3, double(height()) / double(rows_.size()));
    if (pitch < fontMetrics().height()) {
        QFont smaller = font();
        smaller.setPixelSize(std::max(6, int(pitch * 0.85)));
        painter.setFont(smaller);
    }
    const QFontMetrics metrics = painter.fontMetrics();
    constexpr int gap = 5;
    int labelWidth = 0;
    for (const Row &row : rows_)
        labelWidth = std::max(labelWidth, metrics.horizontalAdvance(row.label) + 2 * gap);
    const int room = width() - labelWidth - metrics.horizontalAdvance("88.8 ms") - 2 * gap;

    QRectF line(gap, 0, width() - 2 * gap, pitch);
    for (const Row &row : rows_) {
        const double length = std::max(1.0, room * row.bar.microseconds / longestUs_);
        const double inset = pitch * (row.bar.isTotal ? 0.15 : 0.28);
        painter.fillRect(QRectF(labelWidth, line.top() + inset, length, pitch - 2 * inset), row.colour);
        painter.drawText(line, Qt::AlignVCenter, row.label);
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, formatDuration(row.bar.microseconds));
        line.translate(0, pitch);
    }
}

} // namespace twinframe
