#include "gui/view_controls.h"

#include "gui/live/session.h"
#include "gui/theme.h"
#include "gui/viewer/viewer_model.h"
#include "ui_main_window.h"

#include <QActionGroup>
#include <QSettings>
#include <QToolButton>

#include <cmath>

namespace twinframe {
namespace {

// "boxesAction" is stored as "boxes".
QString storedName(const QAction *action) {
    return action->objectName().remove("Action").remove("Theme");
}

void triggerNamed(const QActionGroup &group, const QVariant &name) {
    for (QAction *action : group.actions())
        if (storedName(action) == name)
            action->trigger();
}

} // namespace

ViewControls::ViewControls(Ui::MainWindow &ui, ViewerModel &model)
    : ui_(ui), model_(model), modes_(new QActionGroup(this)), themes_(new QActionGroup(this)),
      zoomButton_(new QToolButton) {
    setUpModes();
    setUpZoom();
    setUpThemes();
    connect(ui.boxesAction, &QAction::toggled, ui.viewer, &Viewer::setBoxesShown);
    connect(ui.automaticRangeAction, &QAction::toggled, ui.viewer, &Viewer::setAutomaticRange);
    connect(ui.cropAction, &QAction::toggled, ui.viewer, &Viewer::setCropping);
    connect(ui.pipelinePanelAction, &QAction::toggled, ui.pipelinePanel, &QWidget::setVisible);
    connect(ui.histogramAction, &QAction::toggled, ui.histogram, &QWidget::setVisible);
    connect(ui.timingsAction, &QAction::toggled, ui.bottomTabs, &QWidget::setVisible);
    for (QAction *action : {ui.pipelinePanelAction, ui.histogramAction})
        connect(action, &QAction::toggled, this, [this] {
            ui_.sideColumn->setVisible(ui_.pipelinePanelAction->isChecked() ||
                                       ui_.histogramAction->isChecked());
        });
}

void ViewControls::restore(const QSettings &settings) {
    triggerNamed(*modes_, settings.value("view/mode"));
    triggerNamed(*themes_, settings.value("view/theme"));
    for (QAction *action : switches())
        action->setChecked(settings.value("view/" + storedName(action), action->isChecked()).toBool());
    for (QSplitter *splitter : {ui_.columns, ui_.rows})
        splitter->restoreState(settings.value("window/" + splitter->objectName()).toByteArray());
}

void ViewControls::store(QSettings &settings) const {
    settings.setValue("view/mode", storedName(modes_->checkedAction()));
    settings.setValue("view/theme", storedName(themes_->checkedAction()));
    for (const QAction *action : switches())
        settings.setValue("view/" + storedName(action), action->isChecked());
    for (const QSplitter *splitter : {ui_.columns, ui_.rows})
        settings.setValue("window/" + splitter->objectName(), splitter->saveState());
}

void ViewControls::setUpModes() {
    for (QAction *action : {ui_.sideBySideAction, ui_.wipeAction, ui_.differenceAction, ui_.singleAction})
        modes_->addAction(action); // in the order of ViewerModel::Mode
    connect(modes_, &QActionGroup::triggered, this, [this](QAction *action) {
        model_.setMode(ViewerModel::Mode(modes_->actions().indexOf(action)));
    });
    connect(ui_.swapAction, &QAction::triggered, this, [this] {
        const int left = model_.choice(ViewerModel::Left);
        model_.choose(ViewerModel::Left, model_.choice(ViewerModel::Right));
        model_.choose(ViewerModel::Right, left);
    });
    for (QAction *action : {ui_.wipeLeftAction, ui_.wipeRightAction}) {
        const double step = action == ui_.wipeLeftAction ? -0.05 : 0.05;
        connect(action, &QAction::triggered, this,
                [step, viewport = &ui_.viewer->viewport()] { viewport->setWipe(viewport->wipe() + step); });
        connect(ui_.wipeAction, &QAction::toggled, action, &QAction::setEnabled);
        action->setEnabled(false);
    }
}

void ViewControls::setUpZoom() {
    Viewer *viewer = ui_.viewer;
    // Steps land on powers of two, at which pixels are even.
    const auto step = [viewer](int way) {
        constexpr double slack = 0.05;
        const double level = std::log2(viewer->scale()) + way * slack;
        viewer->zoomTo(std::exp2(way > 0 ? std::ceil(level) : std::floor(level)));
    };
    connect(ui_.zoomInAction, &QAction::triggered, this, [step] { step(1); });
    connect(ui_.zoomOutAction, &QAction::triggered, this, [step] { step(-1); });
    connect(ui_.fitAction, &QAction::triggered, &viewer->viewport(), &Viewport::fit);
    connect(ui_.actualSizeAction, &QAction::triggered, this, [viewer] { viewer->zoomTo(1); });
    ui_.zoomInAction->setShortcuts({QKeySequence::ZoomIn, QKeySequence("Ctrl+=")});

    zoomButton_->setObjectName("zoomButton");
    zoomButton_->setToolTip(tr("Zoom. Click for actual size"));
    zoomButton_->setFixedWidth(zoomButton_->fontMetrics().horizontalAdvance("12800%") + 12);
    connect(zoomButton_, &QToolButton::clicked, ui_.actualSizeAction, &QAction::trigger);
    ui_.toolBar->insertWidget(ui_.zoomInAction, zoomButton_);
    connect(viewer, &Viewer::readoutsChanged, this, &ViewControls::showZoom);
}

void ViewControls::setUpThemes() {
    for (QAction *action : ui_.themeMenu->actions())
        themes_->addAction(action);
    connect(themes_, &QActionGroup::triggered, this,
            [](const QAction *action) { applyTheme(storedName(action)); });
}

void ViewControls::showZoom() {
    const double percent = 100 * ui_.viewer->scale();
    zoomButton_->setText(percent > 0 ? QString::number(percent, 'f', int(percent < 1)) + '%' : QString());
}

QList<QAction *> ViewControls::switches() const {
    return {ui_.boxesAction,     ui_.automaticRangeAction, ui_.showSelectedAction, ui_.pipelinePanelAction,
            ui_.histogramAction, ui_.timingsAction,        ui_.loopAction};
}

} // namespace twinframe
