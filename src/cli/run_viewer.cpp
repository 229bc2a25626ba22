#include "cli/run_viewer.h"

#include "cli/command.h"
#include "cli/interruption.h"
#include "media/mat_view.h"
#include "media/pixels.h"

#include <QCoreApplication>
#include <QProcess>
#include <QStandardPaths>

#include <opencv2/imgproc.hpp>

namespace twinframe {
namespace {

constexpr double widest = 1280, tallest = 800;
constexpr std::chrono::milliseconds shortestInterval(33);
constexpr int patienceMs = 10000;

// What src/show/main.cpp reads.
QByteArray messageFor(tw_image image, const QString &title) {
    if (image.shape.planar) // the planes, one below another
        image.shape = {image.shape.width, tw_shape_rows(image.shape), image.shape.type, TW_GRAY, false};
    const cv::Mat whole = matView(image);
    const double scale = std::min({widest / whole.cols, tallest / whole.rows, 1.0});
    cv::Mat shown;
    cv::resize(whole, shown, {std::max(int(whole.cols * scale), 1), std::max(int(whole.rows * scale), 1)}, 0,
               0, cv::INTER_AREA);
    const cv::Mat bgr(shown.size(), CV_8UC3);
    PixelConverter().convert(imageView(shown, image.shape.channels), imageView(bgr, TW_BGR));
    const QString header = QString("%1 %2 %3\n").arg(bgr.cols).arg(bgr.rows).arg(title.simplified());
    return header.toUtf8() + QByteArray(bgr.ptr<char>(), int(bgr.total() * bgr.elemSize()));
}

bool hasDisplay() {
#if defined(Q_OS_WIN) || defined(Q_OS_MACOS)
    return true;
#else
    return !(qgetenv("DISPLAY") + qgetenv("WAYLAND_DISPLAY") + qgetenv("QT_QPA_PLATFORM")).isEmpty();
#endif
}

} // namespace

RunViewer::RunViewer() {
    if (!hasDisplay())
        throw usageError("--show needs a display");
    const QString folder = QCoreApplication::applicationDirPath();
    const QString program = QStandardPaths::findExecutable("twinframe-show", {folder});
    if (program.isEmpty())
        throw Error("--show needs the program twinframe-show in " + folder);
    thread_ = std::thread([this, program] {
        try {
            serve(program);
        } catch (const std::exception &exception) {
            if (!Interruption::happened()) // which reaches the window too
                report("The preview has ended: " + Error::from(exception).message());
        }
    });
}

RunViewer::~RunViewer() {
    std::unique_lock lock(mutex_);
    isEnding_ = true;
    lock.unlock();
    changed_.notify_one();
    thread_.join();
}

void RunViewer::show(const Frame &frame, const QString &title) {
    const std::lock_guard lock(mutex_);
    frame_ = frame;
    title_ = title;
    changed_.notify_one();
}

void RunViewer::keepOpen() {
    const std::lock_guard lock(mutex_);
    staysOpen_ = true;
}

void RunViewer::serve(const QString &program) {
    QProcess window;
    window.start(program, QStringList());
    bool isOpen = window.waitForStarted(patienceMs), hasShown = false;
    std::unique_lock lock(mutex_);
    while (isOpen) {
        changed_.wait(lock, [this] { return frame_ || isEnding_; });
        if (!frame_)
            break;
        const Frame frame = std::move(frame_);
        const QString title = title_;
        lock.unlock();
        window.write(messageFor(frame.image(), title));
        while (isOpen && window.bytesToWrite() > 0)
            isOpen = window.waitForBytesWritten(patienceMs);
        hasShown = true;
        lock.lock();
        changed_.wait_for(lock, shortestInterval, [this] { return isEnding_; });
    }
    const bool waitsForUser = isOpen && hasShown && staysOpen_;
    lock.unlock();

    if (waitsForUser && !window.waitForFinished(0)) {
        report("Close the preview, or press Esc in it, to end.");
        window.waitForFinished(-1);
    }
    window.closeWriteChannel();
    window.waitForFinished(patienceMs);
    if (window.state() != QProcess::NotRunning || window.error() == QProcess::FailedToStart ||
        window.exitStatus() != QProcess::NormalExit || window.exitCode() != 0)
        throw Error("its window failed. " +
                    QString::fromLocal8Bit(window.readAllStandardError()).section('\n', 0, 0));
}

} // namespace twinframe
