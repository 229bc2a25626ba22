#include "gui/engine_pane.h"

#include "gui/session.h"
#include "jobs/formatting.h"
#include "ui_engine_pane.h"

namespace twinframe {
namespace {

QString caption(const LaneState &lane, bool moving) {
    if (!lane.result.frame)
        return {};
    QString text = formatShape(lane.result.frame.shape());
    if (const std::optional<DisplayRange> range = lane.preview.range)
        text +=
            EnginePane::tr(", shown from %1 to %2").arg(range->black, 0, 'g', 5).arg(range->white, 0, 'g', 5);
    return moving ? text + EnginePane::tr(", frame %1").arg(lane.number) : text;
}

void showSummary(QLabel *median, QLabel *p99, tw_summary summary, bool isMeasured) {
    const QString dash = QChar(0x2013);
    median->setText(isMeasured ? formatDuration(summary.median) : dash);
    p99->setText(isMeasured ? formatDuration(summary.p99) : dash);
}

} // namespace

QString engineTitle(const tw_engine *engine) {
    return engine == tw_cpu_engine() ? "CPU" : engine == tw_cuda_engine() ? "GPU" : engine->name;
}

EnginePane::EnginePane(QWidget *parent) : QWidget(parent), ui_(new Ui::EnginePane) {
    ui_->setupUi(this);
    ui_->timingGrid->setColumnStretch(0, 1);
    // Neither a changing figure nor an empty label may move the picture.
    for (const int column : {1, 2})
        ui_->timingGrid->setColumnMinimumWidth(column, fontMetrics().horizontalAdvance("000.00 ms"));
    for (QLabel *label : {ui_->caption, ui_->conditions, ui_->firstRun})
        label->setFixedHeight(fontMetrics().height() + 2);
    // A quick edit should not flash a notice.
    lingering_.setSingleShot(true);
    lingering_.setInterval(300);
    connect(&lingering_, &QTimer::timeout, this, [this] {
        hasLingered_ = true;
        refresh();
    });
}

EnginePane::~EnginePane() = default;

void EnginePane::follow(Session &session, int lane) {
    session_ = &session;
    lane_ = lane;
    ui_->title->setText(engineTitle(session.lane(lane).engine));
    connect(ui_->picture, &PictureView::resized, &session,
            [&session, lane](QSize pixels) { session.setRoom(lane, pixels); });
    connect(&session, &Session::resultsChanged, this, &EnginePane::refresh);
    connect(&session, &Session::playbackChanged, this, &EnginePane::refresh);
    refresh();
}

void EnginePane::refresh() {
    const LaneState &lane = session_->lane(lane_);
    if (session_->isFresh(lane)) {
        lingering_.stop();
        hasLingered_ = false;
    } else if (!hasLingered_ && !lingering_.isActive()) {
        lingering_.start();
    }
    ui_->device->setText(lane.availability == LaneState::Ready ? lane.device : QString());
    ui_->picture->setPicture(lane.preview.picture);
    ui_->picture->setNotice(notice(lane));
    ui_->caption->setText(caption(lane, session_->playback().source.moving));
    showTimings(lane);
}

QString EnginePane::notice(const LaneState &lane) const {
    if (lane.availability == LaneState::Unavailable)
        return tr("The %1 cannot be used:\n%2").arg(engineTitle(lane.engine), lane.device);
    if (lane.availability == LaneState::Starting)
        return lane.engine->memory == TW_DEVICE ? tr("Starting CUDA...") : QString();
    if (session_->pipelineError())
        return lane.result.frame ? tr("The last good picture: the pipeline has an error")
                                 : tr("The pipeline has an error");
    if (const std::optional<Error> error = session_->engineError(lane))
        return error->message();
    if (session_->sourceName().isEmpty())
        return tr("Open a picture or a video, or drop one here");
    return hasLingered_ ? tr("Working...") : QString();
}

void EnginePane::showTimings(const LaneState &lane) {
    const Timings &timings = lane.timings;
    const bool isFresh = session_->isFresh(lane);
    const bool isMeasured = isFresh && timings.endToEnd.count > 0;
    const bool transfers = isMeasured && lane.engine->memory == TW_DEVICE;
    showSummary(ui_->uploadMedian, ui_->uploadP99, timings.upload, transfers);
    showSummary(ui_->computeMedian, ui_->computeP99, timings.compute, isMeasured);
    showSummary(ui_->downloadMedian, ui_->downloadP99, timings.download, transfers);
    showSummary(ui_->endToEndMedian, ui_->endToEndP99, timings.endToEnd, isMeasured);
    ui_->conditions->setText(isMeasured ? tr("Live, %1 runs, %2")
                                              .arg(timings.endToEnd.count)
                                              .arg(timings.pinned ? tr("pinned") : tr("pageable"))
                                        : QString());
    ui_->firstRun->setText(isFresh ? tr("First run, not counted: %1").arg(formatDuration(timings.firstRunUs))
                                   : QString());
}

} // namespace twinframe
