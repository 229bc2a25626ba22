#include "gui/main_window.h"

#include "gui/file_dialogs.h"
#include "jobs/formatting.h"
#include "ui_main_window.h"

#include <QDropEvent>
#include <QFileInfo>
#include <QMessageBox>
#include <QMimeData>

namespace twinframe {
namespace {

constexpr const char *defaultScene = "scene:1280x720";

bool isPipelineFile(const QString &path) {
    return path.endsWith(".pipeline", Qt::CaseInsensitive);
}

QStringList localFiles(const QMimeData &data) {
    QStringList files;
    for (const QUrl &url : data.urls())
        if (url.isLocalFile())
            files << url.toLocalFile();
    return files;
}

QString describeSpeedUp(const Session &session) {
    const LaneState &left = session.lane(0);
    const LaneState &right = session.lane(1);
    for (const LaneState *lane : {&left, &right})
        if (!session.isFresh(*lane) || lane->timings.endToEnd.count == 0)
            return {};
    const double ratio = left.timings.endToEnd.median / right.timings.endToEnd.median;
    return MainWindow::tr("%1 is %2%3 as fast, end to end")
        .arg(engineTitle((ratio >= 1 ? right : left).engine),
             QString::number(std::max(ratio, 1 / ratio), 'f', 1), QChar(0xd7));
}

QString describeAgreement(const Session &session) {
    const std::optional<Agreement> agreement = session.agreement();
    if (!agreement)
        return {};
    const QString frames = agreement->frames == 1 ? MainWindow::tr("1 frame")
                                                  : MainWindow::tr("%1 frames").arg(agreement->frames);
    return MainWindow::tr("Largest difference: %1 (%2 compared)").arg(agreement->largest).arg(frames);
}

} // namespace

MainWindow::MainWindow(tw_context *context, const Engines &engines)
    : ui_(new Ui::MainWindow), sourceLabel_(new QLabel), document_(context), session_(context, engines),
      saver_(this, session_, document_) {
    ui_->setupUi(this);
    setWindowIcon(QIcon(":/icons/twinframe.svg"));
    setContextMenuPolicy(Qt::NoContextMenu);
    ui_->columns->setSizes({330, 930});
    sourceLabel_->setTextFormat(Qt::PlainText);
    ui_->statusBar->addPermanentWidget(sourceLabel_);

    ui_->pipelinePanel->setDocument(document_);
    ui_->cpuPane->follow(session_, 0);
    ui_->gpuPane->follow(session_, 1);
    ui_->transport->follow(session_, ui_->playAction);
    setUpActions();
    setUpTable();

    connect(ui_->pipelinePanel, &PipelinePanel::presetPicked, this, [this](const Preset &preset) {
        usePipeline({preset.text, {}});
    });
    connect(&document_, &PipelineDocument::changed, this, [this] { session_.setPipeline(document_.text()); });
    connect(&session_, &Session::playbackChanged, this, &MainWindow::showSource);
    connect(&session_, &Session::resultsChanged, this, &MainWindow::showResults);
    connect(&session_, &Session::sourceFailed, this, &MainWindow::failed);
    connect(&saver_, &Saver::failed, this, &MainWindow::failed);
    connect(this, &MainWindow::failed, ui_->fileMessage, &MessageLabel::setMessage);
    connect(&saver_, &Saver::saved, this, [this](const QString &path) {
        constexpr int shownMs = 8000;
        ui_->fileMessage->setMessage({});
        ui_->statusBar->showMessage(tr("Saved %1").arg(path), shownMs);
    });
    showResults();
}

// The views go first, since they point at the models.
MainWindow::~MainWindow() {
    delete takeCentralWidget();
}

void MainWindow::start(const QStringList &files, const Preset &preset) {
    document_.setText({preset.text, {}});
    openFiles(files);
    // A Bayer form that was asked for stays.
    const QString asked = session_.sourceName();
    const QString suited = suitedInput(document_.text().text, asked.isEmpty() ? defaultScene : asked);
    if (!asked.startsWith(suited))
        session_.open(suited);
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event) {
    if (localFiles(*event->mimeData()).isEmpty())
        return;
    event->setDropAction(Qt::CopyAction); // a move would let the file manager delete it
    event->accept();
}

void MainWindow::dropEvent(QDropEvent *event) {
    openFiles(localFiles(*event->mimeData()));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::setUpActions() {
    connect(ui_->openAction, &QAction::triggered, this, [this] {
        askToOpen(
            this, tr("Open Picture or Video"),
            nameFilter(tr("Pictures and videos"), Source::imageExtensions() + Source::videoExtensions()),
            [this](const QString &path) { openFiles({path}); });
    });
    connect(ui_->openPipelineAction, &QAction::triggered, this, [this] {
        askToOpen(this, tr("Open Pipeline"), nameFilter(tr("Pipelines"), {"pipeline"}),
                  [this](const QString &path) { openPipeline(path); });
    });
    connect(ui_->sceneAction, &QAction::triggered, this, &MainWindow::openScene);
    connect(ui_->savePipelineAction, &QAction::triggered, &saver_, &Saver::savePipeline);
    connect(ui_->saveResultAction, &QAction::triggered, &saver_, &Saver::saveResult);
    connect(ui_->saveTableAction, &QAction::triggered, &saver_, &Saver::saveTable);
    connect(ui_->quitAction, &QAction::triggered, this, &MainWindow::close);
    connect(ui_->aboutAction, &QAction::triggered, this, &MainWindow::showAbout);
}

void MainWindow::setUpTable() {
    ui_->tableView->setModel(&table_);
    ui_->tableView->setTabKeyNavigation(false);
    ui_->tableView->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    ui_->tableView->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    ui_->tableView->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    ui_->rows->setSizes({460, 150});
    ui_->tablePanel->hide();
}

void MainWindow::openFiles(const QStringList &files) {
    ui_->fileMessage->setMessage({});
    const auto source = std::find_if_not(files.begin(), files.end(), isPipelineFile);
    const auto pipeline = std::find_if(files.begin(), files.end(), isPipelineFile);
    if (source != files.end())
        session_.open(*source);
    if (pipeline != files.end())
        openPipeline(*pipeline);
}

void MainWindow::openScene() {
    ui_->fileMessage->setMessage({});
    session_.open(suitedInput(document_.text().text, defaultScene));
}

void MainWindow::openPipeline(const QString &path) {
    ui_->fileMessage->setMessage({});
    try {
        usePipeline(PipelineText::fromFile(path));
    } catch (const Error &error) {
        emit failed(error.message());
    }
}

void MainWindow::usePipeline(const PipelineText &text) {
    const QString suited = suitedInput(text.text, session_.sourceName());
    if (suited != session_.sourceName())
        session_.open(suited);
    document_.setText(text);
}

void MainWindow::showSource() {
    const SourceInfo &source = session_.playback().source;
    if (source.name.isEmpty())
        return;
    const QString name = Source::isScene(source.name) ? tr("Test scene") : QFileInfo(source.name).fileName();
    setWindowTitle(name + " - Twinframe");
    QString text = fontMetrics().elidedText(name, Qt::ElideMiddle, 400) + ": " + formatShape(source.shape);
    if (source.moving)
        text += tr(", %1 frames a second").arg(source.frameRate, 0, 'g', 4);
    sourceLabel_->setText(text);
}

void MainWindow::showResults() {
    ui_->pipelinePanel->setError(session_.pipelineError());
    ui_->speedUp->setText(describeSpeedUp(session_));
    ui_->difference->setText(describeAgreement(session_));

    const LaneState *lane = session_.leadingLane();
    const bool hasTable = lane && !lane->result.table.columns().isEmpty();
    ui_->saveResultAction->setEnabled(lane != nullptr);
    ui_->saveTableAction->setEnabled(hasTable);
    if (!lane) // the last good table stays, as the picture does
        return;
    const int rows = lane->result.table.rowCount();
    ui_->pipelinePanel->setStageTypes(lane->result.stageTypes);
    table_.setTable(lane->result.table);
    ui_->tableTitle->setText(tr("%1 found (%2)").arg(rows).arg(engineTitle(lane->engine)));
    ui_->tablePanel->setVisible(hasTable);
}

void MainWindow::showAbout() {
    QMessageBox::about(this, tr("About Twinframe"),
                       tr("Twinframe %1\n\nRuns one image pipeline on the CPU and on the GPU, and shows both "
                          "results and both timings.")
                           .arg(QCoreApplication::applicationVersion()));
}

} // namespace twinframe
