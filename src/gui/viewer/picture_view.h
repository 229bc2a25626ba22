#pragma once

#include "gui/viewer/presenter.h"

#include <QWidget>

namespace twinframe {

class Viewport;

// Paints layers that another thread has scaled, with their marks. Mouse and keys move the shared viewport.
class PictureView : public QWidget {
    Q_OBJECT

public:
    explicit PictureView(QWidget *parent = nullptr);

    // Call once, first.
    void setViewport(Viewport &viewport);
    // A second layer lies to the right of the wipe.
    void setLayers(const std::vector<Layer> &layers);
    const Layer &layer(int index = 0) const { return layers_.at(index); }
    // Stands in the middle without a picture, and in a band across the top of one.
    QString notice() const { return notice_; }
    void setNotice(const QString &notice);
    void setBoxesShown(bool shown);
    void setChosenBox(int row);
    // While on, a drag marks a rectangle and does not pan.
    void setCropping(bool cropping);

    // Sets the layer's region and size to what this view can see of its exhibit.
    void frame(Layer &layer) const;
    // In device pixels for each of the first layer's; 0 without a picture.
    double scale() const;
    // Around the probe, or else the middle.
    void zoomTo(double scale);
    // Where an image's pixels are, in the widget's coordinates.
    QRectF toWidget(const QRectF &pixels, QSize image) const;

signals:
    void resized();
    void painted();
    void cropDragged(int stages, QRect pixels);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void leaveEvent(QEvent *event) override;

private:
    enum Drag { NoDrag, Pan, MoveWipe, Crop };

    QSize deviceSize() const { return size() * devicePixelRatioF(); }
    QSize imageSize() const;
    QPointF toShare(QPointF position, QSize image) const;
    int wipeX() const;
    Drag dragAt(QPointF position) const;
    const Exhibit &cropped() const;
    QRect cropPixels() const;
    void moveProbe(QPoint pixels);
    void paintLayer(QPainter &painter, const Layer &layer) const;
    void paintProbe(QPainter &painter) const;

    Viewport *viewport_ = nullptr;
    std::vector<Layer> layers_{1};
    QString notice_;
    bool showsBoxes_ = true, isCropping_ = false;
    int chosenBox_ = -1;
    Drag drag_ = NoDrag;
    QPointF dragStart_, dragEnd_;
};

} // namespace twinframe
