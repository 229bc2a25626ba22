#include "gui/viewer/marks.h"

#include "gui/viewer/preview.h"

#include <QPainter>

#include <cmath>

namespace twinframe::marks {
namespace {

constexpr QRgb textColour = 0xffe6e8eb;
constexpr QRgb plateColour = 0xc8000000;

// A dark edge keeps a line visible on any ground.
template <typename Draw>
void outlined(QPainter &painter, const QColor &colour, int width, Draw draw) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen &pen : {QPen(QColor(0, 0, 0, 150), width + 2), QPen(colour, width)}) {
        painter.setPen(pen);
        draw();
    }
}

void paintPlate(QPainter &painter, const QRect &plate) {
    painter.fillRect(plate, QColor::fromRgba(plateColour));
    painter.setPen(QColor(textColour));
}

} // namespace

QColor backdrop() {
    return {0x20, 0x22, 0x26};
}

QBrush checkerboard() {
    constexpr int side = 8;
    QImage tile(2 * side, 2 * side, QImage::Format_RGB32);
    tile.fill(Qt::lightGray);
    QPainter painter(&tile);
    painter.fillRect(0, 0, side, side, Qt::gray);
    painter.fillRect(side, side, side, side, Qt::gray);
    painter.end();
    return {tile};
}

void paintBoxes(QPainter &painter, const QVector<QRectF> &boxes) {
    painter.setBrush(Qt::NoBrush);
    QPen pen(QColor(0xff, 0x9f, 0x1a), std::floor(painter.device()->devicePixelRatioF()));
    pen.setCosmetic(true);
    painter.setPen(pen);
    for (const QRectF &box : boxes)
        painter.drawRect(box.adjusted(-2, -2, 1, 1));
}

void paintCaption(QPainter &painter, const QRect &canvas, const QRectF &box, const QString &text) {
    if (text.isEmpty())
        return;
    QRect plate({}, painter.fontMetrics().size(0, text) + QSize(12, 4));
    plate.moveBottomLeft(box.topLeft().toPoint() - QPoint(0, 3));
    plate.moveTo(std::max(std::min(plate.x(), canvas.right() - plate.width()), 0), std::max(plate.y(), 0));
    paintPlate(painter, plate);
    painter.drawText(plate, Qt::AlignCenter, text);
}

void paintClasses(QPainter &painter, const QRect &canvas, const QStringList &lines) {
    if (lines.isEmpty())
        return;
    constexpr int gap = 8;
    const QMargins padding(gap, gap / 2, gap, gap / 2);
    const QString text = lines.join('\n');
    QRect plate = QRect({}, painter.fontMetrics().size(0, text)) + padding;
    plate.moveBottomLeft(canvas.bottomLeft() + QPoint(gap, -gap));
    paintPlate(painter, plate);
    painter.drawText(plate - padding, Qt::AlignLeft, text);
}

void paintChosenBox(QPainter &painter, const QRectF &box) {
    outlined(painter, {0x2b, 0xe0, 0xff}, 2, [&] { painter.drawRect(box.adjusted(-4, -4, 4, 4)); });
}

void paintProbe(QPainter &painter, const QRectF &pixel) {
    constexpr double leastSide = 7;
    const double margin = std::max(leastSide - pixel.width(), 0.0) / 2;
    outlined(painter, {0x2b, 0xe0, 0xff}, 1,
             [&] { painter.drawRect(pixel.adjusted(-margin, -margin, margin, margin)); });
}

void paintWipe(QPainter &painter, const QRect &canvas, int x) {
    outlined(painter, Qt::white, 2, [&] { painter.drawLine(x, canvas.top(), x, canvas.bottom()); });
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(x, canvas.center().y());
    painter.setPen(QColor(0, 0, 0, 150));
    painter.setBrush(Qt::white);
    painter.drawEllipse(QPoint(), 12, 12);
    painter.setPen(Qt::NoPen);
    painter.setBrush(backdrop());
    for (const int way : {-1, 1})
        painter.drawPolygon(QPolygon({{8 * way, 0}, {2 * way, -5}, {2 * way, 5}}));
    painter.restore();
}

void paintCrop(QPainter &painter, const QRect &canvas, const QRectF &place, const QRect &pixels) {
    for (const QRect &outside : QRegion(canvas) - place.toRect())
        painter.fillRect(outside, QColor(0, 0, 0, 130));
    outlined(painter, Qt::white, 1, [&] { painter.drawRect(place); });
    paintCaption(
        painter, canvas, place,
        QString("%1x%2 at %3, %4").arg(pixels.width()).arg(pixels.height()).arg(pixels.x()).arg(pixels.y()));
}

void paintHeatLegend(QPainter &painter, const QRect &canvas, double largest) {
    constexpr int barWidth = 120, gap = 8;
    const QString low = "> 0", high = QString::number(largest, 'g', 5);
    const QFontMetrics metrics = painter.fontMetrics();
    QRect plate(0, 0, metrics.horizontalAdvance(low + high) + barWidth + 4 * gap, metrics.height() + gap);
    plate.moveBottomRight(canvas.bottomRight() - QPoint(gap, gap));
    paintPlate(painter, plate);
    const QRect inside = plate.adjusted(gap, 0, -gap, 0);
    painter.drawText(inside, Qt::AlignVCenter | Qt::AlignLeft, low);
    painter.drawText(inside, Qt::AlignVCenter | Qt::AlignRight, high);
    for (int x = 0; x < barWidth; ++x)
        painter.fillRect(inside.x() + metrics.horizontalAdvance(low) + gap + x, inside.y() + gap, 1,
                         inside.height() - 2 * gap, QColor(heatColour(double(x) / (barWidth - 1))));
}

void paintNotice(QPainter &painter, const QRect &canvas, const QString &notice, bool overPicture) {
    constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap;
    const QMargins padding(24, 6, 24, 6);
    QRect area = canvas;
    if (overPicture) {
        area.setHeight((painter.boundingRect(area - padding, flags, notice) + padding).height());
        paintPlate(painter, area);
    }
    painter.setPen(QColor(textColour));
    painter.drawText(area - padding, flags, notice);
}

void paintFocus(QPainter &painter, const QRect &canvas, const QColor &colour) {
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(colour, 4));
    painter.drawRect(canvas);
}

} // namespace twinframe::marks
