#include "cli/command.h"
#include "jobs/operator_reference.h"

namespace twinframe {
namespace {

ExitStatus execute(tw_context *context, const QCommandLineParser &arguments) {
    allowNoInput(arguments);
    allowOneOf(arguments, {"json", "markdown"});
    const auto format = arguments.isSet("json")       ? operatorsAsJson
                        : arguments.isSet("markdown") ? operatorsAsMarkdown
                                                      : operatorsAsText;
    print(format(context));
    return ExitStatus::Done;
}

} // namespace

Command opsCommand() {
    return {"ops",
            "List the operators and their parameters.",
            "[--json | --markdown]",
            {{"json", "Print JSON."}, {"markdown", "Print the operator reference."}},
            execute};
}

} // namespace twinframe
