#pragma once

#include "gui/live/judge.h"
#include "gui/live/lane.h"
#include "gui/live/player.h"

#include <deque>
#include <set>

namespace twinframe {

// The window's model of what runs: one source through one pipeline on several engines, all off the GUI
// thread. Lanes are numbered as the engines were given, and the others are compared with the first.
class Session : public QObject {
    Q_OBJECT

public:
    // Every engine starts switched off.
    Session(tw_context *context, const Engines &engines);
    ~Session() override;

    void open(const SourceRequest &request);
    Player &player() { return player_; }
    // The lanes' pictures come from the first `shownStages` stages; -1 is all. Timings are always of all.
    void setPipeline(const PipelineText &text, int shownStages);
    void setEnabled(int lane, bool enabled);
    // The next frame waits until these lanes have done the last, so that each frame is done by all of them.
    void keepInStep(const std::set<int> &lanes);
    // Leaves the machine to a benchmark, until each hold has been let go.
    void hold(bool holds);
    // For when the operators or the GPU have changed: loads the pipeline and starts the engines again.
    void restart();

    const Playback &playback() const { return playback_; }
    // What is open, or about to be.
    QString sourceName() const { return isOpening() ? askedName_ : playback_.source.name; }
    bool isOpening() const { return playback_.opening != opening_; }
    bool isHeld() const { return holds_ > 0; }
    bool isIdle() const;
    // Null while it loads, or if it cannot.
    std::shared_ptr<const Pipeline> pipeline() const;

    int laneCount() const { return int(lanes_.size()); }
    // -1 if no engine has that name.
    int laneNamed(const QString &name) const;
    const LaneState &lane(int index) const { return lanes_.at(index).state(); }
    bool isEnabled(int lane) const { return enabled_.count(lane) > 0; }
    // Whether the lane's result comes from the present source and pipeline.
    bool isFresh(int lane) const;
    // The same for a picture, which must also show the present stage.
    bool isFresh(Edition edition) const {
        return edition.generation == generations_.present && edition.edit == edit_;
    }
    // The first fresh lane. Null without any.
    const LaneState *leadingLane() const;
    // What is wrong with the text or one of its stages, whatever the engine.
    std::optional<Error> pipelineError() const;
    // What is wrong with this lane alone.
    std::optional<Error> engineError(int lane) const;
    // With the first lane.
    Agreement agreement(int lane) const;
    // Whether every engine that is on has given its result, or why it has none.
    bool isAnswered() const;

signals:
    void playbackChanged();
    void sourceFailed(const QString &message);
    void resultsChanged();

private:
    void load(const PipelineText &text, int shownStages, int edit);
    void takeFrame(const Playback &playback);
    void dispatch();
    void takeEnd(int lane, const Ticket &ticket);

    tw_context *context_;
    Generations generations_;

    // The GUI thread's own.
    Playback playback_;
    QString askedName_;
    std::optional<PipelineText> text_;
    int shownStages_ = -1;
    std::optional<Error> loadError_;

    // What the next ticket is made of. Only the GUI thread changes the first two lines.
    mutable std::mutex mutex_;
    int opening_ = 0, edit_ = 0, holds_ = 0;
    std::set<int> enabled_, inStep_;
    Playback newest_;
    std::shared_ptr<const Pipeline> pipeline_, shownPart_;
    std::shared_ptr<const Ticket> ticket_;
    std::set<int> awaited_;
    bool isBehind_ = false;

    Inbox playbackInbox_, failureInbox_, loadInbox_;
    Worker loader_;
    Player player_;
    std::deque<Judge> judges_;
    std::deque<Lane> lanes_;
};

} // namespace twinframe
