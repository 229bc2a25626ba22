#include "jobs/doctor/captured_output.h"

#include "jobs/error.h"

#include <QTemporaryFile>

#include <cstdio>

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <unistd.h>
#endif

namespace twinframe::doctor {

QString capturedOutput(const std::function<void()> &work) {
    constexpr int standardOutput = 1;
    QTemporaryFile file;
    if (!file.open())
        throw Error("no temporary file can be written: " + file.errorString());
    std::fflush(stdout);
    const int original = dup(standardOutput);
    if (original < 0)
        throw Error("the standard output is closed");
    dup2(file.handle(), standardOutput);
    work();
    std::fflush(stdout);
    dup2(original, standardOutput);
    close(original);
    file.seek(0);
    return file.readAll();
}

} // namespace twinframe::doctor
