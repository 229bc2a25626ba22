#include "gui/exporter.h"

#include "gui/editor/pipeline_document.h"
#include "gui/file_dialogs.h"
#include "gui/live/session.h"
#include "gui/saver.h"

#include <QFileInfo>
#include <QHBoxLayout>
#include <QProgressBar>
#include <QToolButton>

namespace twinframe {

Exporter::Exporter(tw_context *context, Session &session, const PipelineDocument &document, QWidget *parent)
    : QWidget(parent), context_(context), session_(session), document_(document), bar_(new QProgressBar) {
    auto *button = new QToolButton;
    button->setObjectName("cancelExportButton");
    button->setText(tr("Cancel"));
    connect(button, &QToolButton::clicked, this, &Exporter::cancel);
    bar_->setObjectName("exportProgress");
    bar_->setFixedWidth(fontMetrics().horizontalAdvance(tr("Exporting: 00000 of 00000, 000 s left")));
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(bar_);
    row->addWidget(button);
    hide();
}

Exporter::~Exporter() {
    cancel();
}

bool Exporter::canExportVideo() const {
    const SourceInfo &source = session_.playback().source;
    return !isBusy_ && !session_.isHeld() && session_.leadingLane() && source.moving &&
           !Source::isCamera(source.name) && !Source::isStream(source.name);
}

bool Exporter::canExportFolder() const {
    return canExportVideo() && !session_.playback().current.file.isEmpty();
}

void Exporter::askForVideo() {
    askToSave(window(), tr("Export Video"), nameFilter(tr("Videos"), Sink::extensions(SinkKind::Video)),
              suggestedName(session_.sourceName(), "-result.mp4"), [this](const QString &path) {
                  const QStringList extensions = Sink::extensions(SinkKind::Video);
                  if (extensions.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive))
                      start(path, Overwrite::Allow); // the dialog has asked
                  else
                      emit failed(tr("%1: a video's name ends in %2").arg(path, extensions.join(", ")));
              });
}

void Exporter::askForFolder() {
    twinframe::askForFolder(window(), tr("Export Pictures To"),
                            [this](const QString &path) { start(path, Overwrite::Refuse); });
}

void Exporter::start(const QString &output, Overwrite overwrite) {
    RunRequest request;
    request.engines = engines();
    request.inputs << session_.sourceName();
    request.output = output;
    request.overwrite = overwrite;
    session_.player().step(0); // playing would take half the machine
    isCancelled_ = false;
    showProgress({});
    setBusy(true);
    worker_.post([this, request, text = document_.text()] { work(request, text); });
}

// As `auto` picks on the command line, but without a GPU that is switched off or has failed.
Engines Exporter::engines() const {
    Engines usable;
    for (const tw_engine *engine : automaticEngines())
        if (const int lane = session_.laneNamed(engine->name);
            engine->memory == TW_HOST || (lane >= 0 && session_.isFresh(lane)))
            usable.push_back(engine);
    return usable;
}

void Exporter::work(RunRequest request, const PipelineText &text) {
    QString engine;
    QStringList failures;
    RunObserver observer;
    observer.cancelled = [this] { return isCancelled_.load(); };
    observer.progressed = observer.finished = [&](const RunStatus &status) {
        engine = status.engine->name;
        inbox_.post([this, status] { showProgress(status); });
    };
    observer.failed = [&failures](const RunStatus &, const Error &error) { failures << error.message(); };
    bool wasCancelled = false;
    try {
        request.pipeline = Pipeline::load(context_, text);
        run(context_, request, observer);
    } catch (const std::exception &exception) {
        wasCancelled = isCancelled_;
        if (!wasCancelled)
            failures << Error::from(exception).message();
    }
    inbox_.post([this, failures, wasCancelled, engine, output = request.output] {
        constexpr int mostListed = 3;
        setBusy(false);
        QStringList listed = failures.mid(0, mostListed);
        if (failures.size() > mostListed)
            listed << tr("and %1 more").arg(failures.size() - mostListed);
        if (!listed.isEmpty())
            emit failed(tr("Not exported: %1").arg(listed.join('\n')));
        else
            emit ended(wasCancelled ? tr("The export was cancelled")
                                    : tr("Exported %1 on %2").arg(output, engine));
    });
}

void Exporter::showProgress(const RunStatus &status) {
    const bool isBatch = status.inputCount > 1;
    const qint64 done = isBatch ? status.inputsDone : status.framesDone;
    const qint64 count = isBatch ? status.inputCount : status.frameCount.value_or(0);
    bar_->setRange(0, int(std::max<qint64>(count, 1)));
    bar_->setValue(count > 0 ? int(done) : 0);
    QString text = tr("Exporting: %1").arg(done);
    if (count > 0)
        text += tr(" of %1").arg(count);
    if (status.secondsLeft)
        text += tr(", %1 s left").arg(*status.secondsLeft, 0, 'f', 0);
    bar_->setFormat(text);
}

void Exporter::setBusy(bool busy) {
    isBusy_ = busy;
    setVisible(busy);
    emit busyChanged();
}

} // namespace twinframe
