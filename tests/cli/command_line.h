#pragma once

#include "jobs/scratch_folder.h"

#include <QCoreApplication>
#include <QProcess>

namespace twinframe {

struct Outcome {
    int status;
    QString out, err;
};

// Runs the real program in a scratch folder, with no display.
class CommandLine : public ScratchFolder {
public:
    bool hidesGpu = false;
    QProcessEnvironment environment; // beyond the tests' own
    QStringList wrapper;             // a command that starts the program

    void start(QProcess &process, const QString &arguments) const {
        QProcessEnvironment whole = QProcessEnvironment::systemEnvironment();
        for (const char *name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
            whole.remove(name);
        if (hidesGpu)
            whole.insert("CUDA_VISIBLE_DEVICES", "-1");
        whole.insert(environment);
        process.setProcessEnvironment(whole);
        process.setWorkingDirectory(path());
        const QStringList words = wrapper +
                                  QStringList{QCoreApplication::applicationDirPath() + "/twinframe-cli"} +
                                  QProcess::splitCommand(arguments);
        process.start(words.first(), words.mid(1));
    }

    Outcome operator()(const QString &arguments) const {
        QProcess process;
        start(process, arguments);
        const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
        return {exited ? process.exitCode() : -1, process.readAllStandardOutput(),
                process.readAllStandardError()};
    }
};

} // namespace twinframe

#define EXPECT_DONE(outcome)                                                                                 \
    do {                                                                                                     \
        const Outcome &ended = (outcome);                                                                    \
        QVERIFY2(ended.status == 0, qPrintable(ended.err));                                                  \
    } while (false)
