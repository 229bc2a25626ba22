#pragma once

#include "gui/viewer/presenter.h"
#include "gui/viewer/rate_meter.h"
#include "gui/viewer/viewport.h"

#include <QWidget>

#include <deque>

class QComboBox;

namespace Ui {
class Viewer;
}

namespace twinframe {

class ViewerModel;
class ElidedLabel;
class PictureView;

// Shows its model: for each side a chooser, a picture and a caption.
class Viewer : public QWidget {
    Q_OBJECT

public:
    explicit Viewer(QWidget *parent = nullptr);
    ~Viewer() override;

    // Call once, first.
    void follow(ViewerModel &model);
    void setAutomaticRange(bool automatic);
    void setBoxesShown(bool shown);
    void setChosenBox(int row);
    void setCropping(bool cropping);

    Viewport &viewport() { return viewport_; }
    // Of the left picture, in device pixels for each of its own.
    double scale() const;
    void zoomTo(double scale);
    // The probed pixel and its value on each side.
    QString probeText() const;
    // The last exhibit of a side that has reached the screen, and how many frames have.
    const Exhibit &painted(int side) const { return panes_.at(side).painted; }
    qint64 paintedCount(int side) const { return panes_.at(side).paintedCount; }

signals:
    void picturePainted();
    // The scale or the probe's text may have changed.
    void readoutsChanged();
    void cropDragged(int stages, QRect pixels);

private:
    struct Pane {
        Pane(QComboBox *chooser, ElidedLabel *device, ElidedLabel *rate, PictureView *view,
             ElidedLabel *caption, Task presented);

        QComboBox *chooser;
        ElidedLabel *device, *rate;
        PictureView *view;
        ElidedLabel *caption;
        Presenter presenter;
        Exhibit painted;
        qint64 paintedCount = 0;
        RateMeter meter;
    };

    void setUpPane(int side);
    void refresh();
    void arrange();
    void present();
    void showLayers(int side);
    void showLabels(int side);
    void countPaint(const PictureView *view);
    PictureView *viewOf(int side) const;
    bool isPlaceholder(int side) const;
    bool canSubtract() const;
    QString sharedNotice() const;
    QString captionOf(int side) const;

    std::unique_ptr<Ui::Viewer> ui_;
    ViewerModel *model_ = nullptr;
    Viewport viewport_;
    std::deque<Pane> panes_;
    int arrangedMode_ = -1;
    bool automaticRange_ = true;
};

} // namespace twinframe
