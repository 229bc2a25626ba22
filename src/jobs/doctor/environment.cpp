// The environment's variables, and what their slips were meant to be.
#include "jobs/doctor/facts.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include <numeric>

namespace twinframe::doctor {
namespace {

// Letters changed, added, dropped or swapped, whatever their case.
int slipsBetween(const QString &first, const QString &second) {
    const QString a = first.toLower();
    const QString b = second.toLower();
    std::vector<int> twoUp(size_t(b.size()) + 1), up = twoUp, row = twoUp;
    std::iota(row.begin(), row.end(), 0);
    for (int i = 1; i <= a.size(); ++i) {
        twoUp = std::exchange(up, row);
        row[0] = i;
        for (int j = 1; j <= b.size(); ++j) {
            row[j] = std::min({up[j] + 1, row[j - 1] + 1, up[j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], twoUp[j - 2] + 1);
        }
    }
    return row.back();
}

// Empty if none is near enough to have been meant.
QString nearestOf(const QStringList &names, const QString &typed) {
    constexpr int shortName = 6;
    int fewest = typed.size() <= shortName ? 2 : 3;
    QString nearest;
    for (const QString &name : names)
        if (const int slips = slipsBetween(typed, name); slips < fewest) {
            fewest = slips;
            nearest = name;
        }
    return nearest;
}

// Without the quotes, blanks and "~" that a shell would have dealt with, and with its names respelt.
QString likelyMeant(const QString &typed) {
    QString path = QDir::fromNativeSeparators(typed).remove(QRegularExpression(R"(^[\s"']+|[\s"']+$)"));
    if (path.startsWith("~/"))
        path.replace(0, 1, QDir::homePath());
    QStringList names = path.split('/', Qt::SkipEmptyParts);
    if (names.isEmpty() || QDir::isRelativePath(path))
        return {};
    QDir found(names.first().endsWith(':') ? names.takeFirst() + '/' : "/");
    for (const QString &name : names) {
        if (found.cd(name))
            continue;
        if (name == "sbin") // one slip from "bin", and often absent
            return {};
        const QString near =
            nearestOf(found.entryList(QDir::Dirs | QDir::Hidden | QDir::NoDotAndDotDot), name);
        if (near.isEmpty() || !found.cd(near))
            return {};
    }
    return QDir::toNativeSeparators(found.path());
}

Folder inspectFolder(const QString &path) {
    const auto hasNvcc = [](const QString &folder) {
        return !QStandardPaths::findExecutable("nvcc", {folder}).isEmpty();
    };
    if (!QFileInfo(path).isDir())
        return {path, false, likelyMeant(path)};
    const QDir folder(path);
    return {path,
            true,
            {},
            hasNvcc(path),
            hasNvcc(folder.filePath("bin")),
            folder.dirName() == "stubs" && folder.exists("libcuda.so")};
}

QVector<Folder> inspectFolders(const QString &list) {
    QStringList paths = list.split(QDir::listSeparator(), Qt::SkipEmptyParts);
    paths.removeDuplicates();
    QVector<Folder> folders;
    for (const QString &path : qAsConst(paths))
        folders << inspectFolder(path);
    return folders;
}

} // namespace

Environment inspectEnvironment(const QProcessEnvironment &variables) {
    Environment environment;
    for (const char *name : {"CUDA_DIR", "CUDA_PATH"})
        if (!variables.value(name).isEmpty())
            environment.toolkitVariables[name] = inspectFolder(variables.value(name));
    const QStringList known{"CUDA_PATH", "CUDA_DIR", "CUDA_ARCH", "CUDA_VISIBLE_DEVICES", "LD_LIBRARY_PATH"};
    for (const QString &name : variables.keys()) {
        const QString meant = nearestOf(known, name);
        // Other tools' variables, such as CUDA_VER and CUDAARCHS, lie two slips away.
        if (!meant.isEmpty() && !variables.contains(meant) && slipsBetween(name, meant) <= 1)
            environment.misspeltVariables[name] = meant;
    }
    environment.path = inspectFolders(variables.value("PATH"));
    environment.libraryPath = inspectFolders(variables.value("LD_LIBRARY_PATH"));
    if (variables.contains("CUDA_VISIBLE_DEVICES"))
        environment.visibleDevices = variables.value("CUDA_VISIBLE_DEVICES");
    return environment;
}

} // namespace twinframe::doctor
