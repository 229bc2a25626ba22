#include "jobs/run.h"

#include "jobs/first_frame.h"
#include "jobs/hidden_colours.h"
#include "jobs/outputs.h"
#include "jobs/processor.h"
#include "media/files.h"

#include <QDir>

#include <algorithm>
#include <future>

namespace twinframe {
namespace {

bool isVideo(const QString &output) {
    return Sink::kindOf(output) == SinkKind::Video;
}

bool hasMediaExtension(const QString &path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    return (Sink::extensions(SinkKind::Image) + Sink::extensions(SinkKind::Array) +
            Sink::extensions(SinkKind::Video))
        .contains(suffix);
}

QStringList nameOutputs(const RunRequest &request) {
    const bool namesFolder = QFileInfo(request.output).isDir() || request.output.endsWith('/');
    if (!namesFolder && request.inputs.size() == 1 && request.format.isEmpty())
        return {request.output};
    if (!namesFolder && (QFileInfo::exists(request.output) || hasMediaExtension(request.output)))
        throw usageError("with several inputs or --format, -o is a folder, but " + request.output +
                         " is a file's name");
    const QString format =
        request.format.isEmpty() && request.pipeline->yieldsTensor() ? "npy" : request.format;
    QStringList outputs;
    for (const QString &input : request.inputs)
        outputs << QDir(request.output).filePath(nameInFolder(input, format, request.frame.has_value()));
    return outputs;
}

void checkNames(const RunRequest &request, const QStringList &outputs) {
    for (const QString &output : outputs) {
        try {
            if (Sink::kindOf(output) != SinkKind::Array && request.pipeline->yieldsTensor())
                throw MediaError(output, "a tensor can only be saved as .npy");
        } catch (const MediaError &error) {
            throw usageError(error.message());
        }
    }
    if (!request.table.isEmpty() && !request.pipeline->yieldsTable())
        throw usageError("--table needs a stage that yields a table, such as blobs or match");

    const QStringList written = request.table.isEmpty() ? outputs : outputs + QStringList{request.table};
    OutputGuard guard(request.inputs + request.pipeline->inputs());
    for (const QString &path : written)
        guard.claim(path);
    if (request.overwrite == Overwrite::Refuse)
        std::for_each(written.begin(), written.end(), requireNew);
}

// One CSV file for a whole run, with columns that say where each row came from.
class TableFile {
public:
    TableFile(const QString &path, Overwrite overwrite, bool withFiles, bool withFrames)
        : file_(path, overwrite, {}), withFiles_(withFiles), withFrames_(withFrames) {}

    void add(const Table &table, const QString &input, qint64 frame) {
        QByteArray text = table.csvRows(leading(input, QString::number(frame)));
        if (file_.pos() == 0)
            text.prepend(table.csvHeader(leading("file", "frame")));
        file_.put(text.constData(), text.size());
    }
    void keepInput() { keptBytes_ = file_.pos(); }
    void dropInput() {
        if (!file_.resize(keptBytes_) || !file_.seek(keptBytes_))
            file_.fail("cannot be written");
    }
    void finish() {
        if (keptBytes_ > 0)
            file_.finish();
    }

private:
    QStringList leading(const QString &file, const QString &frame) const {
        return (withFiles_ ? QStringList{file} : QStringList()) +
               (withFrames_ ? QStringList{frame} : QStringList());
    }

    OutputFile file_;
    bool withFiles_, withFrames_;
    qint64 keptBytes_ = 0;
};

class Run {
public:
    Run(tw_context *context, const RunRequest &request, const RunObserver &observer)
        : context_(context), request_(request), observer_(observer),
          processor_(context, request.pipeline, request.engines, observer.cancelled) {}

    ExitStatus convertAll(const QStringList &outputs) {
        if (!request_.table.isEmpty())
            table_.emplace(request_.table, request_.overwrite, outputs.size() > 1,
                           std::any_of(outputs.begin(), outputs.end(), isVideo));
        ExitStatus first = ExitStatus::Done;
        for (int index = 0; index < outputs.size(); ++index) {
            RunStatus status;
            status.input = request_.inputs[index];
            status.output = outputs[index];
            const ExitStatus outcome = attempt(status);
            first = first == ExitStatus::Done ? outcome : first;
        }
        if (table_)
            table_->finish();
        return first;
    }

private:
    ExitStatus attempt(RunStatus &status) {
        try {
            convert(status);
        } catch (const std::exception &exception) {
            const Error error = Error::from(exception);
            stopIfCancelled();
            if (error.status == TW_ERROR_UNAVAILABLE) // no other input would fare better
                throw Error(
                    QString("the %1 engine is unavailable: %2").arg(processor_.engine()->name, error.what()),
                    error.exitStatus);
            if (table_)
                table_->dropInput();
            if (observer_.failed)
                observer_.failed(status, error);
            return error.exitStatus;
        }
        if (table_)
            table_->keepInput();
        if (observer_.finished)
            observer_.finished(status);
        return ExitStatus::Done;
    }

    void convert(RunStatus &status) {
        const std::unique_ptr<Source> source = Source::open(context_, status.input);
        processor_.prepare(source->info().shape);
        status.engine = processor_.engine();
        const bool wholeVideo = !request_.frame && isVideo(status.output);
        const bool isArray = Sink::kindOf(status.output) == SinkKind::Array;
        status.frameCount = wholeVideo ? source->info().frameCount : 1;
        if (source->info().moving && !wholeVideo)
            status.onlyFrame = request_.frame.value_or(0);
        if (request_.frame)
            source->seek(*request_.frame);
        // One frame of a video does not take the sound along.
        const std::unique_ptr<Sink> sink =
            Sink::open(status.output, request_.overwrite, request_.frame ? SourceInfo() : source->info());

        // While one frame is processed, the next is decoded and the last is encoded.
        std::optional<SourceFrame> frame = requireFrame(*source);
        std::future<void> encoding;
        while (frame) {
            stopIfCancelled();
            std::future<std::optional<SourceFrame>> decoding;
            if (wholeVideo)
                decoding = std::async(std::launch::async, [&source] { return source->next(); });
            const Result result = processor_.run(frame->frame);
            if (!isArray)
                revealHiddenColours(frame->frame.image(), result.frame.image());
            if (encoding.valid())
                encoding.get();
            encoding = std::async(std::launch::async,
                                  [&sink, picture = result.frame, seconds = wholeVideo ? frame->seconds : 0] {
                                      sink->write(picture.image(), seconds);
                                  });
            if (table_)
                table_->add(result.table, status.input, frame->number);
            ++status.framesDone;
            if (observer_.progressed)
                observer_.progressed(status);
            frame = wholeVideo ? decoding.get() : std::nullopt;
        }
        encoding.get();
        stopIfCancelled();
        sink->finish();
    }

    void stopIfCancelled() const {
        if (observer_.cancelled && observer_.cancelled())
            throw Error("interrupted");
    }

    tw_context *context_;
    const RunRequest &request_;
    const RunObserver &observer_;
    Processor processor_;
    std::optional<TableFile> table_;
};

} // namespace

ExitStatus run(tw_context *context, const RunRequest &request, const RunObserver &observer) {
    const QStringList outputs = nameOutputs(request);
    checkNames(request, outputs);
    if (outputs.first() != request.output && !QDir().mkpath(request.output))
        throw Error(request.output + ": the folder cannot be made");
    return Run(context, request, observer).convertAll(outputs);
}

} // namespace twinframe
