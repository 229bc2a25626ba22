#include "gui/live/session.h"

#include "jobs/pipeline_edit.h"

#include <algorithm>

namespace twinframe {

Session::Session(tw_context *context, const Engines &engines)
    : context_(context),
      player_(context, {[this](const Playback &playback) { takeFrame(playback); },
                        [this](const QString &message) {
                            failureInbox_.post([this, message] { emit sourceFailed(message); });
                        }}) {
    const Lane::Listener listener{[this] { player_.pinFrames(); },
                                  [this](int lane, const Ticket &ticket) { takeEnd(lane, ticket); },
                                  [this] { emit resultsChanged(); }};
    for (const tw_engine *engine : engines) {
        judges_.emplace_back(listener.changed);
        lanes_.emplace_back(context, engine, laneCount(), generations_, listener);
    }
}

Session::~Session() {
    generations_.oldestWanted = ++generations_.present + 1;
    player_.stop();
    loader_.stop();
    for (Lane &lane : lanes_)
        lane.stop();
}

void Session::open(const SourceRequest &request) {
    {
        const std::lock_guard lock(mutex_);
        generations_.oldestWanted = ++generations_.present;
        ++opening_;
    }
    askedName_ = request.name;
    player_.open(request, opening_);
    emit resultsChanged();
}

void Session::setPipeline(const PipelineText &text, int shownStages) {
    const bool isSameText = text_ && text_->text == text.text && text_->path == text.path;
    if (isSameText && shownStages == shownStages_)
        return;
    text_ = text;
    shownStages_ = shownStages;
    {
        const std::lock_guard lock(mutex_);
        ++edit_;
        shownPart_.reset();
        if (!isSameText) {
            ++generations_.present;
            pipeline_.reset();
        }
    }
    loader_.post([this, text, shownStages, edit = edit_] { load(text, shownStages, edit); });
    emit resultsChanged();
}

void Session::setEnabled(int lane, bool enabled) {
    if (enabled == isEnabled(lane))
        return;
    {
        const std::lock_guard lock(mutex_);
        if (enabled) {
            enabled_.insert(lane);
            lanes_.at(lane).wake();
        } else {
            enabled_.erase(lane);
            lanes_.at(lane).retire();
        }
        dispatch();
    }
    emit resultsChanged();
}

void Session::keepInStep(const std::set<int> &lanes) {
    if (lanes == inStep_)
        return;
    const std::lock_guard lock(mutex_);
    inStep_ = lanes;
    dispatch();
}

void Session::hold(bool holds) {
    {
        const std::lock_guard lock(mutex_);
        holds_ += holds ? 1 : -1;
        if (holds)
            generations_.oldestWanted = ++generations_.present;
        dispatch();
    }
    player_.setHeld(isHeld());
    emit resultsChanged();
}

void Session::restart() {
    for (Lane &lane : lanes_)
        lane.restart();
    if (const std::optional<PipelineText> text = std::exchange(text_, std::nullopt))
        setPipeline(*text, shownStages_);
}

bool Session::isIdle() const {
    return std::ranges::none_of(lanes_, [](const Lane &lane) { return lane.isRunning(); });
}

std::shared_ptr<const Pipeline> Session::pipeline() const {
    const std::lock_guard lock(mutex_);
    return pipeline_;
}

int Session::laneNamed(const QString &name) const {
    for (int index = 0; index < laneCount(); ++index)
        if (name == lane(index).engine->name)
            return index;
    return -1;
}

bool Session::isFresh(int lane) const {
    const LaneState &state = this->lane(lane);
    return isEnabled(lane) && state.generation == generations_.present && !state.error;
}

const LaneState *Session::leadingLane() const {
    for (const int index : enabled_)
        if (isFresh(index))
            return &lane(index);
    return nullptr;
}

std::optional<Error> Session::pipelineError() const {
    // The last text's error stands until this one is known to load, so that a message does not flicker. A
    // lane's answer proves that it has loaded, and can overtake the loader's own word.
    bool hasLoaded = false;
    for (const int index : enabled_) {
        const LaneState &state = lane(index);
        if (state.generation != generations_.present)
            continue;
        hasLoaded = true;
        const bool firstRefusesPixels = index == 0 && state.error && state.error->stage >= 0 &&
                                        state.error->status != TW_ERROR_UNSUPPORTED;
        if (firstRefusesPixels || (state.error && state.error->status == TW_ERROR_PIPELINE))
            return state.error;
    }
    return hasLoaded ? std::nullopt : loadError_;
}

std::optional<Error> Session::engineError(int lane) const {
    const LaneState &state = this->lane(lane);
    return isEnabled(lane) && state.generation == generations_.present && !pipelineError() ? state.error
                                                                                           : std::nullopt;
}

Agreement Session::agreement(int lane) const {
    const Agreement &agreement = judges_.at(lane).agreement();
    return agreement.generation == generations_.present ? agreement : Agreement();
}

bool Session::isAnswered() const {
    return std::ranges::all_of(enabled_, [this](int index) {
        const LaneState &state = lane(index);
        return state.availability == LaneState::Unavailable ||
               (state.availability == LaneState::Ready &&
                (loadError_ || state.generation == generations_.present));
    });
}

void Session::load(const PipelineText &text, int shownStages, int edit) {
    std::optional<Error> error;
    try {
        // Where it is another text's, the edit has been overtaken and nothing comes of it.
        std::shared_ptr<const Pipeline> whole = pipeline();
        if (!whole)
            whole = Pipeline::load(context_, text);
        const auto part = shownStages < 0 || shownStages >= whole->stageCount()
                              ? whole
                              : Pipeline::load(context_, {firstStages(*whole, shownStages), text.path});
        const std::lock_guard lock(mutex_);
        if (edit != edit_)
            return;
        pipeline_ = whole;
        shownPart_ = part;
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
    isBehind_ = true;
    if (awaited_.empty())
        dispatch();
}

// With the mutex held.
void Session::dispatch() {
    awaited_.clear();
    if (isHeld() || !shownPart_ || !newest_.current.frame || newest_.opening != opening_)
        return;
    const auto ticket = std::make_shared<Ticket>();
    ticket->pipeline = pipeline_;
    ticket->shownPart = shownPart_;
    ticket->input = newest_.current.frame;
    ticket->number = newest_.current.number;
    ticket->played = newest_.played;
    ticket->generation = generations_.present;
    ticket->edit = edit_;
    ticket->standsStill = !newest_.playing;
    ticket_ = ticket;
    isBehind_ = false;
    for (const int lane : enabled_) {
        lanes_[lane].offer(ticket);
        if (inStep_.contains(lane))
            awaited_.insert(lane);
    }
}

// On the lane's thread.
void Session::takeEnd(int lane, const Ticket &ticket) {
    if (const Frame first = ticket.resultsOf(0).whole.frame)
        for (int other = 1; other < laneCount(); ++other)
            if (const Frame second = ticket.resultsOf(other).whole.frame;
                second && (lane == 0 || lane == other))
                judges_[other].compare(first, second, ticket.generation, ticket.number);

    const std::lock_guard lock(mutex_);
    if (&ticket == ticket_.get() && awaited_.erase(lane) > 0 && awaited_.empty() && isBehind_)
        dispatch();
}

} // namespace twinframe
