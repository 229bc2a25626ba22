#pragma once

#include <QTemporaryDir>
#include <QThreadPool>

#include <optional>

class QImage;
class QMenu;
class QMimeData;
class QWidget;

namespace twinframe {

class PipelineDocument;
class PipelineFiles;
class Session;

// Every way in which a source or a pipeline gets into the window. Only askForStream() and the camera menu can
// reach the network or a camera: a name in a file, a drop or the clipboard never does.
class Opener : public QObject {
    Q_OBJECT

public:
    static constexpr const char *scene = "scene:1280x720";

    Opener(QWidget *window, Session &session, PipelineDocument &document, PipelineFiles &pipelines);

    // Opens the first .pipeline file among them, and the first of the others.
    void open(const QStringList &paths);
    // The same for a command line, which is typed, and so may name a camera or a stream.
    void openArguments(QStringList arguments);
    void openScene();
    void askForFile();
    void askForFolder();
    void askForSequence();
    void askForStream();
    // Fills the menu whenever it opens.
    void offerCameras(QMenu *menu);

    // Whether a source is worth offering again after the next start.
    bool lasts(const QString &source) const;

    static bool canTake(const QMimeData &data);
    // Takes files, a picture, or text that is a path or a pipeline.
    void take(const QMimeData &data);

signals:
    void began();
    void failed(const QString &message);

private:
    void takePicture(const QImage &picture);
    void takeText(const QString &text);

    QWidget *window_;
    Session &session_;
    PipelineDocument &document_;
    PipelineFiles &pipelines_;
    std::optional<QTemporaryDir> pasted_;
    int pasteCount_ = 0;
    QThreadPool background_;
};

} // namespace twinframe
