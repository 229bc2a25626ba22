#include "cli/command.h"
#include "cli/pipeline_options.h"
#include "jobs/project/project.h"

namespace twinframe {
namespace {

BuildSystem buildSystemNamed(const QString &name) {
    if (name.compare("qmake", Qt::CaseInsensitive) == 0)
        return BuildSystem::QMake;
    if (name.compare("cmake", Qt::CaseInsensitive) == 0)
        return BuildSystem::CMake;
    throw usageError(QString("--build-system is qmake or cmake, not \"%1\"").arg(name));
}

ExitStatus execute(tw_context *context, const QCommandLineParser &arguments) {
    if (arguments.positionalArguments().size() != 1)
        throw usageError("new takes one DIR, which is new or empty");
    ProjectRequest request{arguments.positionalArguments().first(),
                           buildSystemNamed(arguments.value("build-system"))};
    const PipelineOptions pipeline(arguments);
    if (arguments.isSet("p") || arguments.isSet("f") || arguments.isSet("preset"))
        request.pipeline = pipeline.load(context);
    try {
        writeProject(request);
    } catch (const Error &error) {
        throw pipeline.located(error);
    }
    report("The project is written. To build it, test it and open its window:");
    print(buildCommands(request));
    return ExitStatus::Done;
}

} // namespace

Command newCommand() {
    return {"new", "Write a small Qt project around a CUDA kernel, or around a pipeline.",
            "DIR [--build-system qmake|cmake] [-p TEXT | -f FILE | --preset NAME]",
            PipelineOptions::options()
                << QCommandLineOption("build-system", "qmake, the default, or cmake.", "NAME", "qmake"),
            execute};
}

} // namespace twinframe
