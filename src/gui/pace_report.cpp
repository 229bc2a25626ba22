#include "gui/pace_report.h"

#include "gui/editor/stage_form.h"
#include "gui/main_window.h"
#include "gui/viewer/viewer.h"
#include "jobs/formatting.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QDeadlineTimer>
#include <QJsonArray>
#include <QSlider>

#include <cmath>

namespace twinframe {
namespace {

// The longest time for which the GUI thread has not got to a timer.
class StallWatch {
public:
    StallWatch() {
        QObject::connect(&timer_, &QTimer::timeout, [this] {
            const double now = tw_now_us();
            longestUs_ = std::max(longestUs_, now - std::exchange(lastUs_, now));
        });
        timer_.setTimerType(Qt::PreciseTimer);
        timer_.start(2);
    }

    double longestMs() const { return longestUs_ / 1e3; }

private:
    QTimer timer_;
    double lastUs_ = tw_now_us(), longestUs_ = 0;
};

struct Counts {
    double us = tw_now_us();
    qint64 played = 0;
    std::vector<qint64> done, dropped, painted;
};

Counts countsOf(const MainWindow &window, const Viewer &viewer) {
    Counts counts;
    counts.played = window.session().playback().played;
    for (int lane = 0; lane < window.session().laneCount(); ++lane) {
        counts.done.push_back(window.session().lane(lane).framesDone);
        counts.dropped.push_back(window.session().lane(lane).framesDropped);
    }
    counts.painted = {viewer.paintedCount(ViewerModel::Left), viewer.paintedCount(ViewerModel::Right)};
    return counts;
}

QJsonObject measurePlaying(MainWindow &window, const Viewer &viewer, double seconds) {
    const Session &session = window.session();
    const Counts before = countsOf(window, viewer);
    runFor(window, seconds);
    const Counts after = countsOf(window, viewer);
    const double took = (after.us - before.us) / 1e6;
    // Against the clock, so that frames which the decoder never delivered count too.
    const double due = std::floor(took * session.playback().source.frameRate);

    QJsonArray engines, sides;
    for (int lane = 0; lane < session.laneCount(); ++lane) {
        if (!session.isFresh(lane))
            continue;
        const LaneState &state = session.lane(lane);
        const qint64 done = after.done[lane] - before.done[lane];
        engines << QJsonObject{
            {"name", state.engine->name},
            {"device", state.device},
            {"frames_done", done},
            {"frames_dropped", after.dropped[lane] - before.dropped[lane]},
            {"missed_share", due > 0 ? std::max(1 - double(done) / due, 0.0) : QJsonValue()},
            {"end_to_end_us", state.timings.endToEnd.median}};
    }
    for (int side = 0; side < window.viewerModel().sideCount(); ++side)
        sides << QJsonObject{{"name", window.viewerModel().nameOf(window.viewerModel().choice(side))},
                             {"frames_painted", after.painted[side] - before.painted[side]}};
    return {{"seconds", took},
            {"frames_due", due},
            {"frames_decoded", after.played - before.played},
            {"engines", engines},
            {"sides", sides}};
}

// From a slider's move until every side has painted its result.
QJsonValue measureSlider(MainWindow &window, const Viewer &viewer, double seconds) {
    constexpr int mostMoves = 100;
    constexpr double restSeconds = 0.037; // out of step with any frame rate
    auto *slider = window.findChild<StageForm *>()->findChild<QSlider *>();
    if (!slider || !window.session().leadingLane())
        return {};
    const ViewerModel &model = window.viewerModel();
    const auto isOnScreen = [&] {
        for (int side = 0; side < model.sideCount(); ++side)
            if (model.choice(side) != ViewerModel::input && model.exhibit(side).frame &&
                !window.session().isFresh(viewer.painted(side).edition))
                return window.session().pipelineError().has_value();
        return true;
    };
    std::vector<double> samples;
    const int start = slider->value();
    for (const QDeadlineTimer deadline(qint64(1e3 * seconds));
         samples.empty() || (samples.size() < mostMoves && !deadline.hasExpired());) {
        const double movedUs = tw_now_us();
        slider->setValue(slider->value() != start    ? start
                         : start < slider->maximum() ? start + 1
                                                     : start - 1);
        runUntil(window, isOnScreen);
        samples.push_back((tw_now_us() - movedUs) / 1e3);
        runFor(window, restSeconds);
    }
    const tw_summary summary = tw_summarize(samples.data(), int(samples.size()));
    return QJsonObject{{"median", summary.median}, {"p99", summary.p99}, {"count", summary.count}};
}

} // namespace

void runUntil(MainWindow &window, const std::function<bool()> &isDone) {
    QString failure;
    QTimer waker; // also ends the connection
    QObject::connect(&window, &MainWindow::failed, &waker,
                     [&failure](const QString &message) { failure = message; });
    waker.start(5);
    while (failure.isEmpty() && window.isVisible() && !isDone())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    if (!failure.isEmpty() || !window.isVisible())
        throw Error(failure.isEmpty() ? "the window was closed" : failure);
}

void runFor(MainWindow &window, double seconds) {
    runUntil(window, [deadline = QDeadlineTimer(qint64(1e3 * seconds))] { return deadline.hasExpired(); });
}

QJsonObject measurePace(MainWindow &window, double seconds) {
    const Viewer &viewer = *window.findChild<Viewer *>();
    const Session &session = window.session();
    runUntil(window, [&] {
        return viewer.painted(ViewerModel::Left).frame || viewer.painted(ViewerModel::Right).frame ||
               (session.isAnswered() && !session.leadingLane());
    });
    QJsonObject report{{"first_picture_unix_ms", QDateTime::currentMSecsSinceEpoch()}};
    const StallWatch stalls;
    // Not for ever, since how the window fares under a very slow engine is worth knowing too.
    constexpr int longestStartMs = 10000;
    runUntil(window, [&session, deadline = QDeadlineTimer(longestStartMs)] {
        return session.isAnswered() || deadline.hasExpired();
    });
    runFor(window, std::min(seconds, 1.0)); // past the first frames' allocations
    if (const std::optional<Error> error = session.pipelineError())
        throw Error(*error);
    report["input"] = formatShape(session.playback().source.shape);
    report["playing"] = measurePlaying(window, viewer, seconds);
    report["slider_ms"] = measureSlider(window, viewer, seconds);
    report["longest_stall_ms"] = stalls.longestMs();
    return report;
}

} // namespace twinframe
