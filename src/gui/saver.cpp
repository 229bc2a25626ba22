#include "gui/saver.h"

#include "gui/editor/pipeline_document.h"
#include "gui/file_dialogs.h"
#include "gui/live/session.h"
#include "gui/viewer/preview.h"
#include "gui/viewer/viewer_model.h"
#include "jobs/outputs.h"
#include "media/folders.h"
#include "media/sink.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

namespace twinframe {
namespace {

QStringList picturesOf(const QString &source) {
    if (isSequence(source))
        return filesOfSequence(source);
    return QFileInfo(source).isDir() ? withExtensions(filesInFolder(source), Source::imageExtensions())
                                     : QStringList();
}

} // namespace

QString suggestedName(const QString &source, const QString &ending) {
    const QString stem = Source::isScene(source)    ? "scene"
                         : Source::isCamera(source) ? "camera"
                         : Source::isStream(source) ? "stream"
                         : isSequence(source)       ? "sequence"
                                                    : QFileInfo(source).completeBaseName();
    return stem + ending;
}

Saver::Saver(QWidget *window, const ViewerModel &model, const PipelineDocument &document)
    : window_(window), model_(model), document_(document) {
    writer_.setMaxThreadCount(1);
}

void Saver::savePicture() {
    const int side = model_.subject();
    const Exhibit &exhibit = model_.exhibit(side);
    const Frame frame = exhibit.frame;
    if (!frame)
        return;
    const QStringList arrays = Sink::extensions(SinkKind::Array);
    const bool isTensor = frame.shape().planar;
    const QString filter =
        isTensor ? nameFilter(tr("NumPy arrays"), arrays)
                 : nameFilter(tr("Pictures and arrays"), Sink::extensions(SinkKind::Image) + arrays);
    const QString what = model_.choice(side) == ViewerModel::input ? "input"
                         : exhibit.stageName.isEmpty()             ? "result"
                                                                   : exhibit.stageName;
    // A format that holds every value.
    const QString format = isTensor ? ".npy" : frame.shape().type == TW_F32 ? ".tif" : ".png";
    askAndWrite(tr("Save Picture"), filter, '-' + what + format, [frame](const QString &path) {
        const std::unique_ptr<Sink> sink = Sink::open(path, Overwrite::Allow);
        sink->write(frame.image(), 0);
        sink->finish();
    });
}

void Saver::copyPicture(bool automaticRange) {
    const Exhibit exhibit = model_.exhibit(model_.subject());
    if (!exhibit.frame)
        return;
    attempt([this, frame = exhibit.frame, size = exhibit.size(), automaticRange] {
        const QImage picture =
            makePreview(frame.image(), {{}, size}, size, rangeFor(frame.image(), automaticRange));
        QMetaObject::invokeMethod(this, [this, picture] {
            QGuiApplication::clipboard()->setImage(picture);
            emit copied(tr("the picture"));
        });
    });
}

void Saver::saveTable(const Table &table) {
    askAndWrite(tr("Save Table"), nameFilter(tr("CSV files"), {"csv"}), "-table.csv",
                [table](const QString &path) { saveText(path, table.csvHeader() + table.csvRows()); });
}

void Saver::copyTable(const Table &table) {
    attempt([this, table] {
        const QString text = table.tabbed();
        QMetaObject::invokeMethod(this, [this, text] {
            QGuiApplication::clipboard()->setText(text);
            emit copied(tr("the table"));
        });
    });
}

void Saver::askAndWrite(const QString &title, const QString &filter, const QString &ending,
                        const Write &write) {
    const Playback &playback = model_.session().playback();
    const QString source = playback.source.name, file = playback.current.file;
    const QStringList named = document_.pipeline().inputs() << source;
    askToSave(window_, title, filter, suggestedName(file.isEmpty() ? source : file, ending),
              [this, named, source, write](const QString &path) {
                  attempt([this, named, source, write, path] {
                      OutputGuard(named + picturesOf(source)).claim(path);
                      write(path);
                      emit saved(path);
                  });
              });
}

void Saver::attempt(const std::function<void()> &work) {
    writer_.start([this, work] {
        try {
            work();
        } catch (const std::exception &exception) {
            emit failed(Error::from(exception).message());
        }
    });
}

} // namespace twinframe
