#pragma once

#include <QObject>

class QAction;
class QActionGroup;
class QSettings;
class QToolButton;

namespace Ui {
class MainWindow;
}

namespace twinframe {

class ViewerModel;

// The View menu and its part of the tool bar: gives them their effects, and stores what they are set to.
class ViewControls : public QObject {
    Q_OBJECT

public:
    ViewControls(Ui::MainWindow &ui, ViewerModel &model);

    void restore(const QSettings &settings);
    void store(QSettings &settings) const;

private:
    void setUpModes();
    void setUpZoom();
    void setUpThemes();
    void showZoom();
    QList<QAction *> switches() const;

    Ui::MainWindow &ui_;
    ViewerModel &model_;
    QActionGroup *modes_, *themes_;
    QToolButton *zoomButton_;
};

} // namespace twinframe
