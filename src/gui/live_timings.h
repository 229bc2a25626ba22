#pragma once

#include <twinframe/measure.h>

#include <QVector>

#include <deque>
#include <vector>

namespace twinframe {

struct Timings {
    struct Run {
        double endedUs, tookUs; // by tw_now_us(), and end to end
    };

    tw_summary upload{}, compute{}, download{}, endToEnd{};
    double firstRunUs = 0; // carries the first-call costs, so it is not a sample
    bool pinned = false;
    QVector<tw_stage_summary> stages; // empty until they have been timed
    QVector<Run> history;             // the runs that `endToEnd` sums up, oldest first
    QByteArray note;                  // as in tw_report
};

// The latest runs of one pipeline on one engine and one kind of memory. Now and then a run times the stages
// instead, which slows it, so it counts for them alone.
class LiveTimings {
public:
    static constexpr size_t capacity = 300;

    void restart() { *this = {}; }
    // Whether the next run should time its stages.
    bool wantsStages() const;
    // `report.stages`, if it is set, has `stageCount` entries.
    void add(const tw_report &report, bool pinned, int stageCount);
    Timings summary() const;
    // Whether running a picture that stands still yet again would teach little.
    bool isSettled() const;

private:
    struct Sample {
        tw_report report;
        double endedUs;
    };

    void addStages(const tw_report &report, int stageCount);

    std::deque<Sample> samples_;
    std::deque<std::vector<double>> stageSamples_;
    QVector<tw_stage_summary> stages_;
    QByteArray note_;
    size_t runs_ = 0;
    bool stagesAreWarm_ = false;
    double firstRunUs_ = 0;
    double spentUs_ = 0;
    bool pinned_ = false;
};

} // namespace twinframe
