#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/pipeline_options.h"
#include "jobs/first_frame.h"
#include "jobs/formatting.h"
#include "jobs/outputs.h"
#include "jobs/report.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace twinframe {
namespace {

Engines chosenEngines(const QCommandLineParser &arguments) {
    if (!arguments.isSet("engines"))
        return allEngines();
    Engines engines;
    for (const QString &name : arguments.value("engines").split(',')) {
        const tw_engine *engine = findEngine(name);
        if (!std::ranges::contains(engines, engine))
            engines.push_back(engine);
    }
    return engines;
}

std::vector<QSize> chosenSizes(const QString &list) {
    constexpr int mostSizes = 64;
    static const QRegularExpression form("^\\s*(\\d{1,9})[xX\\x{d7}](\\d{1,9})\\s*$");
    std::vector<QSize> sizes;
    for (const QString &item : list.split(',')) {
        const QRegularExpressionMatch match = form.match(item);
        if (!match.hasMatch())
            throw usageError(QString("--sizes takes a list such as 640x480,1920x1080, not \"%1\"").arg(item));
        const QSize size = sizes.emplace_back(match.captured(1).toInt(), match.captured(2).toInt());
        tw_error error{};
        if (tw_shape_check({size.width(), size.height()}, &error) != TW_OK)
            throw usageError(QString("--sizes: %1").arg(error.message));
    }
    if (sizes.size() > mostSizes)
        throw usageError(QString("--sizes takes at most %1 sizes").arg(mostSizes));
    return sizes;
}

CompareRequest readRequest(const QCommandLineParser &arguments) {
    CompareRequest request;
    request.engines = chosenEngines(arguments);
    request.pageable = arguments.isSet("pageable");
    if (arguments.isSet("threads"))
        request.threads = int(wholeNumber(arguments, "threads", 0, TW_MAX_THREADS));
    if (arguments.isSet("milliseconds"))
        request.seconds = double(wholeNumber(arguments, "milliseconds", 1, 60000)) / 1000;
    if (arguments.isSet("sizes"))
        request.sweep = chosenSizes(arguments.value("sizes"));
    return request;
}

// Before measuring, which can take minutes.
void checkOutput(const QCommandLineParser &arguments, const QStringList &inputs) {
    const QString path = arguments.value("o");
    reportFormatOf(path);
    OutputGuard(inputs).claim(path);
    if (!arguments.isSet("overwrite"))
        requireNew(path);
    if (!QFileInfo(path).dir().exists())
        throw Error(path + ": its folder does not exist");
}

void readFirstFrame(tw_context *context, CompareRequest &request) {
    const std::unique_ptr<Source> source = Source::openTyped(context, request.input);
    request.frame = requireFrame(*source).frame;
    request.frameRate = source->info().frameRate;
}

ExitStatus execute(tw_context *context, const QCommandLineParser &arguments) {
    if (arguments.positionalArguments().size() != 1)
        throw usageError(
            "compare needs one INPUT, such as scene:1920x1080; see twinframe-cli compare --help");
    allowOneOf(arguments, {"json", "csv", "html"});
    const ReportFormat format = arguments.isSet("json")   ? comparisonAsJson
                                : arguments.isSet("csv")  ? comparisonAsCsv
                                : arguments.isSet("html") ? comparisonAsHtml
                                                          : comparisonAsText;
    CompareRequest request = readRequest(arguments);
    const PipelineOptions pipeline(arguments);
    request.pipeline = pipeline.load(context);
    if (request.pipeline->runsNetwork() && !arguments.isSet("engines"))
        request.engines = networkEngines();
    request.input = pipeline.inputs().first();
    readFirstFrame(context, request);
    if (arguments.isSet("o"))
        checkOutput(arguments, request.pipeline->inputs() << request.input);
    if (arguments.isSet("sweep") && !request.sweep)
        request.sweep = sweepSizes(request.frame.shape());

    const Interruption interruption;
    CompareObserver observer;
    observer.cancelled = Interruption::happened;
    if (request.sweep)
        observer.progress = [](const Comparison &, QSize next, int done, int total) {
            report(QString("measuring %1 (%2 of %3)").arg(formatSize(next)).arg(done + 1).arg(total));
        };
    try {
        const Comparison comparison = compare(context, request, observer);
        print(format(comparison));
        if (arguments.isSet("o") && !Interruption::happened())
            saveReport(comparison, arguments.value("o"));
        return comparison.exitStatus();
    } catch (const Error &error) {
        throw pipeline.located(error);
    }
}

} // namespace

Command compareCommand() {
    return {
        "compare", "Time a pipeline on each engine, check that they agree, and give the verdict.",
        "[-p TEXT | -f FILE | --preset NAME] [--sweep] [--json | --csv | --html] [-o REPORT] [OPTIONS] INPUT",
        PipelineOptions::options() +
            QList<QCommandLineOption>{
                {"engines", "Some of cpu,cuda,opencv,npp; all by default.", "LIST"},
                {"threads", "Threads of the CPU engines; every core by default.", "N"},
                {"pageable", "Keep frames in ordinary memory, as a cv::Mat is, not pinned."},
                {"sweep", "Time other image sizes too, and find the break-even."},
                {"sizes", "Sweep these sizes, such as 640x480,1920x1080.", "LIST"},
                {"milliseconds", "How long to sample each engine at each size.", "N"},
                {"json", "Print JSON."},
                {"csv", "Print CSV, a row for each engine and size."},
                {"html", "Print a page with charts, hardware and method."},
                {{"o", "output"}, "Also save a .html, .json, .csv or .txt report.", "REPORT"},
                {"overwrite", "Replace the report if it exists."}},
        execute};
}

} // namespace twinframe
