#include "gui/main_window.h"

#include "gui/editor/stage_form.h"
#include "gui/elided_label.h"
#include "gui/file_commands.h"
#include "gui/live/figures.h"
#include "gui/theme.h"
#include "gui/tools/tools.h"
#include "gui/view_controls.h"
#include "gui/viewer/picture_view.h"
#include "gui/viewer/table_tab.h"
#include "jobs/formatting.h"
#include "ui_main_window.h"

#include <QAbstractButton>
#include <QDropEvent>
#include <QFileInfo>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>

namespace twinframe {
namespace {

QString titleOf(const Playback &playback) {
    const QString name = playback.source.name;
    if (Source::isScene(name))
        return MainWindow::tr("Test scene");
    if (Source::isCamera(name) || Source::isStream(name))
        return Source::shownName(name);
    return QFileInfo(playback.current.file.isEmpty() ? name : playback.current.file).fileName();
}

} // namespace

MainWindow::MainWindow(tw_context *context, QSettings *settings, const Engines &engines)
    : ui_(new Ui::MainWindow), settings_(settings), document_(context), session_(context, engines),
      viewerModel_(session_), tools_(new Tools(context, this, [this] { return document_.text(); })),
      probeLabel_(new ElidedLabel), sourceLabel_(new ElidedLabel) {
    applyTheme({});
    ui_->setupUi(this);
    // A shortcut or a tool button leaves the focus in a field. Connected first, so that this runs first.
    for (const QAction *action : findChildren<QAction *>(QString(), Qt::FindDirectChildrenOnly))
        connect(action, &QAction::triggered, ui_->pipelinePanel, &PipelinePanel::finishTyping);
    setWindowIcon(QIcon(":/icons/twinframe.svg"));
    ui_->columns->setSizes({300, 980});
    ui_->columns->setStretchFactor(1, 1);
    ui_->rows->setSizes({400, 240});
    ui_->rows->setStretchFactor(0, 1);

    ui_->viewer->follow(viewerModel_);
    ui_->histogram->follow(viewerModel_);
    ui_->transport->follow(session_, {ui_->playAction, ui_->previousFrameAction, ui_->nextFrameAction,
                                      ui_->firstFrameAction, ui_->goToFrameAction, ui_->loopAction});
    ui_->timings->attach(context, [this] { return session_.isIdle() && !files_->exporter().isBusy(); });
    table_ = new TableTab(ui_->bottomTabs);
    table_->addActions({ui_->copyAction, ui_->saveTableAction});
    connect(table_, &TableTab::rowChosen, ui_->viewer, &Viewer::setChosenBox);
    connect(&session_, &Session::playbackChanged, this, &MainWindow::showSource);
    connect(&viewerModel_, &ViewerModel::changed, this, &MainWindow::showResults);

    view_ = std::make_unique<ViewControls>(*ui_, viewerModel_);
    files_ = std::make_unique<FileCommands>(
        this, *ui_, context, FileCommands::Models{document_, session_, viewerModel_, table_->rows()});
    setUpEditing();
    setUpTimings();
    setUpTools();
    setUpMessages();
    setUpActions();
}

// The views go first, since they point at the models.
MainWindow::~MainWindow() {
    for (QObject *sender : findChildren<QObject *>())
        sender->disconnect(this);
    viewerModel_.disconnect(this);
    session_.disconnect(this);
    tools_->disconnect(this);
    viewerModel_.disconnect(files_.get());
    delete takeCentralWidget();
}

void MainWindow::start(const Start &start) {
    if (settings_)
        restore();
    if (!settings_ || !files_->pipelines().restore(*settings_))
        document_.open({findPreset("edges").text, {}});
    if (start.preset)
        files_->pipelines().use({start.preset->text, {}});

    const QStringList first{viewerModel_.nameOf(0), viewerModel_.nameOf(1)};
    if (start.shown.isEmpty() && settings_) {
        chooseViews(settings_->value("view/sides", first).toStringList());
        const QStringList running = settings_->value("view/engines", first).toStringList();
        for (int lane = 0; lane < session_.laneCount(); ++lane)
            session_.setEnabled(lane, running.contains(viewerModel_.nameOf(lane)));
    } else {
        chooseViews(start.shown.isEmpty() ? first : start.shown);
    }

    files_->opener().openArguments(start.arguments);
    // A Bayer form that was asked for stays.
    const QString asked = session_.sourceName();
    const QString suited = suitedInput(document_.text().text, asked.isEmpty() ? Opener::scene : asked);
    if (!asked.startsWith(suited))
        session_.open({suited});
    ui_->viewer->findChild<PictureView *>()->setFocus();
}

void MainWindow::suitScreen() {
    constexpr double share = 0.8;
    const QSize frame(8, 40), room = screen()->availableSize();
    if (settings_ && settings_->contains("window/geometry"))
        return;
    if ((size() + frame).boundedTo(room) == size() + frame)
        resize(size().expandedTo(room * share));
    else
        setWindowState(Qt::WindowMaximized);
}

void MainWindow::finishWriting() {
    files_.reset();
}

// Space presses the button that the keyboard has reached, and plays everywhere else.
bool MainWindow::event(QEvent *event) {
    if (event->type() == QEvent::ShortcutOverride &&
        static_cast<QKeyEvent *>(event)->key() == Qt::Key_Space &&
        testAttribute(Qt::WA_KeyboardFocusChange) && qobject_cast<QAbstractButton *>(focusWidget())) {
        event->accept();
        return true;
    }
    return QMainWindow::event(event);
}

void MainWindow::keyPressEvent(QKeyEvent *event) {
    if (!event->matches(QKeySequence::Cancel))
        QMainWindow::keyPressEvent(event);
    else if (ui_->cropAction->isChecked())
        ui_->cropAction->setChecked(false);
    else
        ui_->fileMessage->setMessage({});
}

void MainWindow::closeEvent(QCloseEvent *event) {
    ui_->pipelinePanel->finishTyping();
    event->setAccepted(files_->mayClose(settings_ != nullptr));
    if (event->isAccepted() && settings_)
        store();
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event) {
    if (!Opener::canTake(*event->mimeData()))
        return;
    event->setDropAction(Qt::CopyAction); // a move would let the file manager delete it
    event->accept();
}

void MainWindow::dropEvent(QDropEvent *event) {
    files_->opener().take(*event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

// The form names each action's icon, and the keys that the platform has a custom for come from that.
void MainWindow::setUpActions() {
    const std::pair<QAction *, QKeySequence::StandardKey> customary[] = {
        {ui_->undoAction, QKeySequence::Undo},
        {ui_->redoAction, QKeySequence::Redo},
        {ui_->copyAction, QKeySequence::Copy},
        {ui_->pasteAction, QKeySequence::Paste},
        {ui_->fullScreenAction, QKeySequence::FullScreen}};
    for (const auto &[action, key] : customary)
        if (const QList<QKeySequence> keys = QKeySequence::keyBindings(key); !keys.isEmpty())
            action->setShortcuts(keys);
    for (QAction *action : findChildren<QAction *>(QString(), Qt::FindDirectChildrenOnly)) {
        if (const QVariant icon = action->property("iconName"); icon.isValid()) {
            action->setIcon(themedIcon(icon.toString()));
            action->setIconVisibleInMenu(!action->isCheckable());
        }
        if (const QString keys = action->shortcut().toString(QKeySequence::NativeText); !keys.isEmpty())
            action->setToolTip(QString("%1 (%2)").arg(action->toolTip(), keys));
    }
    connect(ui_->fullScreenAction, &QAction::triggered, this,
            [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
    connect(ui_->aboutAction, &QAction::triggered, this, &MainWindow::showAbout);
}

void MainWindow::setUpEditing() {
    PipelinePanel *panel = ui_->pipelinePanel;
    panel->follow(document_, {ui_->addStageAction, ui_->deleteStageAction, ui_->switchStageAction,
                              ui_->moveUpAction, ui_->moveDownAction, ui_->previousStageAction,
                              ui_->nextStageAction, ui_->showSelectedAction, ui_->editTextAction});
    connect(panel, &PipelinePanel::presetPicked, this,
            [this](const Preset &preset) { files_->pipelines().use({preset.text, {}}); });
    connect(panel, &PipelinePanel::changed, this, [this, panel] {
        session_.setPipeline(document_.text(), panel->shownStages());
        panel->setError(session_.pipelineError());
        showTitle();
    });
    connect(ui_->viewer, &Viewer::cropDragged, this, [this, panel](int stages, QRect pixels) {
        ui_->cropAction->setChecked(false);
        ui_->viewer->viewport().fit();
        if (const int row = document_.crop(stages, pixels); row >= 0)
            panel->selectRow(row);
    });

    QUndoStack *history = &document_.history();
    const auto showHistory = [this, history] {
        ui_->undoAction->setEnabled(history->canUndo());
        ui_->redoAction->setEnabled(history->canRedo());
        ui_->undoAction->setText(tr("&Undo %1").arg(history->undoText()).trimmed());
        ui_->redoAction->setText(tr("&Redo %1").arg(history->redoText()).trimmed());
    };
    connect(history, &QUndoStack::indexChanged, ui_->pipelinePanel, showHistory);
    connect(ui_->undoAction, &QAction::triggered, history, &QUndoStack::undo);
    connect(ui_->redoAction, &QAction::triggered, history, &QUndoStack::redo);
    showHistory();
}

void MainWindow::setUpTimings() {
    TimingsPanel *panel = ui_->timings;
    ui_->measureMenu->addActions(panel->menuActions());
    connect(panel, &TimingsPanel::engineSwitched, this, [this](const tw_engine *engine, bool on) {
        session_.setEnabled(session_.laneNamed(engine->name), on);
    });
    connect(panel, &TimingsPanel::holdRequested, this, [this](bool holds) {
        session_.hold(holds);
        if (holds) { // where its progress and its result are
            ui_->timingsAction->setChecked(true);
            ui_->bottomTabs->setCurrentWidget(ui_->timings);
        }
    });
    connect(panel, &TimingsPanel::failed, this, &MainWindow::failed);
    connect(panel, &TimingsPanel::saved, this,
            [this](const QString &path) { announce(tr("Saved %1").arg(path)); });
    connect(panel, &TimingsPanel::stageActivated, this,
            [this](int stage) { ui_->pipelinePanel->selectRow(document_.rowOfStage(stage)); });
}

void MainWindow::setUpTools() {
    ui_->fileMenu->insertActions(ui_->quitAction,
                                 {tools_->exportProjectAction(), tools_->loadPluginAction()});
    ui_->fileMenu->insertSeparator(ui_->quitAction);
    ui_->measureMenu->addSeparator();
    ui_->measureMenu->addMenu(tools_->gpuMenu());
    ui_->helpMenu->insertAction(ui_->aboutAction, tools_->doctorAction());
    connect(tools_.get(), &Tools::operatorsChanged, this, [this] {
        document_.parseAgain();
        session_.restart();
    });
    connect(tools_.get(), &Tools::gpuChanged, this, [this] {
        ui_->timings->outdateBenchmark();
        session_.restart();
    });
    connect(tools_.get(), &Tools::measuringChanged, this, [this](bool measures) { session_.hold(measures); });
    connect(tools_.get(), &Tools::failed, this, &MainWindow::failed);
    connect(tools_.get(), &Tools::announced, this, &MainWindow::announce);
}

void MainWindow::setUpMessages() {
    probeLabel_->setObjectName("probe");
    sourceLabel_->setObjectName("sourceLabel");
    sourceLabel_->setAlignment(Qt::AlignRight);
    ui_->statusBar->setContentsMargins(4, 0, 6, 0);
    // A message hides the probe, and gets only the room that the permanent widgets leave.
    QSizePolicy policy = probeLabel_->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    probeLabel_->setSizePolicy(policy);
    ui_->statusBar->addWidget(probeLabel_, 3);
    ui_->statusBar->addPermanentWidget(sourceLabel_, 2);
    ui_->statusBar->addPermanentWidget(&files_->exporter());
    files_->exporter().hide();
    connect(ui_->viewer, &Viewer::readoutsChanged, this, [this] {
        probeLabel_->setText(ui_->cropAction->isChecked() ? tr("Drag a rectangle on a picture. Esc cancels.")
                                                          : ui_->viewer->probeText());
    });
    connect(ui_->cropAction, &QAction::toggled, ui_->viewer, &Viewer::readoutsChanged);

    ui_->fileMessage->setClosable();
    connect(this, &MainWindow::failed, ui_->fileMessage, &MessageLabel::setMessage);
    connect(&session_, &Session::sourceFailed, this, &MainWindow::failed);
    connect(&viewerModel_, &ViewerModel::gaveWay, this, &MainWindow::failed);
    connect(files_.get(), &FileCommands::failed, this, &MainWindow::failed);
    connect(files_.get(), &FileCommands::announced, this, &MainWindow::announce);
    connect(&files_->opener(), &Opener::began, this, [this] { ui_->fileMessage->setMessage({}); });
}

// A name that no engine has stands for the input.
void MainWindow::chooseViews(const QStringList &names) {
    if (names.size() == 1)
        ui_->singleAction->trigger();
    for (const int side : {ViewerModel::Left, ViewerModel::Right})
        viewerModel_.choose(side, session_.laneNamed(names.value(side)));
}

void MainWindow::restore() {
    restoreGeometry(settings_->value("window/geometry").toByteArray());
    view_->restore(*settings_);
    files_->recent().setPaths(settings_->value("files/recent").toStringList());
}

void MainWindow::store() const {
    QStringList engines;
    for (int lane = 0; lane < session_.laneCount(); ++lane)
        if (session_.isEnabled(lane))
            engines << viewerModel_.nameOf(lane);
    settings_->setValue("view/engines", engines);
    settings_->setValue("view/sides",
                        QStringList{viewerModel_.nameOf(viewerModel_.wish(ViewerModel::Left)),
                                    viewerModel_.nameOf(viewerModel_.wish(ViewerModel::Right))});
    settings_->setValue("window/geometry", saveGeometry());
    settings_->setValue("files/recent", files_->recent().paths());
    view_->store(*settings_);
    files_->pipelines().store(*settings_);
}

void MainWindow::showSource() {
    const Playback &playback = session_.playback();
    if (!playback.current.frame)
        return;
    sourceLabel_->setText(titleOf(playback) + ": " + formatShape(playback.current.frame.shape()));
    showTitle();
    ui_->pipelinePanel->form().setSourceShape(playback.current.frame.shape());
}

void MainWindow::showTitle() {
    QStringList parts{titleOf(session_.playback()), QFileInfo(document_.text().path).fileName()};
    parts.removeAll({});
    // Qt takes [*] for the place of the sign of unsaved changes, and a pair of them for the text itself.
    const QString title =
        parts.join(", ").replace("[*]", "[*][*]") + (parts.isEmpty() ? "" : " - ") + "Twinframe[*]";
    if (title != windowTitle())
        setWindowTitle(title);
    setWindowModified(document_.isModified());
}

void MainWindow::showResults() {
    ui_->pipelinePanel->setError(session_.pipelineError());
    ui_->timings->setFigures(figuresOf(session_));
    // One measurement at a time.
    tools_->doctorAction()->setEnabled(!session_.isHeld());
    tools_->gpuMenu()->setEnabled(!session_.isHeld());
    ui_->cropAction->setEnabled(document_.isValid() && viewerModel_.exhibit(viewerModel_.subject()).frame);
    if (const LaneState *lane =
            session_.leadingLane()) { // else the last good table stays, as the picture does
        ui_->pipelinePanel->form().setStageInputs(lane->result.stageInputs);
        table_->showTable(lane->result.table, lane->engine->name);
    }
}

void MainWindow::announce(const QString &message) {
    constexpr int shownMs = 5000;
    ui_->fileMessage->setMessage({});
    ui_->statusBar->showMessage(message, shownMs);
}

void MainWindow::showAbout() {
    QMessageBox::about(this, tr("About Twinframe"),
                       tr("Twinframe %1\n\nRuns one image pipeline on the CPU and on the GPU, and shows both "
                          "results and both timings.")
                           .arg(QCoreApplication::applicationVersion()));
}

} // namespace twinframe
