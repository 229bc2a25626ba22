#include "cli/command.h"
#include "cli/pipeline_options.h"
#include "jobs/compare.h"

#include <algorithm>

namespace twinframe {
namespace {

Engines chosenEngines(const QCommandLineParser &arguments) {
    if (!arguments.isSet("engines"))
        return allEngines();
    Engines engines;
    for (const QString &name : arguments.value("engines").split(',')) {
        const tw_engine *engine = findEngine(name);
        if (std::find(engines.begin(), engines.end(), engine) == engines.end())
            engines.push_back(engine);
    }
    return engines;
}

ExitStatus execute(tw_context *context, const QCommandLineParser &arguments) {
    if (arguments.positionalArguments().size() != 1)
        throw usageError(
            "compare needs one INPUT, such as scene:1920x1080; see twinframe-cli compare --help");
    allowOneOf(arguments, {"json", "csv"});
    const Engines engines = chosenEngines(arguments);
    tw_measure_options options{};
    if (arguments.isSet("threads"))
        options.threads = int(wholeNumber(arguments, "threads", 0, TW_MAX_THREADS));
    const PipelineOptions pipeline(arguments);
    const auto format = arguments.isSet("json")  ? comparisonAsJson
                        : arguments.isSet("csv") ? comparisonAsCsv
                                                 : comparisonAsText;
    try {
        const Comparison comparison =
            compare(context, *pipeline.load(context), pipeline.inputs().first(), engines, options);
        print(format(comparison));
        return comparison.exitStatus();
    } catch (const Error &error) {
        throw pipeline.located(error);
    }
}

} // namespace

Command compareCommand() {
    return {
        "compare", "Time a pipeline on each engine, check that they agree, and give the verdict.",
        "[-p TEXT | -f FILE | --preset NAME] [--engines LIST] [--threads N] [--json | --csv] INPUT",
        PipelineOptions::options() +
            QList<QCommandLineOption>{{"engines", "Some of cpu,cuda,opencv,npp; all by default.", "LIST"},
                                      {"threads", "Threads of the CPU engines; every core by default.", "N"},
                                      {"json", "Print JSON."},
                                      {"csv", "Print CSV, a row for each engine."}},
        execute};
}

} // namespace twinframe
