#pragma once

#include <QThreadPool>

#include <functional>

class QWidget;

namespace twinframe {

class PipelineDocument;
class Session;

// Asks where to save and writes there. A result or table is the one on show when it was asked for, and is
// encoded in the background; quitting waits for it. No input is ever replaced.
class Saver : public QObject {
    Q_OBJECT

public:
    Saver(QWidget *window, const Session &session, PipelineDocument &document);

    void savePipeline();
    void saveResult();
    void saveTable();

signals:
    void saved(const QString &path);
    void failed(const QString &message);

private:
    using Write = std::function<void(const QString &path)>;

    void askAndWrite(const QString &title, const QString &filter, const QString &ending, const Write &write);
    void attempt(const QStringList &inputs, const QString &path, const Write &write);

    QWidget *window_;
    const Session &session_;
    PipelineDocument &document_;
    QThreadPool writer_;
};

} // namespace twinframe
