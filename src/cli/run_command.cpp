#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/pipeline_options.h"
#include "cli/run_log.h"
#include "cli/run_viewer.h"

#include <QRegularExpression>

#include <limits>

namespace twinframe {
namespace {

Shard readShard(const QString &text) {
    const QRegularExpressionMatch parts = QRegularExpression(R"(\A(\d{1,9})/(\d{1,9})\z)").match(text);
    const Shard shard{parts.captured(1).toInt(), parts.captured(2).toInt()};
    if (shard.number < 1 || shard.number > shard.count)
        throw usageError(QString("--shard takes K/N with K from 1 to N, such as 2/8, not \"%1\"").arg(text));
    return shard;
}

double readRate(const QString &text) {
    const double rate = text.toDouble();
    if (!(rate >= 0.01 && rate <= 1000))
        throw usageError(
            QString("--rate takes a number from 0.01 to 1000, with a decimal point, not \"%1\"").arg(text));
    return rate;
}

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
    allowOneOf(arguments, {"frame", "frames"});
    if (arguments.isSet("frames"))
        request.frameLimit = wholeNumber(arguments, "frames", 1, std::numeric_limits<int>::max());
    if (arguments.isSet("rate"))
        request.frameRate = readRate(arguments.value("rate"));
    if (arguments.isSet("shard"))
        request.shard = readShard(arguments.value("shard"));
    allowOneOf(arguments, {"overwrite", "skip-existing"});
    request.skipsExisting = arguments.isSet("skip-existing");
    request.overwrite = arguments.isSet("overwrite") ? Overwrite::Allow : Overwrite::Refuse;
    return request;
}

ExitStatus execute(tw_context *context, const QCommandLineParser &arguments) {
    RunRequest request = readRequest(arguments);
    const PipelineOptions pipeline(arguments);
    request.pipeline = pipeline.load(context);
    request.inputs = pipeline.inputs();

    std::optional<RunViewer> viewer;
    RunLog log;
    RunObserver observer;
    observer.progressed = [&log](const RunStatus &status) { log.progressed(status); };
    observer.finished = [&log](const RunStatus &status) { log.finished(status); };
    observer.skipped = [&log](const RunStatus &) { log.skipped(); };
    observer.failed = [&](const RunStatus &status, const Error &error) {
        log.failed(status, pipeline.located(error).message());
    };
    observer.noted = [&log](const QString &note) { log.say(note); };
    if (arguments.isSet("show"))
        observer.made = [&shown = viewer.emplace()](const Frame &result, const QString &input) {
            shown.show(result, input);
        };
    observer.cancelled = Interruption::happened;

    const Interruption interruption;
    const ExitStatus status = run(context, request, observer);
    log.sumUp();
    // A script has nobody to close the window.
    if (viewer && log.isTerminal())
        viewer->keepOpen();
    return status;
}

} // namespace

Command runCommand() {
    return {
        "run", "Run a pipeline on pictures, folders, video or a camera, and save the results.",
        "[-p TEXT | -f FILE | --preset NAME] [--engine auto|cpu|cuda|opencv|opencv-cuda|npp] [--frame N] "
        "[--table CSV] "
        "INPUT... -o OUTPUT",
        PipelineOptions::options() +
            QList<QCommandLineOption>{
                {{"o", "output"}, "A picture, video or .npy file; with several inputs, a folder.", "OUTPUT"},
                {"engine", "auto takes the first of cuda, cpu and opencv that can run it.", "NAME", "auto"},
                {"frame", "Only this frame of a video, counted from 0.", "N"},
                {"frames", "Only the first N frames of a video, a camera or a stream.", "N"},
                {"rate", "Frames a second of a video that is made from pictures.", "FPS"},
                {"table", "Save the table of a blobs, match, classify or detect stage.", "CSV"},
                {"format", "The extension of the files in a folder, such as png.", "EXT"},
                {"overwrite", "Replace existing files. An input is never replaced."},
                {"skip-existing", "Pass over inputs whose output exists, to resume a batch."},
                {"shard", "Only share K of N of the inputs, with K from 1.", "K/N"},
                {"show", "Preview the results in a window."}},
        execute};
}

} // namespace twinframe
