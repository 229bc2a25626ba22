#include "gui/viewer/viewport.h"

#include <algorithm>
#include <cmath>

namespace twinframe {
namespace {

double fittingScale(QSize image, QSize canvas) {
    return std::min(double(std::max(canvas.width(), 1)) / image.width(),
                    double(std::max(canvas.height(), 1)) / image.height());
}

// A side shorter than the room is centred, and a longer one leaves no gap.
double startOf(double length, double centre, int room) {
    return std::round(length <= room ? (room - length) / 2
                                     : std::clamp(room / 2.0 - centre * length, room - length, 0.0));
}

} // namespace

QRectF Viewport::place(QSize image, QSize canvas) const {
    const QSizeF size = QSizeF(image) * fittingScale(image, canvas) * zoom_;
    return {QPointF(startOf(size.width(), centre_.x(), canvas.width()),
                    startOf(size.height(), centre_.y(), canvas.height())),
            size};
}

void Viewport::fit() {
    zoom_ = 1;
    centre_ = {0.5, 0.5};
    emit moved();
}

void Viewport::zoomTo(double scale, QPointF anchor, QSize image, QSize canvas) {
    constexpr double largestScale = 128;
    const QRectF before = place(image, canvas);
    const double fitting = fittingScale(image, canvas);
    const double zoom = std::clamp(scale, std::min(fitting, 1.0), std::max(fitting, largestScale)) / fitting;
    const double growth = zoom / std::exchange(zoom_, zoom);
    moveTo({anchor + (before.topLeft() - anchor) * growth, before.size() * growth}, canvas);
}

void Viewport::panBy(QPointF devicePixels, QSize image, QSize canvas) {
    moveTo(place(image, canvas).translated(devicePixels), canvas);
}

void Viewport::moveTo(const QRectF &place, QSize canvas) {
    centre_ = {(canvas.width() / 2.0 - place.x()) / place.width(),
               (canvas.height() / 2.0 - place.y()) / place.height()};
    emit moved();
}

std::optional<QPoint> Viewport::probedPixel(QSize image) const {
    if (!probe_ || image.isEmpty())
        return std::nullopt;
    return QPoint(std::clamp(int(probe_->x() * image.width()), 0, image.width() - 1),
                  std::clamp(int(probe_->y() * image.height()), 0, image.height() - 1));
}

void Viewport::setProbe(std::optional<QPointF> place) {
    if (std::exchange(probe_, place) != place)
        emit marksChanged();
}

void Viewport::setWipe(double share) {
    wipe_ = std::clamp(share, 0.0, 1.0);
    emit marksChanged();
}

} // namespace twinframe
