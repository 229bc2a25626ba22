#include "gui/live/lane.h"

#include "jobs/hidden_colours.h"

#include <QThread>

namespace twinframe {

Ticket::Results Ticket::resultsOf(int lane) const {
    const std::lock_guard lock(mutex_);
    const auto found = results_.find(lane);
    return found == results_.end() ? Results() : found->second;
}

void Ticket::deposit(int lane, Results results) {
    const std::lock_guard lock(mutex_);
    results_[lane] = std::move(results);
}

bool LaneState::hasFailed() const {
    return error && engine->memory == TW_DEVICE &&
           (error->status == TW_ERROR_MEMORY || error->status == TW_ERROR_UNAVAILABLE ||
            (error->status == TW_ERROR_RUN && error->stage < 0));
}

Lane::Lane(tw_context *context, const tw_engine *engine, int index, const Generations &generations,
           Listener listener)
    : context_(context), index_(index), generations_(generations), listener_(std::move(listener)) {
    shown_.engine = latest_.engine = engine;
}

void Lane::wake() {
    isRetired_ = false;
    worker_.post([this] { start(); });
}

void Lane::offer(const std::shared_ptr<Ticket> &ticket) {
    hasNewerTicket_ = true;
    worker_.post([this, ticket] {
        isRunning_ = true;
        hasNewerTicket_ = isSettling_ = false;
        const bool hasRun = start() && wants(*ticket) && attempt(*ticket, [&] { run(ticket); });
        listener_.ended(index_, *ticket);
        if (hasRun && ticket->standsStill)
            attempt(*ticket, [&] { settle(*ticket); });
        isRunning_ = false;
    });
}

void Lane::retire() {
    isRetired_ = true;
    worker_.post([this] { forget(); });
}

void Lane::forget() {
    for (Runner *runner : {&whole_, &part_}) {
        runner->processor.reset();
        runner->pipeline.reset();
    }
    lastInput_ = {};
    latest_ = {latest_.engine, latest_.availability, latest_.device};
    publish();
}

bool Lane::start() {
    if (mustRestart_.exchange(false)) {
        latest_.availability = LaneState::Starting;
        forget();
    }
    if (latest_.availability == LaneState::Starting) {
        tw_error error{};
        const bool available = latest_.engine->probe(context_, &error) == TW_OK;
        latest_.availability = available ? LaneState::Ready : LaneState::Unavailable;
        latest_.device =
            available ? QString("CPU, %1 threads").arg(QThread::idealThreadCount()) : error.message;
        tw_gpu gpu{};
        if (available && latest_.engine->memory == TW_DEVICE &&
            tw_context_gpu(context_, &gpu, nullptr) == TW_OK) {
            latest_.device = gpu.name;
            listener_.gpuStarted();
        }
        publish();
    }
    return latest_.availability == LaneState::Ready;
}

// A GPU that has failed is not asked again for every frame, but only after a change.
bool Lane::wants(const Ticket &ticket) const {
    return ticket.generation >= generations_.oldestWanted &&
           !(latest_.generation == ticket.generation && latest_.hasFailed());
}

bool Lane::attempt(const Ticket &ticket, const Task &work) {
    runningGeneration_ = ticket.generation;
    runStartUs_ = tw_now_us();
    try {
        work();
        return true;
    } catch (const std::exception &exception) {
        if (const Error error = Error::from(exception); error.status != TW_CANCELLED) {
            latest_.generation = ticket.generation;
            latest_.error = error;
            publish();
        }
        return false;
    }
}

void Lane::run(const std::shared_ptr<Ticket> &ticket) {
    Ticket::Results results;
    if (ticket->shownPart != ticket->pipeline) {
        results.shown = processorFor(part_, ticket->shownPart).run(ticket->input);
        revealHiddenColours(ticket->input.image(), results.shown.frame.image());
        ticket->deposit(index_, results);
        latest_.shown = ticket;
        publish();
    }
    // Showing another stage of the same frame does not change the whole result.
    if (latest_.generation != ticket->generation || latest_.error || lastInput_.get() != ticket->input.get())
        runWhole(*ticket);
    results.whole = latest_.result;
    if (!results.shown.frame)
        results.shown = results.whole;
    ticket->deposit(index_, results);
    latest_.shown = ticket;
    publish();
}

void Lane::runWhole(const Ticket &ticket) {
    latest_.result = timedRun(ticket);
    revealHiddenColours(ticket.input.image(), latest_.result.frame.image());
    if (latest_.generation != ticket.generation) {
        latest_.framesDone = latest_.framesDropped = 0;
    } else if (ticket.played > lastPlayed_) {
        ++latest_.framesDone;
        latest_.framesDropped += ticket.played - lastPlayed_ - 1;
    }
    latest_.generation = ticket.generation;
    latest_.error.reset();
    lastInput_ = ticket.input;
    lastPlayed_ = ticket.played;
}

// One run of a still would be all first-call costs.
void Lane::settle(const Ticket &ticket) {
    constexpr std::chrono::milliseconds repeatInterval(30);
    isSettling_ = true;
    while (!timings_.isSettled() && worker_.rest(repeatInterval) && !isCancelled()) {
        timedRun(ticket);
        publish();
    }
}

Result Lane::timedRun(const Ticket &ticket) {
    Processor &processor = processorFor(whole_, ticket.pipeline);
    if (processor.prepare(ticket.input.shape()) || latest_.generation != ticket.generation)
        timings_.restart();
    Result result = processor.run(ticket.input, timings_.wantsStages());
    timings_.add(result.report, ticket.input.isPinned() && result.frame.isPinned(),
                 result.stageInputs.size());
    latest_.timings = timings_.summary();
    return result;
}

Processor &Lane::processorFor(Runner &runner, const std::shared_ptr<const Pipeline> &pipeline) {
    if (runner.pipeline == pipeline && runner.processor)
        return *runner.processor;
    runner.pipeline = pipeline;
    return runner.processor.emplace(context_, pipeline, Engines{latest_.engine},
                                    [this] { return isCancelled(); });
}

bool Lane::isCancelled() const {
    constexpr double graceUs = 2.5e5;
    const bool isOvertaken = runningGeneration_ != generations_.present;
    if (isRetired_ || runningGeneration_ < generations_.oldestWanted)
        return true;
    // Nobody waits for a repeated run's picture.
    return isSettling_ ? isOvertaken || hasNewerTicket_ : isOvertaken && tw_now_us() > runStartUs_ + graceUs;
}

void Lane::publish() {
    inbox_.post([this, state = latest_] {
        shown_ = state;
        listener_.changed();
    });
}

} // namespace twinframe
