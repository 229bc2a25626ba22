#include "cli/command.h"
#include "jobs/presets.h"

namespace twinframe {
namespace {

ExitStatus execute(tw_context * /*context*/, const QCommandLineParser &arguments) {
    const QStringList names = arguments.positionalArguments();
    if (names.size() > 1)
        throw usageError("presets takes one NAME at most");
    if (names.isEmpty())
        for (const Preset &preset : allPresets())
            print(preset.name.leftJustified(15) + ' ' + preset.summary() + '\n');
    else
        print(findPreset(names.first()).text);
    return ExitStatus::Done;
}

} // namespace

Command presetsCommand() {
    return {"presets", "List the presets, or print one's text.", "[NAME]", {}, execute};
}

} // namespace twinframe
