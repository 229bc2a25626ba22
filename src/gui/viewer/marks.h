// What is drawn around and over a picture. The colours suit any picture, and so do not follow the palette.
#pragma once

#include <QBrush>
#include <QRectF>
#include <QStringList>
#include <QVector>

class QPainter;

namespace twinframe::marks {

QColor backdrop();
QBrush checkerboard();

void paintBoxes(QPainter &painter, const QVector<QRectF> &boxes);
// These two paint nothing for no text.
void paintCaption(QPainter &painter, const QRect &canvas, const QRectF &box, const QString &text);
void paintClasses(QPainter &painter, const QRect &canvas, const QStringList &lines);
void paintChosenBox(QPainter &painter, const QRectF &box);
void paintProbe(QPainter &painter, const QRectF &pixel);
void paintWipe(QPainter &painter, const QRect &canvas, int x);
void paintCrop(QPainter &painter, const QRect &canvas, const QRectF &place, const QRect &pixels);
void paintHeatLegend(QPainter &painter, const QRect &canvas, double largest);
void paintNotice(QPainter &painter, const QRect &canvas, const QString &notice, bool overPicture);
void paintFocus(QPainter &painter, const QRect &canvas, const QColor &colour);

} // namespace twinframe::marks
