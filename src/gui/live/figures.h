#pragma once

#include "gui/timings/live_figures.h"

namespace twinframe {

class Session;

// What the timings panel shows of a session.
LiveFigures figuresOf(const Session &session);

} // namespace twinframe
