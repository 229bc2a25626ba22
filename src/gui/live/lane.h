#pragma once

#include "gui/live_timings.h"
#include "gui/newest_only.h"
#include "jobs/error.h"
#include "jobs/processor.h"

#include <atomic>
#include <map>

namespace twinframe {

// Each new source or pipeline starts a generation.
struct Generations {
    std::atomic<int> present = 1;
    // An older run is cancelled at once. Others get a moment, or a dragged slider would never see one end.
    std::atomic<int> oldestWanted = 1;
};

// What a picture was made from.
struct Edition {
    int generation = 0;
    int edit = 0; // counts the choices of a stage to show too
};

// One frame for one pipeline. Every lane is offered the same ticket, so results that meet on it have equal
// frame numbers.
class Ticket {
public:
    struct Results {
        Result whole; // empty until the whole pipeline has run
        Result shown; // of the stages on show
    };

    std::shared_ptr<const Pipeline> pipeline;
    std::shared_ptr<const Pipeline> shownPart; // its first stages, or itself
    Frame input;
    qint64 number = 0;
    qint64 played = 0; // as in Playback
    int generation = 0, edit = 0;
    bool standsStill = false;

    Edition edition() const { return {generation, edit}; }
    Results resultsOf(int lane) const;
    void deposit(int lane, Results results);

private:
    mutable std::mutex mutex_;
    std::map<int, Results> results_;
};

struct LaneState {
    enum Availability { Starting, Ready, Unavailable };

    const tw_engine *engine = nullptr;
    Availability availability = Starting;
    QString device; // or why it is unavailable

    std::shared_ptr<const Ticket> shown; // the last one for which it has made a picture

    int generation = 0; // of the last whole run that ended, which the rest describes
    std::optional<Error> error;
    Result result; // after an error, the last good one
    Timings timings;
    qint64 framesDone = 0, framesDropped = 0; // of those played since its first run of the generation

    // Whether the device is at fault, and neither the pipeline nor a stage that the engine lacks.
    bool hasFailed() const;
};

// Runs one engine on the newest ticket, on a thread of its own.
class Lane {
public:
    struct Listener {
        std::function<void()> gpuStarted;                    // on the engine's thread
        std::function<void(int lane, const Ticket &)> ended; // there too, whatever came of the ticket
        std::function<void()> changed;                       // on the GUI thread
    };

    Lane(tw_context *context, const tw_engine *engine, int index, const Generations &generations,
         Listener listener);

    const LaneState &state() const { return shown_; }
    // Probes the engine, unless that is done.
    void wake();
    void offer(const std::shared_ptr<Ticket> &ticket);
    // For a GPU that has been changed: its next task starts afresh.
    void restart() { mustRestart_ = true; }
    // Cancels its run, and frees what the engine holds.
    void retire();
    bool isRunning() const { return isRunning_; }
    void stop() { worker_.stop(); }

private:
    struct Runner {
        std::shared_ptr<const Pipeline> pipeline;
        std::optional<Processor> processor;
    };

    bool start();
    void forget();
    bool wants(const Ticket &ticket) const;
    bool attempt(const Ticket &ticket, const Task &work);
    void run(const std::shared_ptr<Ticket> &ticket);
    void runWhole(const Ticket &ticket);
    void settle(const Ticket &ticket);
    Result timedRun(const Ticket &ticket);
    Processor &processorFor(Runner &runner, const std::shared_ptr<const Pipeline> &pipeline);
    bool isCancelled() const;
    void publish();

    tw_context *context_;
    const int index_;
    const Generations &generations_;
    Listener listener_;
    LaneState shown_;
    std::atomic<bool> isRunning_ = false, isRetired_ = false, hasNewerTicket_ = false, mustRestart_ = false;

    // The engine thread's own.
    LaneState latest_;
    Runner whole_, part_;
    int runningGeneration_ = 0;
    double runStartUs_ = 0;
    bool isSettling_ = false;
    Frame lastInput_;
    qint64 lastPlayed_ = 0;
    LiveTimings timings_;

    Inbox inbox_;
    Worker worker_;
};

} // namespace twinframe
