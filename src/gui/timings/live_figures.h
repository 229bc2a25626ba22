// What the window tells the timings panel.
#pragma once

#include "gui/live_timings.h"
#include "jobs/pipeline.h"
#include "media/frame.h"

namespace twinframe {

struct EngineFigures {
    enum State { Off, Starting, Unavailable, Failed, Running };

    const tw_engine *engine = nullptr;
    State state = Starting;
    QString reason;             // of Unavailable and Failed
    Timings timings;            // empty unless they are of the present source and pipeline
    tw_difference difference{}; // the largest so far against cpu, on equal frame numbers
    int comparedFrames = 0;
};

struct LiveFigures {
    std::shared_ptr<const Pipeline> pipeline; // what the engines run; null while it has an error
    QString input;                            // the source's name
    Frame frame;                              // its newest frame
    double frameRate = 0;                     // 0 for a still
    std::vector<EngineFigures> engines;
};

} // namespace twinframe
