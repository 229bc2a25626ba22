#pragma once

#include "jobs/scratch_folder.h"

#include <QCoreApplication>
#include <QProcess>
#include <QStandardPaths>
#include <QTest>

namespace twinframe {

// A scratch folder in which builds are run, in "my build" unless told otherwise.
class Workshop : public ScratchFolder {
public:
    Workshop() {
        QDir().mkpath(filePath(workingFolder));
        for (const char *setting : {"CUDA_ARCH", "CUDA_DIR", "MAKEFLAGS"})
            environment.remove(setting);
    }

    bool run(const QString &program, const QStringList &arguments = {}) {
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(filePath(workingFolder));
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(program, arguments);
        const bool finished = process.waitForFinished(-1);
        output = finished ? process.readAll() : (program + ": " + process.errorString()).toUtf8();
        return finished && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0;
    }

    bool make(const QStringList &targets = {}) {
        constexpr int shownByQtTest = 900;
        const bool succeeded = run("make", QStringList{"-j2"} + targets);
        if (!succeeded)
            output = output.right(shownByQtTest);
        return succeeded;
    }

    QString built(const QString &name) const { return filePath(workingFolder + '/' + name); }

    void writeScript(const QString &name, const QByteArray &body) const {
        QFile::setPermissions(write(name, "#!/bin/sh\n" + body + '\n'), QFile::ReadOwner | QFile::ExeOwner);
    }

    // With this qmake does not ask cl, which is not here, what it is.
    void pretendMsvc() const {
        write(workingFolder + "/.qmake.stash",
              "QMAKE_CXX.QT_COMPILER_STDCXX = 199711L\nQMAKE_CXX.QMAKE_MSC_VER = 1929\n"
              "QMAKE_CXX.QMAKE_MSC_FULL_VER = 192930133\n"
              "QMAKE_CXX.COMPILER_MACROS = QT_COMPILER_STDCXX QMAKE_MSC_VER QMAKE_MSC_FULL_VER\n"
              "QMAKE_CXX.INCDIRS = C:/include\nQMAKE_CXX.LIBDIRS = C:/lib\n");
    }

    QString workingFolder = "my build";
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    QByteArray output; // of the last run
};

// Where these tests were built, which is laid out as an installation is.
inline QString buildRoot() {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/..");
}

inline bool canBuild() {
    return QFile::exists(TWINFRAME_SOURCE_DIR "/app.pro") && QFile::exists(TWINFRAME_QMAKE) &&
           !QStandardPaths::findExecutable("make").isEmpty();
}

inline bool hasNvcc() {
    return !QString(TWINFRAME_CUDA_DIR).isEmpty() && QFile::exists(TWINFRAME_CUDA_DIR "/bin/nvcc");
}

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool libraryLinksAlone = false;
#else
constexpr bool libraryLinksAlone = true;
#endif

} // namespace twinframe

#define SKIP_UNLESS(condition, reason)                                                                       \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            QSKIP(reason);                                                                                   \
    } while (false)
#define REQUIRE_BUILD_TOOLS() SKIP_UNLESS(canBuild(), "the sources, qmake or make are not on this machine")
#define REQUIRE_NVCC() SKIP_UNLESS(hasNvcc(), "this build has no nvcc")
#define REQUIRE_PLAIN_LIBRARY() SKIP_UNLESS(libraryLinksAlone, "this library needs a sanitizer's runtime")
#define REQUIRE_CMAKE()                                                                                      \
    SKIP_UNLESS(!QStandardPaths::findExecutable("cmake").isEmpty(), "cmake is not installed")
