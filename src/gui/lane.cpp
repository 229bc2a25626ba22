#include "gui/lane.h"

#include "jobs/hidden_colours.h"

#include <QThread>

namespace twinframe {

Lane::Lane(tw_context *context, const tw_engine *engine, const std::atomic<int> &generation,
           Listener listener)
    : context_(context), engine_(engine), generation_(generation), listener_(std::move(listener)) {
    shown_.engine = latest_.engine = engine;
    worker_.post([this] { start(); });
}

void Lane::offer(const std::shared_ptr<Ticket> &ticket) {
    worker_.post([this, ticket] {
        if (start() && ticket->generation == generation_)
            run(*ticket);
    });
}

void Lane::setRoom(QSize pixels) {
    publish([&](LaneState &) { room_ = pixels; });
}

void Lane::stop() {
    worker_.stop();
    presenter_.stop();
}

bool Lane::start() {
    if (available_)
        return *available_;
    tw_error error{};
    const bool available = engine_->probe(context_, &error) == TW_OK;
    QString device = available ? QString("%1 threads").arg(QThread::idealThreadCount()) : error.message;
    tw_gpu gpu{};
    if (available && engine_->memory == TW_DEVICE && tw_context_gpu(context_, &gpu, nullptr) == TW_OK) {
        device = gpu.name;
        listener_.gpuStarted();
    }
    publish([&](LaneState &state) {
        state.availability = available ? LaneState::Ready : LaneState::Unavailable;
        state.device = device;
    });
    available_ = available;
    return available;
}

void Lane::run(Ticket &ticket) {
    constexpr std::chrono::milliseconds repeatInterval(30);
    try {
        const Result result = runOnce(ticket);
        revealHiddenColours(ticket.input.image(), result.frame.image());
        listener_.ran(ticket, result.frame);
        publish([&, timings = timings_.summary()](LaneState &state) {
            state.generation = ticket.generation;
            state.error.reset();
            state.result = result;
            state.number = ticket.number;
            state.timings = timings;
        });
        // One run of a still would be all first-call costs.
        while (ticket.standsStill && !timings_.isSettled() && worker_.rest(repeatInterval)) {
            runOnce(ticket);
            publish([timings = timings_.summary()](LaneState &state) { state.timings = timings; });
        }
    } catch (const std::exception &exception) {
        if (ticket.generation != generation_)
            return;
        publish([&](LaneState &state) {
            state.generation = ticket.generation;
            state.error = Error::from(exception);
        });
    }
}

Result Lane::runOnce(const Ticket &ticket) {
    if (!processor_ || runningGeneration_ != ticket.generation) {
        runningGeneration_ = ticket.generation;
        processor_.emplace(context_, ticket.pipeline, Engines{engine_},
                           [this] { return runningGeneration_ != generation_; });
    }
    if (processor_->prepare(ticket.input.shape()))
        timings_.restart();
    Result result = processor_->run(ticket.input);
    timings_.add(result.report, ticket.input.isPinned() && result.frame.isPinned());
    return result;
}

void Lane::publish(const std::function<void(LaneState &)> &change) {
    const std::lock_guard lock(mutex_);
    change(latest_);
    presenter_.post([this] { present(); });
}

void Lane::present() {
    std::unique_lock lock(mutex_);
    LaneState state = latest_;
    const QSize room = room_;
    lock.unlock();

    const Frame &frame = state.result.frame;
    if (frame && !room.isEmpty() && (frame.get() != previewed_.get() || room != previewedRoom_)) {
        try {
            preview_ = makePreview(frame.image(), room);
            previewed_ = frame;
            previewedRoom_ = room;
        } catch (const std::exception &exception) {
            state.error = Error::from(exception);
        }
    }
    state.preview = preview_;
    inbox_.post([this, state] {
        // Work that an edit has overtaken is dropped, but not the news that the engine has started.
        if (state.generation == generation_ || state.generation == shown_.generation)
            shown_ = state;
        shown_.availability = state.availability;
        shown_.device = state.device;
        listener_.changed();
    });
}

} // namespace twinframe
