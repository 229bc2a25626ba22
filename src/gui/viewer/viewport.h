#pragma once

#include <QObject>
#include <QRectF>

#include <optional>

namespace twinframe {

// Zoom, pan, probe and wipe, which all pictures share. Places are shares of a picture's width and height, and
// zoom counts from the size that fits, so pictures of different sizes show the same part.
class Viewport : public QObject {
    Q_OBJECT

public:
    // Where the whole image lies on the canvas. Both are in device pixels.
    QRectF place(QSize image, QSize canvas) const;

    bool fits() const { return zoom_ == 1; }
    void fit();
    // To `scale` device pixels for each of the image's, keeping what is at `anchor` there.
    void zoomTo(double scale, QPointF anchor, QSize image, QSize canvas);
    void panBy(QPointF devicePixels, QSize image, QSize canvas);

    std::optional<QPointF> probe() const { return probe_; }
    std::optional<QPoint> probedPixel(QSize image) const;
    void setProbe(std::optional<QPointF> place);

    double wipe() const { return wipe_; } // a share of the canvas's width
    void setWipe(double share);

signals:
    void moved();
    void marksChanged();

private:
    void moveTo(const QRectF &place, QSize canvas);

    double zoom_ = 1;
    QPointF centre_{0.5, 0.5};
    std::optional<QPointF> probe_;
    double wipe_ = 0.5;
};

} // namespace twinframe
