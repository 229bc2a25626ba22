#include "gui/main_window.h"
#include "jobs/outputs.h"
#include "jobs/start_up.h"
#include "media/sink.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QTimer>

#include <opencv2/core/utility.hpp>

#include <cstdio>

namespace twinframe {
namespace {

// Plays until every engine has answered, and then a few seconds more. Throws if a file fails meanwhile.
void playForScreenshot(const MainWindow &window, const QString &failure) {
    constexpr int playMs = 4000;
    QElapsedTimer played;
    while (failure.isEmpty() && window.isVisible() && !(played.isValid() && played.hasExpired(playMs))) {
        if (!played.isValid() && window.session().isAnswered())
            played.start();
        QEventLoop loop;
        QTimer::singleShot(100, &loop, &QEventLoop::quit);
        loop.exec();
    }
    if (!failure.isEmpty())
        throw Error(failure);
}

void saveScreenshot(MainWindow &window, Sink &sink) {
    QImage picture = window.grab().toImage().convertToFormat(QImage::Format_RGB888);
    const tw_shape shape{picture.width(), picture.height(), TW_U8, TW_RGB, false};
    sink.write({picture.bits(), size_t(picture.bytesPerLine()), shape, TW_HOST}, 0);
    sink.finish();
}

int runWindow() {
    QCommandLineParser arguments;
    arguments.setApplicationDescription("Runs one image pipeline on the CPU and on the GPU, side by side.");
    arguments.addHelpOption();
    arguments.addVersionOption();
    arguments.addOptions(
        {{"preset", "The pipeline to start with; twinframe-cli presets lists them.", "NAME", "edges"},
         {"screenshot", "Play a few seconds, save the window as a picture, and exit.", "FILE"},
         {"overwrite", "Let the screenshot replace an existing file."}});
    arguments.addPositionalArgument("FILE", "A picture, a video or scene:WxH, and a .pipeline file.",
                                    "[FILE...]");
    if (!arguments.parse(QCoreApplication::arguments()))
        throw usageError(arguments.errorText());
    arguments.process(QCoreApplication::arguments()); // answers --help and --version
    const QStringList files = arguments.positionalArguments();
    const Preset preset = findPreset(arguments.value("preset"));

    std::unique_ptr<Sink> screenshot;
    if (arguments.isSet("screenshot")) {
        const QString path = arguments.value("screenshot");
        OutputGuard(files).claim(path);
        if (!arguments.isSet("overwrite"))
            requireNew(path);
        screenshot = Sink::open(path, Overwrite::Allow);
    }

    // Scaling for display must not take the cores of the CPU engine that is being timed.
    cv::setNumThreads(1);
    const ContextHandle context = makeContext();
    QString failure;
    MainWindow window(context.get());
    QObject::connect(&window, &MainWindow::failed, [&failure](const QString &message) { failure = message; });
    window.start(files, preset);
    window.show();
    if (!screenshot)
        return QApplication::exec();
    playForScreenshot(window, failure);
    saveScreenshot(window, *screenshot);
    return 0;
}

} // namespace
} // namespace twinframe

int main(int argc, char **argv) {
    using namespace twinframe;
    QApplication::setAttribute(Qt::AA_EnableHighDpiScaling);
    QApplication::setAttribute(Qt::AA_UseHighDpiPixmaps);
    const QApplication application(argc, argv);
    startUp();
    // With no desktop to name a font, Qt takes one far larger than a desktop's.
    if (QApplication::platformName() == "offscreen")
        QApplication::setFont(QFont(QApplication::font().family(), 10));
    try {
        return runWindow();
    } catch (const std::exception &exception) {
        const Error error = Error::from(exception);
        std::fprintf(stderr, "twinframe: %s\n", qPrintable(error.message()));
        return int(error.exitStatus);
    }
}
