#pragma once

#include "jobs/run.h"

#include <QElapsedTimer>

namespace twinframe {

// What `run` says on standard error. A terminal gets one line of progress that is rewritten; a log gets a
// line for each result, and one of progress now and then.
class RunLog {
public:
    RunLog();
    Q_DISABLE_COPY_MOVE(RunLog)
    ~RunLog() { showProgress({}); }

    bool isTerminal() const { return isTerminal_; }
    void progressed(const RunStatus &status);
    void finished(const RunStatus &status);
    void skipped() { ++skipped_; }
    void failed(const RunStatus &status, const QString &message);
    void say(const QString &line);
    // The counts of a batch, and the inputs that failed.
    void sumUp();

private:
    void showProgress(const QString &line);

    bool isTerminal_;
    int shownLength_ = 0, finished_ = 0, skipped_ = 0;
    QStringList engines_, failed_;
    QElapsedTimer sinceStart_, sinceProgress_;
};

} // namespace twinframe
