#pragma once

#include <twinframe/measure.h>

#include <vector>

namespace twinframe {

struct Timings {
    tw_summary upload{}, compute{}, download{}, endToEnd{};
    double firstRunUs = 0; // carries the first-call costs, so it is not a sample
    bool pinned = false;
};

// The latest runs of one runner on one kind of memory.
class LiveTimings {
public:
    static constexpr int capacity = 300;

    void restart() { *this = {}; }
    void add(const tw_report &report, bool pinned);
    Timings summary() const;
    // Whether running a picture that stands still yet again would teach little.
    bool isSettled() const;

private:
    tw_summary summarize(double tw_report::*figure) const;

    std::vector<tw_report> samples_;
    size_t added_ = 0;
    double firstRunUs_ = 0;
    double spentUs_ = 0;
    bool pinned_ = false;
};

} // namespace twinframe
