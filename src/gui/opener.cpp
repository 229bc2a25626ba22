#include "gui/opener.h"

#include "gui/editor/pipeline_document.h"
#include "gui/file_dialogs.h"
#include "gui/live/session.h"
#include "gui/pipeline_files.h"
#include "jobs/presets.h"
#include "media/cameras.h"
#include "media/folders.h"

#include <QInputDialog>
#include <QMenu>
#include <QMimeData>
#include <QUrl>

namespace twinframe {
namespace {

bool isRemote(const QString &name) {
    return Source::isCamera(name) || Source::isStream(name);
}

QStringList localFiles(const QMimeData &data) {
    QStringList files;
    for (const QUrl &url : data.urls())
        if (url.isLocalFile())
            files << url.toLocalFile();
    return files;
}

} // namespace

Opener::Opener(QWidget *window, Session &session, PipelineDocument &document, PipelineFiles &pipelines)
    : window_(window), session_(session), document_(document), pipelines_(pipelines) {
    background_.setMaxThreadCount(1);
}

void Opener::open(const QStringList &paths) {
    emit began();
    // The pipeline first, so that the old one never gets to the new source.
    if (const auto pipeline = std::find_if(paths.begin(), paths.end(), isPipelineFile);
        pipeline != paths.end())
        pipelines_.open(*pipeline);
    if (const auto source = std::find_if_not(paths.begin(), paths.end(), isPipelineFile);
        source != paths.end())
        session_.open(
            {Source::isScene(*source) ? *source : QDir::cleanPath(QFileInfo(*source).absoluteFilePath())});
}

void Opener::openArguments(QStringList arguments) {
    if (const auto remote = std::find_if(arguments.begin(), arguments.end(), isRemote);
        remote != arguments.end()) {
        session_.open({*remote, true});
        arguments.erase(std::remove_if(arguments.begin(), arguments.end(), std::not_fn(isPipelineFile)),
                        arguments.end());
    }
    open(arguments);
}

void Opener::openScene() {
    open({suitedInput(document_.text().text, scene)});
}

void Opener::askForFile() {
    const QStringList extensions =
        Source::imageExtensions() + Source::videoExtensions() + QStringList{"pipeline"};
    askToOpen(window_, tr("Open"), nameFilter(tr("Pictures, videos and pipelines"), extensions),
              [this](const QString &path) { open({path}); });
}

void Opener::askForFolder() {
    twinframe::askForFolder(window_, tr("Open Folder"), [this](const QString &path) { open({path}); });
}

void Opener::askForSequence() {
    askForPicture(window_, [this](const QString &path) {
        if (const QString pattern = sequenceAround(path); !pattern.isEmpty())
            open({pattern});
        else
            emit failed(tr("%1: no other picture beside it has the same name with another number").arg(path));
    });
}

void Opener::askForStream() {
    auto *dialog = new QInputDialog(window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Open Location"));
    dialog->setLabelText(tr("A stream such as rtsp://host/path, camera:0, scene:3840x2160 or a path:"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString &typed) {
        if (!typed.trimmed().isEmpty())
            openArguments({typed.trimmed()});
    });
    dialog->open();
}

void Opener::offerCameras(QMenu *menu) {
    const auto fill = [this, menu](const QList<Camera> &cameras, const QString &otherwise) {
        menu->clear();
        for (const Camera &camera : cameras)
            menu->addAction(QString(camera.description).replace('&', "&&"), this,
                            [this, camera] { openArguments({camera.name}); });
        if (cameras.isEmpty())
            menu->addAction(otherwise)->setEnabled(false);
    };
    fill({}, tr("Looking for cameras..."));
    connect(menu, &QMenu::aboutToShow, this, [this, fill] {
        background_.start([this, fill] {
            QList<Camera> cameras;
            QString otherwise = tr("No camera was found");
            try {
                cameras = listCameras();
            } catch (const std::exception &exception) {
                otherwise = Error::from(exception).message();
            }
            QMetaObject::invokeMethod(this, [=, this] { fill(cameras, otherwise); });
        });
    });
}

bool Opener::lasts(const QString &source) const {
    return !Source::isScene(source) && !isRemote(source) && !(pasted_ && source.startsWith(pasted_->path()));
}

bool Opener::canTake(const QMimeData &data) {
    return !localFiles(data).isEmpty() || data.hasImage();
}

void Opener::take(const QMimeData &data) {
    if (const QStringList files = localFiles(data); !files.isEmpty())
        open(files);
    else if (data.hasImage())
        takePicture(qvariant_cast<QImage>(data.imageData()));
    else
        takeText(data.text());
}

// By way of a file, so that it is read by the same rules as any picture.
void Opener::takePicture(const QImage &picture) {
    if (!pasted_)
        pasted_.emplace();
    const QString path = pasted_->filePath(QString("pasted-%1.png").arg(++pasteCount_));
    background_.start([this, picture, path] {
        constexpr int quickest = 89; // Qt makes zlib's level 1 of it
        if (picture.save(path, "png", quickest))
            QMetaObject::invokeMethod(this, [this, path] { open({path}); });
        else
            emit failed(tr("The pasted picture could not be written to %1").arg(QDir::tempPath()));
    });
}

void Opener::takeText(const QString &text) {
    if (const QFileInfo file(text.trimmed()); file.isAbsolute() && file.exists()) {
        open({file.filePath()});
        return;
    }
    try {
        const QString lines = QString(text).replace("\r\n", "\n");
        if (Pipeline(document_.context(), {lines, {}}).stageCount() > 0) {
            emit began();
            document_.replaceText(lines, tr("Paste Pipeline"));
            return;
        }
    } catch (const Error &) { // NOLINT(bugprone-empty-catch)
        // Most text is not meant as a pipeline, so the parser's words would not help.
    }
    emit failed(tr("The clipboard holds no picture, file or pipeline."));
}

} // namespace twinframe
