#include "jobs/run_converter.h"

#include "jobs/first_frame.h"
#include "jobs/hidden_colours.h"
#include "media/channel.h"
#include "media/sequence_sink.h"

#include <QFileInfo>
#include <QScopeGuard>

#include <atomic>

namespace twinframe {

Converter::Converter(tw_context *context, const RunRequest &request, const RunObserver &observer,
                     std::function<bool()> cancelled)
    : context_(context), request_(request), observer_(observer), cancelled_(std::move(cancelled)) {}

void Converter::stopIfCancelled() const {
    if (cancelled_())
        throw Error("interrupted");
}

Converted Converter::attempt(const RunTask &task, const std::function<void(Converted &)> &work) {
    Converted converted;
    converted.status.input = Source::shownName(task.input);
    converted.status.output = task.output;
    try {
        stopIfCancelled();
        work(converted);
    } catch (const std::exception &exception) {
        converted.error = Error::from(exception);
        if (processor_)
            converted.status.engine = processor_->engine();
        // An engine is not trusted with the next input after a fault.
        freeBuffers();
    }
    return converted;
}

void Converter::prepare(tw_shape shape, int threads, RunStatus &status) {
    if (!processor_ || threads != threads_)
        processor_.emplace(context_, request_.pipeline, request_.engines, cancelled_, threads);
    threads_ = threads;
    processor_->prepare(shape);
    status.engine = processor_->engine();
}

Result Converter::process(const Frame &input, const RunTask &task, RunStatus &status) {
    stopIfCancelled();
    Result result = processor_->run(input);
    status.note = result.report.note;
    status.engine = processor_->engine();
    if (Sink::kindOf(task.output) != SinkKind::Array)
        revealHiddenColours(input.image(), result.frame.image());
    if (observer_.made)
        observer_.made(result.frame, status.input);
    return result;
}

Converted Converter::convertFrame(const RunTask &task, const std::function<int(tw_shape)> &admit) {
    return attempt(task, [&](Converted &converted) {
        RunStatus &status = converted.status;
        int threads = 0;
        const std::unique_ptr<Source> source =
            QFileInfo(task.input).isFile()
                ? Source::openFile(context_, task.input, [&](tw_shape shape) { threads = admit(shape); })
                : Source::openTyped(context_, task.input, cancelled_);
        prepare(source->info().shape, threads > 0 ? threads : admit(source->info().shape), status);
        status.frameCount = 1;
        if (source->info().moving)
            status.onlyFrame = request_.frame.value_or(0);
        if (source->info().live)
            for (qint64 passed = 0; passed < status.onlyFrame; ++passed)
                requireFrame(*source);
        else if (request_.frame)
            source->seek(*request_.frame);

        // One frame of a video does not take the sound along.
        const std::unique_ptr<Sink> sink =
            task.isWritten ? nullptr : Sink::open(task.output, request_.overwrite);
        const Result result = process(requireFrame(*source).frame, task, status);
        converted.table = result.table;
        if (sink) {
            sink->write(result.frame.image(), 0);
            stopIfCancelled();
            sink->finish();
        }
        status.framesDone = 1;
        converted.isSaved = true;
    });
}

Converted Converter::convertVideo(const RunTask &task, const FrameListener &listener) {
    return attempt(task, [&](Converted &converted) {
        RunStatus &status = converted.status;
        std::atomic<bool> isOver = false;
        const std::unique_ptr<Source> source =
            Source::openTyped(context_, task.input, [&] { return isOver || cancelled_(); });
        SourceInfo origin = source->info();
        if (request_.frameRate && origin.video)
            throw usageError("--rate is for pictures; a video keeps its own timestamps");
        origin.frameRate = request_.frameRate.value_or(origin.frameRate);
        const qint64 limit = request_.frameLimit.value_or(std::numeric_limits<qint64>::max());
        if (origin.frameCount || request_.frameLimit)
            status.frameCount = std::min(origin.frameCount.value_or(limit), limit);
        prepare(origin.shape, 0, status);

        const std::unique_ptr<Sink> sink = task.isWritten ? nullptr
                                           : task.isNumbered
                                               ? openSequenceSink(task.output, request_.overwrite)
                                               : Sink::open(task.output, request_.overwrite, origin);
        Consumer<SourceFrame> writer([&sink](SourceFrame &result) {
            try {
                if (sink)
                    sink->write(result.frame.image(), result.seconds);
            } catch (const MediaError &error) {
                throw result.file.isEmpty() ? error : MediaError(result.file, error.message());
            }
        });
        Producer<SourceFrame> reader(
            [&source, left = limit]() mutable { return left-- > 0 ? source->next() : std::nullopt; });
        // So that the reader does not go on waiting for a camera or a stream.
        const auto ending = qScopeGuard([&isOver] { isOver = true; });
        try {
            while (const std::optional<SourceFrame> input = reader.take()) {
                const Result result = process(input->frame, task, status);
                const double seconds =
                    request_.frameRate ? double(input->number) / *request_.frameRate : input->seconds;
                writer.give({result.frame, input->number, seconds, input->file});
                ++status.framesDone;
                listener(status, result.table, input->number);
            }
            writer.finish();
            stopIfCancelled();
        } catch (const std::exception &exception) {
            if (!origin.live || status.framesDone == 0)
                throw;
            if (!cancelled_())
                converted.error = Error::from(exception);
            writer.drain();
        }
        if (sink)
            sink->finish();
        converted.isSaved = true;
    });
}

} // namespace twinframe
