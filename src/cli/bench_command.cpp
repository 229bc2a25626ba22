#include "cli/command.h"
#include "jobs/bench.h"

#include <algorithm>

namespace twinframe {
namespace {

ExitStatus execute(tw_context *context, const QCommandLineParser &arguments) {
    if (arguments.positionalArguments().size() > 1)
        throw usageError("bench takes at most one INPUT; see twinframe-cli bench --help");
    BenchRequest request{
        QRegularExpression(arguments.value("only"), QRegularExpression::CaseInsensitiveOption),
        arguments.positionalArguments().value(0)};
    if (!request.only.isValid())
        throw usageError("--only is not a regular expression: " + request.only.errorString());
    if (arguments.isSet("milliseconds"))
        request.seconds = double(wholeNumber(arguments, "milliseconds", 1, 60000)) / 1000;
    if (arguments.isSet("threads"))
        request.threads = int(wholeNumber(arguments, "threads", 0, TW_MAX_THREADS));
    const Bench result = bench(context, request, [](const QString &name, int number, int count) {
        report(QString("%1/%2 %3").arg(number).arg(count).arg(name));
    });
    print(arguments.isSet("json") ? benchAsJson(result) : benchAsText(result));
    return std::ranges::any_of(result.rows, [](const BenchRow &row) { return row.failed; })
               ? ExitStatus::Failed
               : ExitStatus::Done;
}

} // namespace

Command benchCommand() {
    return {"bench",
            "Time every operator and preset beside NPP and OpenCV.",
            "[--only PATTERN] [--milliseconds N] [--threads N] [--json] [INPUT]",
            {{"only", "A regular expression for the rows' names, such as \"gaussian.*u8, 3840x2160, gpu\".",
              "PATTERN"},
             {"milliseconds", "How long to sample each engine in each row; 100 by default.", "N"},
             {"threads", "Threads of the CPU engines; every core by default.", "N"},
             {"json", "Print JSON."}},
            execute};
}

} // namespace twinframe
