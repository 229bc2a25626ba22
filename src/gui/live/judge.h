#pragma once

#include "gui/newest_only.h"
#include "media/frame.h"

#include <twinframe/measure.h>

namespace twinframe {

struct Agreement {
    int generation = 0;
    int frames = 0;             // that both engines have done and that were compared
    tw_difference difference{}; // the worst of them
};

// Compares two engines' results on a thread of its own, and passes over those that come too fast.
class Judge {
public:
    // `changed` is called on the GUI thread.
    explicit Judge(Task changed) : changed_(std::move(changed)) {}

    const Agreement &agreement() const { return shown_; }
    void compare(const Frame &first, const Frame &second, int generation, qint64 frame);

private:
    Task changed_;
    Agreement shown_;

    // The worker's own.
    Agreement latest_;
    qint64 lastFrame_ = -1;

    Inbox inbox_;
    Worker worker_;
};

} // namespace twinframe
