// nvcc and its host compiler, found in the order that qmake/cuda.pri follows.
#include "jobs/doctor/facts.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <algorithm>

namespace twinframe::doctor {
namespace {

#ifdef Q_OS_WIN
constexpr const char *usualHostCompiler = "cl";
#else
constexpr const char *usualHostCompiler = "g++";
#endif

struct Answer {
    bool succeeded;
    QString text;
};

Answer ask(const QProcessEnvironment &variables, const QString &program, const QStringList &arguments) {
    constexpr int patienceMs = 120000;
    QProcess process;
    process.setProcessEnvironment(variables);
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(program, arguments, QIODevice::ReadOnly);
    const bool succeeded = process.waitForFinished(patienceMs) &&
                           process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0;
    return {succeeded, QString::fromLocal8Bit(process.readAll()).trimmed()};
}

// The last by name comes first.
QStringList newestFirst(const QString &folder, const QString &pattern) {
    QStringList paths;
    for (const QFileInfo &entry :
         QDir(folder).entryInfoList({pattern}, QDir::AllEntries, QDir::Name | QDir::Reversed))
        paths << entry.filePath();
    return paths;
}

QString findNvcc(const QProcessEnvironment &variables, const Environment &environment) {
    QStringList roots;
    for (const Folder &folder : environment.toolkitVariables)
        roots << folder.path;
    for (const Folder &folder : environment.path)
        roots << QDir::cleanPath(folder.path + "/..");
    roots << "/usr/local/cuda"
          << "/opt/cuda" << newestFirst("/usr/local", "cuda-1*")
          << newestFirst(variables.value("ProgramFiles") + "/NVIDIA GPU Computing Toolkit/CUDA", "v1*");
    return QStandardPaths::findExecutable("nvcc", roots.replaceInStrings(QRegularExpression("$"), "/bin"));
}

// Empty if the kernel compiles.
QString complaintAbout(const QProcessEnvironment &variables, const QString &nvcc, const QString &compiler) {
    const QTemporaryDir folder;
    QFile source(folder.filePath("probe.cu"));
    if (!folder.isValid() || !source.open(QIODevice::WriteOnly))
        return "no temporary file can be written in " + QDir::tempPath();
    source.write("__global__ void probe() {}\n");
    source.close();
    const Answer answer =
        ask(variables, nvcc, {"-ccbin", compiler, "-c", source.fileName(), "-o", folder.filePath("probe.o")});
    if (answer.succeeded)
        return {};
    const QStringList lines = answer.text.split('\n', Qt::SkipEmptyParts);
    return (lines.filter(QRegularExpression("error|fatal")) + lines).value(0, "nothing").trimmed();
}

} // namespace

Toolkit inspectToolkit(const QProcessEnvironment &variables, const Environment &environment) {
    Toolkit toolkit;
    const QString named = variables.value("CUDA_HOST_COMPILER");
    toolkit.hostCompiler = named.isEmpty() ? usualHostCompiler : named;
    toolkit.hostVersion =
        ask(variables, toolkit.hostCompiler, {"--version"}).text.section('\n', 0, 0).trimmed();
    toolkit.nvcc = findNvcc(variables, environment);
    if (toolkit.nvcc.isEmpty())
        return toolkit;

    const QRegularExpressionMatch release =
        QRegularExpression(R"(release (\d+)\.(\d+))").match(ask(variables, toolkit.nvcc, {"--version"}).text);
    toolkit.version = 1000 * release.captured(1).toInt() + 10 * release.captured(2).toInt();
    if (toolkit.version == 0)
        return toolkit;
    for (const QString &line : ask(variables, toolkit.nvcc, {"--list-gpu-code"}).text.split('\n'))
        if (const int architecture = line.section('_', 1).toInt())
            toolkit.architectures << architecture;
    std::ranges::sort(toolkit.architectures);

    toolkit.complaint = complaintAbout(variables, toolkit.nvcc, toolkit.hostCompiler);
    if (!toolkit.complaint.isEmpty() && named.isEmpty())
        for (const QString &other : newestFirst("/usr/bin", "g++-??"))
            if (toolkit.acceptedInstead.isEmpty() && complaintAbout(variables, toolkit.nvcc, other).isEmpty())
                toolkit.acceptedInstead = other;
    return toolkit;
}

} // namespace twinframe::doctor
