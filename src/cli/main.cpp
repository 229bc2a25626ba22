#include "cli/command.h"
#include "jobs/context_options.h"
#include "jobs/handles.h"
#include "jobs/start_up.h"

#include <vector>

namespace twinframe {
namespace {

std::vector<Command> commands() {
    return {runCommand(),     compareCommand(), benchCommand(), opsCommand(),
            presetsCommand(), doctorCommand(),  newCommand()};
}

QString overview() {
    QString text = "Usage: twinframe-cli COMMAND [OPTIONS]\n"
                   "Runs one image pipeline on the CPU and on the GPU.\n\n";
    for (const Command &command : commands())
        text += QString("  %1%2\n").arg(QString(command.name).leftJustified(10), command.summary);
    return text +
           "\nAn INPUT is a picture, a video, or the test scene: scene:1920x1080 or scene:WxH:bayer.\n"
           "Try: twinframe-cli compare --preset edges scene:1920x1080\n"
           "Every command takes --plugin FILE, for your own operators, and --device N, to choose a GPU.\n"
           "twinframe-cli COMMAND --help lists a command's options; --version prints the version.\n\n"
           "Exit status: 0 done, 1 an input or the run failed, 2 wrong usage or pipeline,\n"
           "3 run's engine or the chosen GPU is unavailable, or the engine lacks a stage.";
}

// `words` starts with the command's name.
ExitStatus execute(const Command &command, const QStringList &words) {
    QCommandLineParser arguments;
    arguments.addOptions(command.options + contextOptions());
    arguments.addOption({{"h", "help"}, "Print this help."});
    if (!arguments.parse(words))
        throw usageError(QString("%1 See twinframe-cli %2 --help").arg(arguments.errorText(), command.name));
    if (arguments.isSet("help")) {
        print(QString("Usage: twinframe-cli %1 %2\n%3\n%4")
                  .arg(command.name, command.usage, command.summary, arguments.helpText().section('\n', 1)));
        return ExitStatus::Done;
    }
    for (const QCommandLineOption &option : command.options) {
        const QString name = option.names().last();
        const QStringList values = option.valueName().isEmpty() ? QStringList() : arguments.values(name);
        if (values.size() > 1)
            throw usageError(QString("--%1 is given more than once").arg(name));
        // Most often a shell variable that was never set. Only a pipeline means something when empty.
        if (values.contains(QString()) && name != "pipeline")
            throw usageError(QString("--%1 is empty").arg(name));
    }
    const ContextHandle context = makeContext();
    try {
        applyContextOptions(context.get(), arguments);
    } catch (const Error &error) {
        if (!command.explainsUnusableGpu || error.exitStatus != ExitStatus::EngineUnavailable)
            throw;
    }
    return command.run(context.get(), arguments);
}

ExitStatus dispatch(const QStringList &words) {
    if (words.isEmpty()) {
        report(overview());
        return ExitStatus::Usage;
    }
    const QString &first = words.first();
    if (first == "--help" || first == "-h" || first == "help") {
        print(overview() + '\n');
        return ExitStatus::Done;
    }
    if (first == "--version") {
        print("twinframe-cli " + QCoreApplication::applicationVersion() + '\n');
        return ExitStatus::Done;
    }
    QStringList names;
    for (const Command &command : commands()) {
        if (first == command.name)
            return execute(command, words);
        names << command.name;
    }
    throw usageError(QString("there is no command \"%1\"; the commands are %2").arg(first, names.join(", ")));
}

} // namespace
} // namespace twinframe

int main(int argc, char **argv) {
    using namespace twinframe;
    const QCoreApplication application(argc, argv);
    startUp();
    try {
        return int(dispatch(QCoreApplication::arguments().mid(1)));
    } catch (const std::exception &exception) {
        const Error error = Error::from(exception);
        report("twinframe-cli: " + error.message());
        return int(error.exitStatus);
    }
}
