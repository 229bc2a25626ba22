#include "gui/main_window.h"
#include "gui/pace_report.h"
#include "gui/tools/shielded_arguments.h"
#include "jobs/context_options.h"
#include "jobs/outputs.h"
#include "jobs/start_up.h"
#include "media/sink.h"
#include "peers/peers.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QJsonDocument>
#include <QSettings>

#include <cstdio>
#include <cstdlib>
#include <thread>

namespace twinframe {
namespace {

void readArguments(QCommandLineParser &arguments) {
    arguments.setApplicationDescription("Runs one image pipeline on the CPU and on the GPU, side by side.");
    arguments.addHelpOption();
    arguments.addVersionOption();
    arguments.addOptions(
        {{"preset", "The pipeline to start with; twinframe-cli presets lists them.", "NAME"},
         {"show", "One or two of input, cpu, cuda, opencv and npp. Only those engines run.", "A,B"},
         {"screenshot", "Play a few seconds, save the window as a picture, and exit.", "FILE"},
         {"overwrite", "Let the screenshot replace an existing file."},
         {"measure", "Play so long, print how well the window kept up as JSON, and exit.", "SECONDS"}});
    arguments.addOptions(contextOptions());
    arguments.addPositionalArgument(
        "FILE", "A picture, a folder, a video, camera:N, a stream's URL or scene:WxH, and a .pipeline file.",
        "[FILE...]");
    if (!arguments.parse(QCoreApplication::arguments()))
        throw usageError(arguments.errorText());
    arguments.process(QCoreApplication::arguments()); // answers --help and --version
}

MainWindow::Start startOf(const QCommandLineParser &arguments) {
    MainWindow::Start start{arguments.positionalArguments()};
    if (arguments.isSet("preset"))
        start.preset = findPreset(arguments.value("preset"));
    for (const QString &name : arguments.value("show").split(',', Qt::SkipEmptyParts))
        start.shown << (name.trimmed().toLower() == "input" ? "input" : findEngine(name)->name);
    if (start.shown.size() > 2)
        throw usageError("--show takes one name or two");
    return start;
}

double secondsToMeasure(const QCommandLineParser &arguments) {
    constexpr double longest = 1e6;
    const double seconds = arguments.value("measure").toDouble();
    if (arguments.isSet("measure") && !(seconds > 0 && seconds <= longest))
        throw usageError("--measure takes a number of seconds, such as 10");
    return seconds;
}

std::unique_ptr<Sink> openScreenshot(const QCommandLineParser &arguments) {
    if (!arguments.isSet("screenshot"))
        return nullptr;
    const QString path = arguments.value("screenshot");
    OutputGuard(arguments.positionalArguments()).claim(path);
    if (!arguments.isSet("overwrite"))
        requireNew(path);
    return Sink::open(path, Overwrite::Allow);
}

void takeScreenshot(MainWindow &window, Sink &sink) {
    constexpr double playSeconds = 4;
    runUntil(window, [&window] { return window.session().isAnswered(); });
    runFor(window, playSeconds);
    QImage picture = window.grab().toImage().convertToFormat(QImage::Format_RGB888);
    const tw_shape shape{picture.width(), picture.height(), TW_U8, TW_RGB, false};
    sink.write({picture.bits(), size_t(picture.bytesPerLine()), shape, TW_HOST}, 0);
    sink.finish();
}

// OpenCV cannot be stopped inside a stage, which may last a minute. Call it when nothing is left to write.
void exitAtTheLatestSoon() {
    std::fflush(nullptr);
    std::thread([] {
        std::this_thread::sleep_for(std::chrono::seconds(2));
        std::_Exit(EXIT_SUCCESS);
    }).detach();
}

int runWindow() {
    QCommandLineParser arguments;
    readArguments(arguments);
    const MainWindow::Start start = startOf(arguments);
    const double seconds = secondsToMeasure(arguments);
    const std::unique_ptr<Sink> screenshot = openScreenshot(arguments);
    // A script gets the same window every time, and leaves the user's as it was.
    const bool isScripted = screenshot || seconds > 0;

    const ContextHandle context = makeContext();
    applyContextOptions(context.get(), arguments);
    QSettings settings("Twinframe", "Twinframe");
    MainWindow window(context.get(), isScripted ? nullptr : &settings,
                      tw_opencv_has_cuda_networks() ? networkEngines() : allEngines());
    QString failure;
    const QMetaObject::Connection noting = QObject::connect(
        &window, &MainWindow::failed, [&failure](const QString &message) { failure = message; });
    window.start(start);
    QObject::disconnect(noting);
    if (isScripted && !failure.isEmpty())
        throw Error(failure);
    if (!isScripted)
        window.suitScreen();
    window.show();
    if (!isScripted)
        QApplication::exec();
    if (seconds > 0)
        std::fputs(QJsonDocument(measurePace(window, seconds)).toJson().constData(), stdout);
    if (screenshot)
        takeScreenshot(window, *screenshot);
    window.finishWriting();
    settings.sync();
    exitAtTheLatestSoon();
    return 0;
}

} // namespace
} // namespace twinframe

int main(int argc, char **argv) {
    using namespace twinframe;
    QApplication::setAttribute(Qt::AA_EnableHighDpiScaling);
    QApplication::setAttribute(Qt::AA_UseHighDpiPixmaps);
    ShieldedArguments arguments(argc, argv);
    const QApplication application(arguments.count(), arguments.values());
    startUp();
    // With no desktop to name a font, Qt takes one far larger than a desktop's.
    if (QApplication::platformName() == "offscreen")
        QApplication::setFont(QFont(QApplication::font().family(), 9));
    try {
        return runWindow();
    } catch (const std::exception &exception) {
        const Error error = Error::from(exception);
        std::fprintf(stderr, "twinframe: %s\n", qPrintable(error.message()));
        return int(error.exitStatus);
    }
}
