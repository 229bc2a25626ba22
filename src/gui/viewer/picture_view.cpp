#include "gui/viewer/picture_view.h"

#include "gui/viewer/marks.h"
#include "gui/viewer/viewport.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace twinframe {

PictureView::PictureView(QWidget *parent) : QWidget(parent) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(160, 100);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
}

void PictureView::setViewport(Viewport &viewport) {
    viewport_ = &viewport;
    connect(&viewport, &Viewport::moved, this, qOverload<>(&QWidget::update));
    connect(&viewport, &Viewport::marksChanged, this, qOverload<>(&QWidget::update));
}

void PictureView::setLayers(const std::vector<Layer> &layers) {
    layers_ = layers;
    update();
}

void PictureView::setNotice(const QString &notice) {
    if (std::exchange(notice_, notice) == notice)
        return;
    setAccessibleDescription(notice);
    update();
}

void PictureView::setBoxesShown(bool shown) {
    showsBoxes_ = shown;
    update();
}

void PictureView::setChosenBox(int row) {
    chosenBox_ = row;
    update();
}

void PictureView::setCropping(bool cropping) {
    isCropping_ = cropping;
    drag_ = NoDrag;
    setCursor(cropping ? Qt::CrossCursor : Qt::ArrowCursor);
    update();
}

void PictureView::frame(Layer &layer) const {
    const QSize image = layer.exhibit.size();
    if (image.isEmpty())
        return;
    const QRectF place = viewport_->place(image, deviceSize());
    const double scale = place.width() / image.width();
    constexpr double rounding = 1e-6; // must not draw in another row
    const QRectF visible(-place.topLeft() / scale, QSizeF(deviceSize()) / scale);
    layer.region =
        visible.adjusted(rounding, rounding, -rounding, -rounding).toAlignedRect() & QRect({}, image);
    layer.size = (layer.region.size() * std::min(scale, 1.0)).expandedTo({1, 1});
}

double PictureView::scale() const {
    const QSize image = imageSize();
    return image.isEmpty() ? 0 : viewport_->place(image, deviceSize()).width() / image.width();
}

void PictureView::zoomTo(double scale) {
    const QSize image = imageSize();
    if (image.isEmpty())
        return;
    const std::optional<QPoint> probed = viewport_->probedPixel(image);
    const QPointF anchor = (probed ? toWidget({*probed, QSizeF(1, 1)}, image) : QRectF(rect())).center();
    viewport_->zoomTo(scale, anchor * devicePixelRatioF(), image, deviceSize());
}

QRectF PictureView::toWidget(const QRectF &pixels, QSize image) const {
    const QRectF place = viewport_->place(image, deviceSize());
    const double scale = place.width() / image.width();
    return {(place.topLeft() + pixels.topLeft() * scale) / devicePixelRatioF(),
            pixels.size() * scale / devicePixelRatioF()};
}

void PictureView::paintEvent(QPaintEvent * /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), marks::backdrop());
    for (size_t index = 0; index < layers_.size(); ++index) {
        if (layers_.size() > 1)
            painter.setClipRect(index == 0 ? QRect(0, 0, wipeX(), height())
                                           : rect().adjusted(wipeX(), 0, 0, 0));
        paintLayer(painter, layers_[index]);
    }
    painter.setClipping(false);
    if (layers_.size() > 1)
        marks::paintWipe(painter, rect(), wipeX());
    if (const std::optional<tw_difference> difference = layer().difference;
        difference && difference->largest > 0)
        marks::paintHeatLegend(painter, rect(), difference->largest);
    if (const QRect crop = cropPixels(); !crop.isEmpty())
        marks::paintCrop(painter, rect(), toWidget(crop, cropped().size()), crop);
    paintProbe(painter);
    if (!notice_.isEmpty())
        marks::paintNotice(painter, rect(), notice_, !imageSize().isEmpty());
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange))
        marks::paintFocus(painter, rect(), palette().highlight().color());
    emit painted();
}

void PictureView::paintLayer(QPainter &painter, const Layer &layer) const {
    if (layer.picture.isNull())
        return;
    const QSize image = layer.exhibit.size();
    // A picture made for this zoom goes pixel for pixel. An older one is stretched until that comes.
    const double ratio = devicePixelRatioF();
    const QRectF exact = toWidget(layer.region, image);
    const QSizeF excess = exact.size() * ratio - layer.picture.size();
    const QRectF target = std::abs(excess.width()) < 1 && std::abs(excess.height()) < 1
                              ? QRectF(QPointF((exact.topLeft() * ratio).toPoint()) / ratio,
                                       QSizeF(layer.picture.size()) / ratio)
                              : exact;
    if (layer.picture.hasAlphaChannel())
        painter.fillRect(target, marks::checkerboard());
    painter.drawImage(target, layer.picture);

    if (!showsBoxes_)
        return;
    // More would only be a smear, and a slow one.
    constexpr int mostBoxes = 2000;
    const Table &table = layer.exhibit.boxes;
    if (!table.hasBoxes()) {
        constexpr int mostClasses = 5;
        QStringList lines;
        for (int row = 0; row < std::min(table.rowCount(), mostClasses); ++row)
            lines << table.caption(row);
        marks::paintClasses(painter, rect(), lines);
        return;
    }
    const auto boxOf = [&table](int row) {
        return QRectF(table.cell(row, 0), table.cell(row, 1), table.cell(row, 2), table.cell(row, 3));
    };
    QVector<QRectF> boxes;
    for (int row = 0; row < table.rowCount() && boxes.size() < mostBoxes; ++row)
        if (const QRectF box = boxOf(row); box.intersects(layer.region))
            boxes << toWidget(box, image);
    marks::paintBoxes(painter, boxes);
    // The best come first in the table, and so lie on top.
    constexpr int mostCaptions = 50;
    for (int row = std::min(table.rowCount(), mostCaptions) - 1; row >= 0; --row)
        if (const QRectF box = boxOf(row); box.intersects(layer.region))
            marks::paintCaption(painter, rect(), toWidget(box, image), table.caption(row));
    if (chosenBox_ >= 0 && chosenBox_ < table.rowCount())
        marks::paintChosenBox(painter, toWidget(boxOf(chosenBox_), image));
}

void PictureView::paintProbe(QPainter &painter) const {
    if (const std::optional<QPoint> pixel = viewport_->probedPixel(imageSize()); pixel && drag_ == NoDrag)
        marks::paintProbe(painter, toWidget({*pixel, QSizeF(1, 1)}, imageSize()));
}

void PictureView::resizeEvent(QResizeEvent * /*event*/) {
    emit resized();
}

void PictureView::mousePressEvent(QMouseEvent *event) {
    if (imageSize().isEmpty() || event->button() == Qt::RightButton)
        return;
    drag_ = event->button() == Qt::LeftButton ? dragAt(event->localPos()) : Pan;
    dragStart_ = dragEnd_ = event->localPos();
}

void PictureView::mouseMoveEvent(QMouseEvent *event) {
    const QSize image = imageSize();
    if (image.isEmpty())
        return;
    const QPointF position = event->localPos();
    const QPointF moved = position - std::exchange(dragEnd_, position);
    if (drag_ == Pan)
        viewport_->panBy(moved * devicePixelRatioF(), image, deviceSize());
    else if (drag_ == MoveWipe)
        viewport_->setWipe(position.x() / width());
    else if (drag_ == Crop)
        update();

    // From the middle of the screen's pixel: at actual size its corner is on the edge between two.
    const QPointF share = toShare(position + QPointF(0.5, 0.5) / devicePixelRatioF(), image);
    viewport_->setProbe(QRectF(0, 0, 1, 1).contains(share) ? std::optional(share) : std::nullopt);
    const Drag drag = drag_ == NoDrag ? dragAt(position) : drag_;
    setCursor(drag == MoveWipe    ? Qt::SplitHCursor
              : drag == Crop      ? Qt::CrossCursor
              : viewport_->fits() ? Qt::ArrowCursor
              : drag_ == Pan      ? Qt::ClosedHandCursor
                                  : Qt::OpenHandCursor);
}

void PictureView::mouseReleaseEvent(QMouseEvent * /*event*/) {
    const QRect crop = cropPixels();
    drag_ = NoDrag;
    update();
    if (!crop.isEmpty())
        emit cropDragged(cropped().stages, crop);
}

void PictureView::mouseDoubleClickEvent(QMouseEvent * /*event*/) {
    if (viewport_->fits())
        zoomTo(1);
    else
        viewport_->fit();
}

void PictureView::wheelEvent(QWheelEvent *event) {
    constexpr double doublingAngle = 3 * QWheelEvent::DefaultDeltasPerStep;
    if (!imageSize().isEmpty())
        viewport_->zoomTo(scale() * std::exp2(event->angleDelta().y() / doublingAngle),
                          event->position() * devicePixelRatioF(), imageSize(), deviceSize());
}

void PictureView::keyPressEvent(QKeyEvent *event) {
    const int key = event->key();
    const QPoint direction(int(key == Qt::Key_Right) - int(key == Qt::Key_Left),
                           int(key == Qt::Key_Down) - int(key == Qt::Key_Up));
    if (direction.isNull() || imageSize().isEmpty()) {
        QWidget::keyPressEvent(event);
        return;
    }
    constexpr double strideOnScreen = 40;
    const bool strides = event->modifiers().testFlag(Qt::ShiftModifier);
    moveProbe(direction * (strides ? std::max(int(strideOnScreen * devicePixelRatioF() / scale()), 1) : 1));
}

void PictureView::leaveEvent(QEvent * /*event*/) {
    viewport_->setProbe(std::nullopt);
}

// The view follows a probe that would leave it.
void PictureView::moveProbe(QPoint pixels) {
    const QSize image = imageSize();
    if (!viewport_->probe())
        viewport_->setProbe(toShare(QRectF(rect()).center(), image));
    const QPoint from = viewport_->probedPixel(image).value_or(QPoint());
    const QPoint to(std::clamp(from.x() + pixels.x(), 0, image.width() - 1),
                    std::clamp(from.y() + pixels.y(), 0, image.height() - 1));
    viewport_->setProbe(QPointF((to.x() + 0.5) / image.width(), (to.y() + 0.5) / image.height()));
    if (!QRectF(rect()).contains(toWidget({to, QSizeF(1, 1)}, image)))
        viewport_->panBy(QPointF(from - to) * scale(), image, deviceSize());
}

QSize PictureView::imageSize() const {
    for (const Layer &layer : layers_)
        if (layer.exhibit.frame)
            return layer.exhibit.size();
    return {};
}

QPointF PictureView::toShare(QPointF position, QSize image) const {
    const QRectF whole = toWidget(QRectF({}, image), image);
    return {(position.x() - whole.x()) / whole.width(), (position.y() - whole.y()) / whole.height()};
}

int PictureView::wipeX() const {
    return qRound(viewport_->wipe() * width());
}

PictureView::Drag PictureView::dragAt(QPointF position) const {
    constexpr int grip = 12;
    if (isCropping_)
        return Crop;
    return layers_.size() > 1 && std::abs(position.x() - wipeX()) <= grip ? MoveWipe : Pan;
}

// The one on which the drag began.
const Exhibit &PictureView::cropped() const {
    return (dragStart_.x() < wipeX() ? layers_.front() : layers_.back()).exhibit;
}

QRect PictureView::cropPixels() const {
    const QSize image = cropped().size();
    if (drag_ != Crop || image.isEmpty())
        return {};
    const auto corner = [&](QPointF position) {
        const QPointF share = toShare(position, image);
        return QPointF(std::round(std::clamp(share.x(), 0.0, 1.0) * image.width()),
                       std::round(std::clamp(share.y(), 0.0, 1.0) * image.height()));
    };
    return QRectF(corner(dragStart_), corner(dragEnd_)).normalized().toRect();
}

} // namespace twinframe
