#include "gui/timings/timings_panel.h"

#include "gui/file_dialogs.h"
#include "jobs/formatting.h"
#include "jobs/report.h"
#include "media/source.h"
#include "ui_timings_panel.h"

#include <QCheckBox>
#include <QFileInfo>
#include <QMenu>
#include <QRegularExpression>

namespace twinframe {

TimingsPanel::TimingsPanel(QWidget *parent) : QWidget(parent), ui_(std::make_unique<Ui::TimingsPanel>()) {
    ui_->setupUi(this);
    ui_->tabs->addTab(tr("Live"));
    ui_->tabs->setTabToolTip(
        LiveTab, tr("Paced by the source, while the engines, decoding and display share the machine"));
    ui_->tabs->addTab(tr("Benchmark"));
    ui_->tabs->setTabToolTip(BenchmarkTab, tr("Back to back, with the engines taking turns"));
    ui_->tabs->addTab(tr("Sizes"));
    ui_->tabs->setTabToolTip(SweepTab, tr("The benchmark at a range of image sizes"));
    ui_->tabs->setDrawBase(false);
    ui_->tabs->setUsesScrollButtons(false);
    ui_->running->hide();
    ui_->sweepNotes->document()->setDefaultStyleSheet(
        "p { margin: 0 0 6px } td, th { padding-right: 8px; white-space: nowrap } th { text-align: left }");
    // Two lines, so that the views below keep still as the sentence changes.
    ui_->verdict->setMinimumHeight(2 * fontMetrics().lineSpacing() + 2);
    setUpTable();
    setUpActions();

    refreshTimer_.setSingleShot(true);
    refreshTimer_.setInterval(250);
    connect(&refreshTimer_, &QTimer::timeout, this, &TimingsPanel::refresh);
    connect(ui_->tabs, &QTabBar::currentChanged, this, &TimingsPanel::refresh);
    connect(&benchmarker_, &Benchmarker::changed, this, &TimingsPanel::refresh);
    connect(&benchmarker_, &Benchmarker::busyChanged, this, &TimingsPanel::showBusy);
    connect(&benchmarker_, &Benchmarker::failed, this, [this](const QString &message) {
        failure_ = message;
        emit failed(message);
    });
    connect(&benchmarker_, &Benchmarker::succeeded, this, [this] {
        if (!pendingExport_.isEmpty())
            save(pendingExport_);
    });
    enableActions();
}

TimingsPanel::~TimingsPanel() = default;

void TimingsPanel::attach(tw_context *context, std::function<bool()> isIdle, MeasureFunction measure) {
    benchmarker_.attach(context, std::move(isIdle));
    measure_ = std::move(measure);
}

void TimingsPanel::setFigures(LiveFigures figures) {
    figures_ = std::move(figures);
    enableActions();
    showSwitches();
    if (!refreshTimer_.isActive() && !benchmarker_.isBusy())
        refreshTimer_.start();
}

void TimingsPanel::outdateBenchmark() {
    benchmarker_.outdate();
    refresh();
}

void TimingsPanel::showEvent(QShowEvent *event) {
    QWidget::showEvent(event);
    refresh();
}

void TimingsPanel::setUpTable() {
    QTableView *table = ui_->table;
    table->setModel(&model_);

    table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table->verticalHeader()->setMinimumSectionSize(0);
    table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
    connect(&model_, &QAbstractItemModel::modelReset, this, &TimingsPanel::fitTable);
    connect(table, &QTableView::activated, this, [this](const QModelIndex &index) {
        if (model_.stageAt(index.row()) >= 0 && (tab() == LiveTab || hasCurrentBenchmark()))
            emit stageActivated(model_.stageAt(index.row()));
    });
}

// Widths that do not follow the figures, so that nothing moves as they change.
void TimingsPanel::fitTable() {
    QTableView *table = ui_->table;
    const int figureWidth = fontMetrics().horizontalAdvance("255 in <.01%") + 8;
    int width = table->verticalHeader()->sizeHint().width() +
                style()->pixelMetric(QStyle::PM_ScrollBarExtent) + 2 * table->frameWidth();
    table->horizontalHeader()->setMinimumSectionSize(figureWidth);
    table->clearSpans();
    for (int column = 0; column < model_.columnCount(); ++column) {
        const bool isExcused = model_.isExcused(column);
        if (isExcused)
            table->setSpan(0, column, model_.rowCount(), 1);
        table->horizontalHeader()->setSectionResizeMode(column, isExcused ? QHeaderView::Fixed
                                                                          : QHeaderView::Stretch);
        const int columnWidth = isExcused ? figureWidth * 3 / 2 : figureWidth;
        table->setColumnWidth(column, columnWidth);
        width += columnWidth;
    }
    table->setMaximumWidth(width);
}

void TimingsPanel::setUpActions() {
    const QList<QAction *> exports{ui_->exportHtmlAction, ui_->exportCsvAction, ui_->exportJsonAction};
    addActions(QList<QAction *>{ui_->benchmarkAction, ui_->sweepAction, ui_->cancelAction} + exports);
    ui_->benchmarkButton->setDefaultAction(ui_->benchmarkAction);
    ui_->sweepButton->setDefaultAction(ui_->sweepAction);
    ui_->cancelButton->setDefaultAction(ui_->cancelAction);
    ui_->exportButton->setMenu(new QMenu(this));
    ui_->exportButton->menu()->addActions(exports);

    connect(ui_->benchmarkAction, &QAction::triggered, this, [this] { measure(false); });
    connect(ui_->sweepAction, &QAction::triggered, this, [this] { measure(true); });
    connect(ui_->cancelAction, &QAction::triggered, &benchmarker_, &Benchmarker::cancel);
    connect(ui_->exportHtmlAction, &QAction::triggered, this,
            [this] { askToExport(tr("Web pages"), "html"); });
    connect(ui_->exportCsvAction, &QAction::triggered, this, [this] { askToExport(tr("CSV files"), "csv"); });
    connect(ui_->exportJsonAction, &QAction::triggered, this,
            [this] { askToExport(tr("JSON files"), "json"); });
}

// Every engine takes part, switched on or not: a verdict against the slower CPU engine would flatter the GPU.
void TimingsPanel::measure(bool withSweep) {
    CompareRequest request{figures_.pipeline, figures_.input, figures_.frame, figures_.frameRate};
    for (const EngineFigures &engine : figures_.engines)
        request.engines.push_back(engine.engine);
    if (withSweep)
        request.sweep = sweepSizes(figures_.frame.shape());
    request.measure = measure_;
    failure_.clear();
    benchmarker_.start(std::move(request));
    ui_->tabs->setCurrentIndex(withSweep ? SweepTab : BenchmarkTab);
}

void TimingsPanel::askToExport(const QString &kind, const QString &extension) {
    const QFileInfo input(figures_.input);
    const QString suggestion =
        (input.isFile() ? input.completeBaseName() : "twinframe") + "-verdict." + extension;
    askToSave(this, tr("Export Benchmark"), nameFilter(kind, {extension}), suggestion,
              [this](const QString &path) { exportTo(path); });
}

void TimingsPanel::exportTo(const QString &path) try {
    reportFormatOf(path);
    if (shownBenchmark() || hasCurrentBenchmark()) {
        save(path);
        return;
    }
    if (!ui_->benchmarkAction->isEnabled())
        throw Error(tr("Nothing was exported: there is no benchmark, and none can run now."));
    pendingExport_ = path;
    measure(false);
} catch (const Error &error) {
    emit failed(error.message());
}

void TimingsPanel::save(const QString &path) try {
    if (const std::optional<Comparison> &result = benchmarker_.result()) {
        saveReport(*result, path);
        emit saved(path);
    }
} catch (const std::exception &exception) {
    emit failed(Error::from(exception).message());
}

void TimingsPanel::showBusy(bool busy) {
    QWidget *leaving = busy ? ui_->commands : ui_->running;
    const bool hadFocus = leaving->isAncestorOf(window()->focusWidget());
    enableActions();
    leaving->hide();
    (busy ? ui_->running : ui_->commands)->show();
    if (hadFocus)
        (busy ? ui_->cancelButton : ui_->benchmarkButton)->setFocus();
    if (!busy)
        pendingExport_.clear();
    emit holdRequested(busy);
}

TimingsPanel::Tab TimingsPanel::tab() const {
    return Tab(ui_->tabs->currentIndex());
}

const Comparison *TimingsPanel::shownBenchmark() const {
    const bool awaitsNewer = benchmarker_.isBusy() && benchmarker_.progress().done == 0;
    return tab() != LiveTab && benchmarker_.result() && !awaitsNewer ? &*benchmarker_.result() : nullptr;
}

bool TimingsPanel::hasCurrentBenchmark() const {
    const std::optional<Comparison> &result = benchmarker_.result();
    return result && !benchmarker_.isOutdated() && figures_.pipeline && figures_.frame &&
           result->input == Source::shownName(figures_.input) &&
           tw_shape_equal(result->shape, figures_.frame.shape()) &&
           result->pipeline == figures_.pipeline->text();
}

void TimingsPanel::refresh() {
    enableActions();
    if (!isVisible())
        return;
    const Comparison *benchmark = shownBenchmark();
    if (tab() == LiveTab) {
        showSheet(sheetOf(figures_));
        ui_->chart->setPlot(latencyPlot(figures_), tr("Each frame's time appears here."));
    } else {
        showSheet(benchmark ? sheetOf(*benchmark) : TimingSheet());
        showSweep(benchmark);
    }
    const bool showsTable = tab() != SweepTab && model_.columnCount() > 0;
    ui_->switches->setVisible(tab() == LiveTab);
    ui_->table->setVisible(showsTable);
    ui_->bars->setVisible(showsTable);
    ui_->sweepNotes->setVisible(tab() == SweepTab && benchmark && benchmark->sweep);
    ui_->chart->setVisible(tab() != BenchmarkTab || !showsTable);
    if (benchmarker_.isBusy())
        showProgress();
    else
        showVerdict();
}

void TimingsPanel::enableActions() {
    const bool busy = benchmarker_.isBusy(), canMeasure = !busy && figures_.pipeline && figures_.frame;
    const bool canExport = canMeasure || (!busy && shownBenchmark());
    ui_->benchmarkAction->setEnabled(canMeasure);
    ui_->sweepAction->setEnabled(canMeasure);
    ui_->cancelAction->setEnabled(busy);
    ui_->exportButton->setEnabled(canExport);
    for (QAction *action : ui_->exportButton->menu()->actions())
        action->setEnabled(canExport);
}

void TimingsPanel::showSwitches() {
    const EngineFigures *missingGpu = nullptr; // an engine that is off has not looked for the GPU itself
    for (size_t index = 0; index < figures_.engines.size(); ++index) {
        const EngineFigures &figures = figures_.engines[index];
        if (index == switches_.size()) {
            auto *box = new QCheckBox(figures.engine->name, ui_->switches);
            box->setObjectName(box->text() + "Switch");
            ui_->switchesLayout->addWidget(box);
            setTabOrder(switches_.empty() ? static_cast<QWidget *>(ui_->tabs) : switches_.back(), box);
            connect(box, &QCheckBox::clicked, this,
                    [this, engine = figures.engine](bool on) { emit engineSwitched(engine, on); });
            switches_.push_back(box);
        }
        const bool isOnGpu = figures.engine->memory == TW_DEVICE, isOff = figures.state == EngineFigures::Off;
        const EngineFigures *obstacle = figures.state == EngineFigures::Unavailable ? &figures
                                        : isOnGpu && isOff                          ? missingGpu
                                                                                    : nullptr;
        if (isOnGpu)
            missingGpu = obstacle;
        QCheckBox *box = switches_[index];
        box->setChecked(!obstacle && !isOff);
        box->setEnabled(!obstacle);
        box->setToolTip(obstacle ? "<p>" + obstacle->reason.toHtmlEscaped() : tr("Run this engine live"));
    }
}

void TimingsPanel::showVerdict() {
    const auto warned = [](const Comparison &result) {
        return (result.verdict + ' ' + loadWarning(result)).trimmed();
    };
    if (tab() != LiveTab && !failure_.isEmpty())
        say(tr("The last benchmark failed"), failure_);
    else if (hasCurrentBenchmark())
        say(tr("Benchmark verdict"), warned(*benchmarker_.result()));
    else if (const Comparison *earlier = shownBenchmark())
        say(tr("Benchmark of an earlier pipeline, input or GPU"), warned(*earlier));
    else
        say(tr("Live estimate"), liveVerdict(figures_));
}

void TimingsPanel::showSweep(const Comparison *comparison) {
    const bool busy = benchmarker_.isBusy();
    if (!comparison || !comparison->sweep) {
        ui_->chart->setPlot(
            {}, busy ? QString()
                : tab() == SweepTab
                    ? tr("Sweep Sizes plots each engine's time against image size, and finds the break-even.")
                    : tr("Run Benchmark holds playback for a few seconds, while every engine takes its turn "
                         "on this frame."));
        return;
    }
    const Sweep &sweep = *comparison->sweep;
    ui_->chart->setPlot(sweepPlot(sweep, comparison->frameRate), tr("No engine ran."));
    const QString notes = sweepAsHtml(sweep, busy ? tr("Median end to end, so far:") : sweepSentence(sweep));
    if (std::exchange(sweepNotes_, notes) != notes) // setting it again would scroll to the top
        ui_->sweepNotes->setHtml(notes);
}

void TimingsPanel::showProgress() {
    const auto [size, done, total] = benchmarker_.progress();
    ui_->progress->setRange(0, std::max(total, 1));
    ui_->progress->setValue(done);
    ui_->progress->setVisible(total > 1);
    if (benchmarker_.isCancelling())
        say(tr("Cancelling"), tr("Waiting for the running stage to end."));
    else if (size.isEmpty())
        say(tr("Measuring"), tr("Waiting for the live engines, and any export, to finish."));
    else
        say(tr("Measuring"), formatSize(size) +
                                 (total > 1 ? tr(", size %1 of %2").arg(done + 1).arg(total) : "") +
                                 tr(". Playback waits, so that each engine has the machine to itself."));
}

void TimingsPanel::showSheet(TimingSheet sheet) {
    ui_->bars->setMeasurements(sheet.measurements);
    model_.setSheet(std::move(sheet));
}

void TimingsPanel::say(const QString &kind, const QString &sentence) {
    static const QRegularExpression beforeUnit("(?<=\\d) (?=[\\x{b5}m]?s\\b)");
    ui_->verdict->setText("<b>" + kind.toHtmlEscaped() + ":</b> " +
                          sentence.toHtmlEscaped().replace(beforeUnit, "&nbsp;"));
}

} // namespace twinframe
