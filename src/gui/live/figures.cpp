#include "gui/live/figures.h"

#include "gui/live/session.h"

namespace twinframe {
namespace {

EngineFigures engineFigures(const Session &session, int index) {
    const LaneState &lane = session.lane(index);
    if (!session.isEnabled(index))
        return {lane.engine, EngineFigures::Off};
    if (lane.availability == LaneState::Starting)
        return {lane.engine, EngineFigures::Starting};
    if (lane.availability == LaneState::Unavailable)
        return {lane.engine, EngineFigures::Unavailable, lane.device};
    if (const std::optional<Error> error = session.engineError(index))
        return {lane.engine, EngineFigures::Failed, error->message()};
    const Agreement agreement = session.agreement(index);
    return {
        lane.engine,          EngineFigures::Running, {}, session.isFresh(index) ? lane.timings : Timings(),
        agreement.difference, agreement.frames};
}

} // namespace

LiveFigures figuresOf(const Session &session) {
    const Playback &playback = session.playback();
    LiveFigures figures{session.pipelineError() ? nullptr : session.pipeline(), playback.source.name,
                        playback.current.frame, playback.source.frameRate};
    for (int lane = 0; lane < session.laneCount(); ++lane)
        figures.engines.push_back(engineFigures(session, lane));
    return figures;
}

} // namespace twinframe
