#include "cli/command.h"
#include "jobs/doctor/diagnosis.h"

namespace twinframe {
namespace {

ExitStatus execute(tw_context *context, const QCommandLineParser &arguments) {
    allowNoInput(arguments);
    const doctor::Facts facts = doctor::gatherFacts(context);
    const doctor::Findings findings = doctor::judge(facts);
    print(arguments.isSet("json") ? doctor::asJson(facts, findings) : doctor::asText(findings));
    return doctor::passes(findings) ? ExitStatus::Done : ExitStatus::Failed;
}

} // namespace

Command doctorCommand() {
    Command command{"doctor",
                    "Check the driver, the toolkit and the GPU, and say what to mend.",
                    "[--json] [--device N]",
                    {{"json", "Print JSON."}},
                    execute};
    command.explainsUnusableGpu = true;
    return command;
}

} // namespace twinframe
