#pragma once

#include "gui/newest_only.h"
#include "jobs/run.h"

#include <QWidget>

#include <atomic>

class QProgressBar;

namespace twinframe {

class PipelineDocument;
class Session;

// Runs the whole source through the pipeline into a video or a folder, in the background, and is its progress
// bar meanwhile. Cancelling or destroying it leaves no half-written file.
class Exporter : public QWidget {
    Q_OBJECT

public:
    Exporter(tw_context *context, Session &session, const PipelineDocument &document, QWidget *parent);
    ~Exporter() override;

    bool isBusy() const { return isBusy_; }
    bool canExportVideo() const;
    bool canExportFolder() const;
    void askForVideo();
    void askForFolder();
    void cancel() { isCancelled_ = true; }

signals:
    void busyChanged();
    void ended(const QString &message);
    void failed(const QString &message);

private:
    void start(const QString &output, Overwrite overwrite);
    Engines engines() const;
    void work(RunRequest request, const PipelineText &text);
    void showProgress(const RunStatus &status);
    void setBusy(bool busy);

    tw_context *context_;
    Session &session_;
    const PipelineDocument &document_;
    QProgressBar *bar_;
    bool isBusy_ = false;
    std::atomic<bool> isCancelled_ = false;
    Inbox inbox_;
    Worker worker_;
};

} // namespace twinframe
