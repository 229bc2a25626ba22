#include "gui/viewer/viewer_model.h"

#include "gui/live/session.h"

namespace twinframe {

ViewerModel::ViewerModel(Session &session) : session_(session) {
    // A quick edit should not flash a notice.
    lingering_.setSingleShot(true);
    lingering_.setInterval(300);
    connect(&lingering_, &QTimer::timeout, this, [this] {
        hasLingered_ = true;
        refresh();
    });
    connect(&session, &Session::resultsChanged, this, &ViewerModel::refresh);
    connect(&session, &Session::playbackChanged, this, &ViewerModel::refresh);
}

void ViewerModel::setMode(Mode mode) {
    mode_ = mode;
    refresh();
}

void ViewerModel::choose(int side, int lane) {
    // Whoever picks an engine that is known not to work wants to read why.
    const bool mayGiveWay = lane == input || (session_.lane(lane).availability != LaneState::Unavailable &&
                                              !session_.engineError(lane));
    sides_[side] = {lane, lane, mayGiveWay};
    if (lane != input)
        session_.setEnabled(lane, true);
    refresh();
}

QString ViewerModel::nameOf(int lane) const {
    return lane == input ? "input" : session_.lane(lane).engine->name;
}

bool ViewerModel::isFresh(int side) const {
    if (choice(side) == input)
        return bool(exhibit(side).frame);
    return session_.isFresh(exhibit(side).edition);
}

Exhibit ViewerModel::placeholder(int side) const {
    const SourceFrame &current = session_.playback().current;
    const bool waits = hasLingered_ && !exhibit(side).frame && obstacle(side).isEmpty();
    return waits ? Exhibit{current.frame, current.number} : Exhibit();
}

int ViewerModel::subject() const {
    const bool leftIsResult = choice(Left) != input && exhibit(Left).frame;
    return !leftIsResult && sideCount() > 1 && exhibit(Right).frame ? Right : Left;
}

void ViewerModel::refresh() {
    for (const int side : {Left, Right})
        giveWay(side);
    const bool pairs = mode_ == Wipe || mode_ == Difference;
    const bool pairsEngines = pairs && choice(Left) != input && choice(Right) != input;
    session_.keepInStep(pairsEngines ? std::set<int>{choice(Left), choice(Right)} : std::set<int>());

    if (pairs && !hasNothingToShow(choice(Left)) && !hasNothingToShow(choice(Right)))
        pairUp();
    else
        for (const int side : {Left, Right})
            sides_[side].exhibit = newest(side);
    followLingering();
    for (const int side : {Left, Right})
        sides_[side].notice = findNotice(side);
    emit changed();
}

// Puts a CPU engine, under its own name, in the place of a GPU engine that cannot work, and opencv in that of
// a cpu engine that cannot run a network.
void ViewerModel::giveWay(int side) {
    Stand &stand = sides_[side];
    if (stand.choice == input || !stand.mayGiveWay)
        return;
    const LaneState &lane = session_.lane(stand.choice);
    const std::optional<Error> error = session_.engineError(stand.choice);
    const bool hasFailed = error && lane.hasFailed();
    const bool lacksRuntime =
        error && error->status == TW_ERROR_UNSUPPORTED && lane.engine == tw_cpu_engine();
    if (!hasFailed && !lacksRuntime &&
        (lane.availability != LaneState::Unavailable || lane.engine->memory != TW_DEVICE))
        return;

    int substitute = input;
    for (int other = session_.laneCount() - 1; other >= 0; --other)
        if (session_.lane(other).engine->memory == TW_HOST && other != stand.choice &&
            (other != choice(1 - side) || mode_ == Single))
            substitute = other;
    stand = {substitute, stand.wish};
    if (hasFailed)
        emit gaveWay(
            tr("%1 has failed: %2. Twinframe carries on with the CPU, and the pipeline is unchanged.")
                .arg(lane.engine->name, error->message()));
    else if (lacksRuntime)
        emit gaveWay(tr("cpu has given way to opencv: %1.").arg(error->what()));
    if (substitute != input)
        session_.setEnabled(substitute, true);
}

void ViewerModel::followLingering() {
    bool isWaiting = session_.isOpening();
    for (int side = 0; side < sideCount(); ++side)
        isWaiting |= !isFresh(side) && obstacle(side).isEmpty();
    if (!isWaiting) {
        lingering_.stop();
        hasLingered_ = false;
    } else if (!hasLingered_ && !lingering_.isActive()) {
        lingering_.start();
    }
}

// What keeps a side from getting a fresh picture, other than time.
QString ViewerModel::obstacle(int side) const {
    const int index = choice(side);
    if (index != input) {
        const LaneState &lane = session_.lane(index);
        if (lane.availability == LaneState::Unavailable)
            return tr("%1 cannot be used:\n%2").arg(nameOf(index), lane.device);
        if (!session_.isEnabled(index))
            return tr("%1 is switched off").arg(nameOf(index));
        if (lane.availability == LaneState::Starting && lane.engine->memory == TW_DEVICE)
            return tr("Starting CUDA...");
        if (const std::optional<Error> error = session_.engineError(index))
            return error->message();
        if (session_.pipelineError() && !isFresh(side))
            return exhibit(side).frame ? tr("The last good picture: the pipeline has an error")
                                       : tr("The pipeline has an error");
    }
    if (session_.sourceName().isEmpty())
        return tr("Open a picture, a folder or a video, or drop one here");
    return session_.isHeld() ? tr("Paused while the machine is measured") : QString();
}

QString ViewerModel::findNotice(int side) const {
    if (QString reason = obstacle(side); !reason.isEmpty())
        return reason;
    if (hasLingered_ && session_.isOpening())
        return tr("Opening...");
    return hasLingered_ && !isFresh(side) ? tr("Working...") : QString();
}

// An old picture would pass for the engine's answer. Only a fault in the pipeline keeps it.
bool ViewerModel::hasNothingToShow(int lane) const {
    if (lane == input)
        return false;
    const LaneState &state = session_.lane(lane);
    return !session_.isEnabled(lane) || !state.shown ||
           (session_.engineError(lane) && !session_.isFresh(state.shown->edition()));
}

Exhibit ViewerModel::newest(int side) const {
    if (hasNothingToShow(choice(side)))
        return {};
    if (choice(side) != input)
        return resultExhibit(*session_.lane(choice(side)).shown, choice(side));
    // The input never waits for an engine, so while it plays its boxes can be a frame behind.
    const int finder = choice(1 - side) == input ? 0 : choice(1 - side);
    const std::shared_ptr<const Ticket> &ticket = session_.lane(finder).shown;
    const SourceFrame &current = session_.playback().current;
    const bool hasBoxes = ticket && session_.isFresh(ticket->edition());
    return {current.frame, current.number, 0, {}, hasBoxes ? inputExhibit(*ticket, finder).boxes : Table()};
}

// Takes the last frame that both sides have done. Until there is one, the pair on show stays.
void ViewerModel::pairUp() {
    for (const int side : {Left, Right}) {
        const int lane = choice(side), otherLane = choice(1 - side);
        if (lane == input) {
            if (otherLane == input)
                sides_[side].exhibit = newest(side);
            continue;
        }
        const Ticket &ticket = *session_.lane(lane).shown;
        Exhibit other = otherLane == input ? inputExhibit(ticket, lane) : resultExhibit(ticket, otherLane);
        if (other.frame) {
            sides_[side].exhibit = resultExhibit(ticket, lane);
            sides_[1 - side].exhibit = std::move(other);
            return;
        }
    }
}

} // namespace twinframe
