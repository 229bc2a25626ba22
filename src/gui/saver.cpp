#include "gui/saver.h"

#include "gui/file_dialogs.h"
#include "gui/pipeline_document.h"
#include "gui/session.h"
#include "jobs/outputs.h"
#include "media/sink.h"

#include <QFileInfo>

namespace twinframe {

Saver::Saver(QWidget *window, const Session &session, PipelineDocument &document)
    : window_(window), session_(session), document_(document) {
    writer_.setMaxThreadCount(1);
}

void Saver::savePipeline() {
    const QString known = document_.text().path;
    askToSave(window_, tr("Save Pipeline"), nameFilter(tr("Pipelines"), {"pipeline"}),
              known.isEmpty() ? "untitled.pipeline" : known, [this](const QString &path) {
                  attempt(document_.pipeline().files() << session_.sourceName(), path,
                          [this](const QString &target) { document_.save(target); });
              });
}

void Saver::saveResult() {
    const LaneState *lane = session_.leadingLane();
    if (!lane)
        return;
    const Frame frame = lane->result.frame;
    const QStringList arrays = Sink::extensions(SinkKind::Array);
    const bool isTensor = frame.shape().planar;
    const QString filter =
        isTensor ? nameFilter(tr("NumPy arrays"), arrays)
                 : nameFilter(tr("Pictures and arrays"), Sink::extensions(SinkKind::Image) + arrays);
    // A format that holds every value.
    const QString ending = isTensor                       ? "-result.npy"
                           : frame.shape().type == TW_F32 ? "-result.tif"
                                                          : "-result.png";
    askAndWrite(tr("Save Result"), filter, ending, [frame](const QString &path) {
        const std::unique_ptr<Sink> sink = Sink::open(path, Overwrite::Allow);
        sink->write(frame.image(), 0);
        sink->finish();
    });
}

void Saver::saveTable() {
    const LaneState *lane = session_.leadingLane();
    if (!lane)
        return;
    askAndWrite(tr("Save Table"), nameFilter(tr("CSV files"), {"csv"}), "-table.csv",
                [table = lane->result.table](const QString &path) {
                    saveText(path, table.csvHeader() + table.csvRows());
                });
}

void Saver::askAndWrite(const QString &title, const QString &filter, const QString &ending,
                        const Write &write) {
    const QString source = session_.sourceName();
    const QString stem = Source::isScene(source) ? "scene" : QFileInfo(source).completeBaseName();
    const QStringList inputs = document_.pipeline().inputs() << source;
    askToSave(window_, title, filter, stem + ending, [this, inputs, write](const QString &path) {
        writer_.start([this, inputs, path, write] { attempt(inputs, path, write); });
    });
}

void Saver::attempt(const QStringList &inputs, const QString &path, const Write &write) {
    try {
        OutputGuard(inputs).claim(path);
        write(path);
        emit saved(path);
    } catch (const std::exception &exception) {
        emit failed(Error::from(exception).message());
    }
}

} // namespace twinframe
