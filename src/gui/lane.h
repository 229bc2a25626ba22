#pragma once

#include "gui/live_timings.h"
#include "gui/newest_only.h"
#include "gui/preview.h"
#include "jobs/error.h"
#include "jobs/processor.h"

#include <atomic>

namespace twinframe {

// One frame for one pipeline. Every lane is offered the same ticket, so results that meet on it have equal
// frame numbers.
struct Ticket {
    std::shared_ptr<const Pipeline> pipeline;
    Frame input;
    qint64 number = 0;
    int generation = 0;
    bool standsStill = false;

    std::mutex mutex;
    Frame firstResult;
};

struct LaneState {
    enum Availability { Starting, Ready, Unavailable };

    const tw_engine *engine = nullptr;
    Availability availability = Starting;
    QString device; // or why it is unavailable

    int generation = 0; // of the last run that ended
    std::optional<Error> error;

    // Of the last good run.
    Result result;
    qint64 number = 0;
    Timings timings;
    Preview preview;
};

// Runs one engine on the newest ticket on one thread, and scales its results for display on another.
class Lane {
public:
    struct Listener {
        std::function<void()> gpuStarted;                 // on the engine's thread
        std::function<void(Ticket &, const Frame &)> ran; // on the engine's thread, once for a ticket
        std::function<void()> changed;                    // on the GUI thread
    };

    // A run is cancelled as soon as `generation` is no longer its ticket's.
    Lane(tw_context *context, const tw_engine *engine, const std::atomic<int> &generation, Listener listener);

    const LaneState &state() const { return shown_; }
    void offer(const std::shared_ptr<Ticket> &ticket);
    void setRoom(QSize pixels);
    void stop();

private:
    bool start();
    void run(Ticket &ticket);
    Result runOnce(const Ticket &ticket);
    void publish(const std::function<void(LaneState &)> &change);
    void present();

    tw_context *context_;
    const tw_engine *engine_;
    const std::atomic<int> &generation_;
    Listener listener_;
    LaneState shown_;

    std::mutex mutex_;
    LaneState latest_;
    QSize room_;

    // The engine thread's own.
    std::optional<bool> available_;
    std::optional<Processor> processor_;
    int runningGeneration_ = 0;
    LiveTimings timings_;

    // The presenter's own.
    Frame previewed_;
    QSize previewedRoom_;
    Preview preview_;

    Inbox inbox_;
    Worker presenter_;
    Worker worker_;
};

} // namespace twinframe
