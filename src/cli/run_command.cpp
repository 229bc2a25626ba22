#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/pipeline_options.h"
#include "jobs/run.h"

#include <QElapsedTimer>

#include <limits>

namespace twinframe {
namespace {

RunRequest readRequest(const QCommandLineParser &arguments) {
    RunRequest request;
    request.output = arguments.value("o");
    if (arguments.positionalArguments().isEmpty() || request.output.isEmpty())
        throw usageError("run needs an INPUT and -o OUTPUT; see twinframe-cli run --help");
    const QString engine = arguments.value("engine");
    request.engines = engine.toLower() == "auto" ? automaticEngines() : Engines{findEngine(engine)};
    request.format = arguments.value("format").section('.', -1);
    request.table = arguments.value("table");
    if (arguments.isSet("frame"))
        request.frame = wholeNumber(arguments, "frame", 0, std::numeric_limits<int>::max());
    request.overwrite = arguments.isSet("overwrite") ? Overwrite::Allow : Overwrite::Refuse;
    return request;
}

ExitStatus execute(tw_context *context, const QCommandLineParser &arguments) {
    RunRequest request = readRequest(arguments);
    const PipelineOptions pipeline(arguments);
    request.pipeline = pipeline.load(context);
    request.inputs = pipeline.inputs();

    QElapsedTimer quiet;
    quiet.start();
    RunObserver observer;
    observer.progressed = [&quiet](const RunStatus &status) {
        constexpr int intervalMs = 2000;
        if (status.framesDone == 1 || !quiet.hasExpired(intervalMs))
            return;
        quiet.restart();
        report(QString("%1: frame %2").arg(status.input, QString::number(status.framesDone)) +
               (status.frameCount ? QString(" of %1").arg(*status.frameCount) : QString()));
    };
    observer.finished = [](const RunStatus &status) {
        const QString frame = status.onlyFrame ? QString(", frame %1").arg(*status.onlyFrame) : QString();
        report(QString("%1 -> %2 on %3").arg(status.input + frame, status.output, status.engine->name) +
               (status.framesDone > 1 ? QString(", %1 frames").arg(status.framesDone) : QString()));
    };
    observer.failed = [&pipeline](const RunStatus &status, const Error &error) {
        const QString message = pipeline.located(error).message();
        const bool namesInput = message.startsWith(status.input + ": ");
        report("twinframe-cli: " + (namesInput ? message : status.input + ": " + message));
    };
    observer.cancelled = Interruption::happened;
    const Interruption interruption;
    return run(context, request, observer);
}

} // namespace

Command runCommand() {
    return {
        "run", "Run a pipeline on pictures or video and save the results.",
        "[-p TEXT | -f FILE | --preset NAME] [--engine auto|cpu|cuda|opencv|npp] [--frame N] [--table CSV] "
        "INPUT... -o OUTPUT",
        PipelineOptions::options() +
            QList<QCommandLineOption>{
                {{"o", "output"}, "A picture, video or .npy file; with several inputs, a folder.", "OUTPUT"},
                {"engine", "auto takes the first of cuda, cpu and opencv that can run it.", "NAME", "auto"},
                {"frame", "Only this frame of a video, counted from 0.", "N"},
                {"table", "Save the table of a blobs or match stage.", "CSV"},
                {"format", "The extension of the files in a folder, such as png.", "EXT"},
                {"overwrite", "Replace existing files. An input is never replaced."}},
        execute};
}

} // namespace twinframe
