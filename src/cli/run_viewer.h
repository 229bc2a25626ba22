#pragma once

#include "media/frame.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace twinframe {

// Previews results in twinframe-show, without ever holding up the run. That is a program of its own because
// highgui loads a whole GUI toolkit, and because closing its window is not to end the run.
class RunViewer {
public:
    // Throws a usage error where there is no display.
    RunViewer();
    Q_DISABLE_COPY_MOVE(RunViewer)
    ~RunViewer();

    // From any thread. It replaces a frame that is not shown yet.
    void show(const Frame &frame, const QString &title);
    // Makes the destructor wait until the user has closed the window.
    void keepOpen();

private:
    void serve(const QString &program);

    std::mutex mutex_;
    std::condition_variable changed_;
    Frame frame_;
    QString title_;
    bool isEnding_ = false, staysOpen_ = false;
    std::thread thread_;
};

} // namespace twinframe
