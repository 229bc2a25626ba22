#include "jobs/project/project.h"

#include "jobs/error.h"
#include "jobs/outputs.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

namespace twinframe {
namespace {

// The build folder is laid out as an installation is.
QString ownPrefix() {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/..");
}

// qmake and CMake escape alike.
QByteArray quotedForBuild(QString text) {
    for (const QChar special : QString(R"(\"$)"))
        text.replace(special, QString('\\') + special);
    return '"' + text.toUtf8() + '"';
}

// Files of one name are joined in the order of their parts.
ProjectFiles templateFiles(const ProjectRequest &request) {
    const QString kind = request.pipeline ? "pipeline" : "kernel";
    const QString system = request.buildSystem == BuildSystem::QMake ? "qmake" : "cmake";
    ProjectFiles files;
    for (const QString &part : QStringList{kind, system, kind + '-' + system, "common"})
        for (const QFileInfo &entry : QDir(":/templates/" + part).entryInfoList(QDir::Files)) {
            QFile file(entry.filePath());
            file.open(QIODevice::ReadOnly);
            files[entry.fileName()] += file.readAll().replace("@PREFIX@", quotedForBuild(ownPrefix()));
        }
    return files;
}

void requireEmpty(const QString &path) {
    const QFileInfo entry(path);
    if (!entry.isDir() && (entry.exists() || entry.isSymLink()))
        throw Error(path + " exists and is not a folder");
    if (entry.isDir() && !entry.isReadable())
        throw Error(path + " cannot be read, so it may not be empty");
    if (!QDir(path).isEmpty(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot))
        throw Error(path + " is not empty; a project goes only into a new or empty folder");
}

void saveAll(const QDir &folder, const ProjectFiles &files) {
    for (auto file = files.begin(); file != files.end(); ++file) {
        const QString path = folder.filePath(file.key());
        if (!QDir().mkpath(QFileInfo(path).path()))
            throw Error(QString("the folder %1 cannot be made").arg(QFileInfo(path).path()));
        saveText(path, file.value());
    }
}

QString quotedForShell(QString path) {
    if (path.startsWith('-'))
        path.prepend("./");
    if (!path.contains(QRegularExpression(R"([^\w./-])")))
        return path;
    return '\'' + path.replace('\'', R"('\'')") + '\'';
}

} // namespace

void writeProject(const ProjectRequest &request) {
    if (request.folder.trimmed().isEmpty())
        throw usageError("the project needs a folder's name");
    requireEmpty(request.folder);
    ProjectFiles files = templateFiles(request);
    if (request.pipeline)
        files.insert(exportedFiles(*request.pipeline));

    const QDir folder(QFileInfo(request.folder).absoluteFilePath());
    const bool existed = folder.exists();
    try {
        saveAll(folder, files);
    } catch (const std::exception &) {
        for (const QString &name : files.keys())
            QFile::remove(folder.filePath(name));
        folder.rmdir("files");
        if (!existed)
            QDir().rmdir(folder.path());
        throw;
    }
}

QString buildCommands(const ProjectRequest &request) {
    return "cd " + quotedForShell(request.folder) + '\n' +
           (request.buildSystem == BuildSystem::QMake
                ? "mkdir build && cd build && qmake ../project.pro\nmake -j check\n./viewer\n"
                : "cmake -S . -B build && cd build\ncmake --build . -j && ctest --verbose\n./viewer\n");
}

} // namespace twinframe
