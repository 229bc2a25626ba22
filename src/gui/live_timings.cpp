#include "gui/live_timings.h"

#include <algorithm>
#include <utility>

namespace twinframe {
namespace {

constexpr size_t stageInterval = 8;

template <typename Samples, typename Figure>
tw_summary summarize(const Samples &samples, Figure figure) {
    std::vector<double> values(samples.size());
    std::transform(samples.begin(), samples.end(), values.begin(), figure);
    return tw_summarize(values.data(), int(values.size()));
}

} // namespace

// Never the first two runs: an edit shows as early as it can, and a dragged slider makes no second runner.
bool LiveTimings::wantsStages() const {
    return runs_ % stageInterval == 2 || (runs_ == 3 && stages_.isEmpty());
}

void LiveTimings::add(const tw_report &report, bool pinned, int stageCount) {
    if (pinned != pinned_) // figures from the two kinds of memory do not mix
        restart();
    pinned_ = pinned;
    note_ = report.note;
    if (runs_++ == 0) {
        firstRunUs_ = report.end_to_end_us;
        return;
    }
    spentUs_ += report.end_to_end_us;
    if (report.stages) {
        addStages(report, stageCount);
        return;
    }
    samples_.push_back({report, tw_now_us()});
    if (samples_.size() > capacity)
        samples_.pop_front();
}

void LiveTimings::addStages(const tw_report &report, int stageCount) {
    // That runner has first-call costs of its own, which only a long run dwarfs.
    constexpr double longRunUs = 5e5;
    if (!std::exchange(stagesAreWarm_, true) && report.end_to_end_us < longRunUs)
        return;
    std::vector<double> &times = stageSamples_.emplace_back();
    for (int stage = 0; stage < stageCount; ++stage)
        times.push_back(report.stages[stage].compute_us);
    if (stageSamples_.size() > capacity / stageInterval)
        stageSamples_.pop_front();
    stages_.clear();
    for (int stage = 0; stage < stageCount; ++stage)
        stages_.append({report.stages[stage].fused_group,
                        summarize(stageSamples_, [stage](const auto &run) { return run[size_t(stage)]; })});
}

Timings LiveTimings::summary() const {
    const auto of = [this](double tw_report::*figure) {
        return summarize(samples_, [figure](const Sample &sample) { return sample.report.*figure; });
    };
    Timings timings{of(&tw_report::upload_us),
                    of(&tw_report::compute_us),
                    of(&tw_report::download_us),
                    of(&tw_report::end_to_end_us),
                    firstRunUs_,
                    pinned_,
                    stages_,
                    {},
                    note_};
    timings.history.reserve(int(samples_.size()));
    for (const Sample &sample : samples_)
        timings.history.append({sample.endedUs, sample.report.end_to_end_us});
    return timings;
}

bool LiveTimings::isSettled() const {
    constexpr size_t enoughRuns = 30;
    constexpr double enoughUs = 3e6;
    return samples_.size() >= enoughRuns || (spentUs_ >= enoughUs && !(stages_.isEmpty() && wantsStages()));
}

} // namespace twinframe
