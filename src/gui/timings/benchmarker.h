#pragma once

#include "gui/newest_only.h"
#include "jobs/compare.h"

#include <QTimer>

#include <atomic>

namespace twinframe {

// Runs one comparison at a time off the GUI thread, once the live engines have fallen quiet.
class Benchmarker : public QObject {
    Q_OBJECT

public:
    struct Progress {
        QSize size; // empty while it waits for quiet
        int done = 0, total = 0;
    };

    Benchmarker();
    ~Benchmarker() override;

    void attach(tw_context *context, std::function<bool()> isIdle);
    void start(CompareRequest request);
    void cancel();
    // Until the next result, the present one is of another machine.
    void outdate() { isOutdated_ = true; }

    bool isBusy() const { return busy_; }
    bool isCancelling() const { return busy_ && cancelled_; }
    bool isOutdated() const { return isOutdated_; }
    const Progress &progress() const { return progress_; }
    // The newest, which grows during a sweep. A run that ends without figures leaves the one before.
    const std::optional<Comparison> &result() const { return result_; }

signals:
    void busyChanged(bool busy);
    void changed();
    // Before busyChanged(false), and only for a run that was not cancelled.
    void succeeded();
    void failed(const QString &message);

private:
    void startWhenIdle();
    void measure(const CompareRequest &request);
    void keep(const Comparison &result);
    void finish();

    tw_context *context_ = nullptr;
    std::function<bool()> isIdle_;
    CompareRequest waiting_;
    bool busy_ = false, isOutdated_ = false;
    std::atomic<bool> cancelled_ = false;
    Progress progress_;
    std::optional<Comparison> result_;
    QTimer idlePoll_;
    Inbox inbox_;
    Worker worker_;
};

} // namespace twinframe
