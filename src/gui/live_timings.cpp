#include "gui/live_timings.h"

#include <array>

namespace twinframe {

void LiveTimings::add(const tw_report &report, bool pinned) {
    if (pinned != pinned_) // figures from the two kinds of memory do not mix
        restart();
    pinned_ = pinned;
    if (firstRunUs_ == 0) {
        firstRunUs_ = report.end_to_end_us;
        return;
    }
    if (samples_.size() < capacity)
        samples_.emplace_back();
    samples_[added_++ % capacity] = report;
    spentUs_ += report.end_to_end_us;
}

Timings LiveTimings::summary() const {
    return {summarize(&tw_report::upload_us),
            summarize(&tw_report::compute_us),
            summarize(&tw_report::download_us),
            summarize(&tw_report::end_to_end_us),
            firstRunUs_,
            pinned_};
}

bool LiveTimings::isSettled() const {
    constexpr size_t enoughRuns = 30;
    constexpr double enoughUs = 3e6;
    return added_ >= enoughRuns || spentUs_ >= enoughUs;
}

tw_summary LiveTimings::summarize(double tw_report::*figure) const {
    std::array<double, capacity> values{};
    for (size_t index = 0; index < samples_.size(); ++index)
        values[index] = samples_[index].*figure;
    return samples_.empty() ? tw_summary{} : tw_summarize(values.data(), int(samples_.size()));
}

} // namespace twinframe
