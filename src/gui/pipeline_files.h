#pragma once

#include "gui/newest_only.h"
#include "jobs/pipeline.h"

class QSettings;
class QWidget;

namespace twinframe {

class PipelineDocument;
class Session;

bool isPipelineFile(const QString &path);

// Opens, saves and restores the document, and asks before unsaved changes are lost. No call waits for the
// user's answer.
class PipelineFiles : public QObject {
    Q_OBJECT

public:
    PipelineFiles(QWidget *window, PipelineDocument &document, Session &session);

    void askToOpen();
    void open(const QString &path);
    void use(const PipelineText &text);
    // `done` follows if the file was written.
    void save(const Task &done = {});
    void saveAs(const Task &done = {});
    // Calls `proceed` unless the user cancels. With `canKeep`, changes may stay unsaved until the next start.
    void confirmLosing(bool canKeep, const Task &proceed);

    // False if no pipeline is stored.
    bool restore(const QSettings &settings);
    void store(QSettings &settings) const;

signals:
    void used(const QString &path);
    void saved(const QString &path);
    void failed(const QString &message);

private:
    void write(const QString &path, const Task &done);

    QWidget *window_;
    PipelineDocument &document_;
    Session &session_;
};

} // namespace twinframe
