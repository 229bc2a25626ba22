#pragma once

#include "gui/lane.h"
#include "gui/player.h"

#include <deque>

namespace twinframe {

struct Agreement {
    int generation = 0;
    int frames = 0; // that both engines have done and that were compared
    double largest = 0;
};

// The window's model of what runs: one source through one pipeline on two engines, all off the GUI thread.
// Each new source or pipeline starts a generation, which cancels and drops the work of the last.
class Session : public QObject {
    Q_OBJECT

public:
    Session(tw_context *context, const Engines &engines);
    ~Session() override;

    void open(const QString &name);
    void setPipeline(const PipelineText &text);
    void togglePlaying() { player_.togglePlaying(); }
    void seek(qint64 frame) { player_.seek(frame); }
    void setRoom(int lane, QSize pixels) { lanes_.at(lane).setRoom(pixels); }

    const Playback &playback() const { return playback_; }
    // What is open, or about to be.
    QString sourceName() const { return playback_.opening == opening_ ? playback_.source.name : askedName_; }
    const LaneState &lane(int index) const { return lanes_.at(index).state(); }
    // Whether the lane's result comes from the present source and pipeline.
    bool isFresh(const LaneState &lane) const { return lane.generation == generation_ && !lane.error; }
    // The lane whose result is listed and saved: the last fresh one. Null without any.
    const LaneState *leadingLane() const;
    // What is wrong with the text or one of its stages, whatever the engine.
    std::optional<Error> pipelineError() const;
    // What is wrong with this lane alone.
    std::optional<Error> engineError(const LaneState &lane) const;
    std::optional<Agreement> agreement() const;
    // Whether every engine has shown its result, or why it has none.
    bool isAnswered() const;

signals:
    void playbackChanged();
    void sourceFailed(const QString &message);
    void resultsChanged();

private:
    void dropPipeline();
    void load(const PipelineText &text, int edit);
    void takeFrame(const Playback &playback);
    void dispatch();
    void meet(Ticket &ticket, const Frame &result);

    tw_context *context_;
    std::atomic<int> generation_ = 1;

    // The GUI thread's own.
    Playback playback_;
    QString askedName_;
    std::optional<Error> loadError_;
    Agreement agreement_;

    // What the next ticket is made of. Only the GUI thread changes the two counters.
    std::mutex mutex_;
    int opening_ = 0, edit_ = 0;
    Playback newest_;
    std::shared_ptr<const Pipeline> pipeline_;

    // The judge's own.
    Agreement judged_;
    qint64 judgedFrame_ = -1;

    Inbox playbackInbox_, failureInbox_, loadInbox_, agreementInbox_;
    Worker loader_, judge_;
    Player player_;
    std::deque<Lane> lanes_;
};

} // namespace twinframe
