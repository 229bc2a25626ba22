#include "gui/session.h"

#include <algorithm>

namespace twinframe {
namespace {

bool blamesPipeline(const Error &error) {
    return error.status == TW_ERROR_PIPELINE || (error.stage >= 0 && error.status != TW_ERROR_UNSUPPORTED);
}

} // namespace

Session::Session(tw_context *context, const Engines &engines)
    : context_(context),
      player_(context, {[this](const Playback &playback) { takeFrame(playback); },
                        [this](const QString &message) {
                            failureInbox_.post([this, message] { emit sourceFailed(message); });
                        }}) {
    const Lane::Listener listener{[this] { player_.pinFrames(); },
                                  [this](Ticket &ticket, const Frame &result) { meet(ticket, result); },
                                  [this] { emit resultsChanged(); }};
    for (const tw_engine *engine : engines)
        lanes_.emplace_back(context, engine, generation_, listener);
}

Session::~Session() {
    dropPipeline();
    player_.stop();
    loader_.stop();
    for (Lane &lane : lanes_)
        lane.stop();
    judge_.stop();
}

void Session::open(const QString &name) {
    {
        const std::lock_guard lock(mutex_);
        ++generation_;
        ++opening_;
    }
    askedName_ = name;
    player_.open(name, opening_);
    emit resultsChanged();
}

void Session::setPipeline(const PipelineText &text) {
    dropPipeline();
    loader_.post([this, text, edit = edit_] { load(text, edit); });
    emit resultsChanged();
}

const LaneState *Session::leadingLane() const {
    for (auto lane = lanes_.rbegin(); lane != lanes_.rend(); ++lane)
        if (isFresh(lane->state()))
            return &lane->state();
    return nullptr;
}

std::optional<Error> Session::pipelineError() const {
    const LaneState &first = lane(0);
    if (first.generation == generation_)
        return first.error && blamesPipeline(*first.error) ? first.error : std::nullopt;
    // A result can overtake the word that its pipeline loaded, and the last error is then out of date.
    return leadingLane() ? std::nullopt : loadError_;
}

std::optional<Error> Session::engineError(const LaneState &lane) const {
    return lane.generation == generation_ && !pipelineError() ? lane.error : std::nullopt;
}

std::optional<Agreement> Session::agreement() const {
    return agreement_.generation == generation_ ? std::optional(agreement_) : std::nullopt;
}

bool Session::isAnswered() const {
    return std::all_of(lanes_.begin(), lanes_.end(), [this](const Lane &lane) {
        const LaneState &state = lane.state();
        return state.availability == LaneState::Unavailable ||
               (state.availability == LaneState::Ready && (loadError_ || state.generation == generation_));
    });
}

void Session::dropPipeline() {
    const std::lock_guard lock(mutex_);
    ++generation_;
    ++edit_;
    pipeline_.reset();
}

void Session::load(const PipelineText &text, int edit) {
    std::optional<Error> error;
    try {
        auto pipeline = Pipeline::load(context_, text);
        const std::lock_guard lock(mutex_);
        if (edit != edit_)
            return;
        pipeline_ = std::move(pipeline);
        dispatch();
    } catch (const std::exception &exception) {
        error = Error::from(exception);
    }
    loadInbox_.post([this, error, edit] {
        if (edit != edit_)
            return;
        loadError_ = error;
        emit resultsChanged();
    });
}

void Session::takeFrame(const Playback &playback) {
    playbackInbox_.post([this, playback] {
        playback_ = playback;
        emit playbackChanged();
    });
    const std::lock_guard lock(mutex_);
    newest_ = playback;
    dispatch();
}

// With the mutex held.
void Session::dispatch() {
    if (!pipeline_ || !newest_.current.frame || newest_.opening != opening_)
        return;
    const auto ticket = std::make_shared<Ticket>();
    ticket->pipeline = pipeline_;
    ticket->input = newest_.current.frame;
    ticket->number = newest_.current.number;
    ticket->generation = generation_;
    ticket->standsStill = !newest_.playing;
    for (Lane &lane : lanes_)
        lane.offer(ticket);
}

void Session::meet(Ticket &ticket, const Frame &result) {
    const std::lock_guard lock(ticket.mutex);
    if (!ticket.firstResult) {
        ticket.firstResult = result;
        return;
    }
    judge_.post(
        [this, first = ticket.firstResult, result, generation = ticket.generation, frame = ticket.number] {
            if (judged_.generation != generation) {
                judged_ = {generation, 0, 0};
                judgedFrame_ = -1;
            }
            if (std::exchange(judgedFrame_, frame) != frame)
                ++judged_.frames;
            judged_.largest =
                std::max(judged_.largest, tw_image_difference(&first.image(), &result.image(), 0).largest);
            agreementInbox_.post([this, agreement = judged_] {
                agreement_ = agreement;
                emit resultsChanged();
            });
        });
}

} // namespace twinframe
