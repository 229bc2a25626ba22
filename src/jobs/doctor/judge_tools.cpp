// Can CUDA code be built here, and will it run?
#include "jobs/doctor/findings.h"

#include <QFileInfo>

#include <algorithm>

namespace twinframe::doctor {
namespace {

Finding judgeNvcc(const Facts &facts) {
    const Toolkit &toolkit = facts.toolkit;
    if (toolkit.nvcc.isEmpty())
        return {Level::Warning, "nvcc", "None was found. Only building needs one.",
                "Install the CUDA Toolkit 12 or 13, or set CUDA_PATH to the folder that holds bin/nvcc."};
    if (toolkit.version == 0)
        return {Level::Failure, "nvcc", toolkit.nvcc + " does not run.", "Install the CUDA Toolkit again."};
    const QString detail = QString("CUDA %1, at %2").arg(formatVersion(toolkit.version), toolkit.nvcc);
    if (toolkit.version < 12000)
        return {Level::Failure, "nvcc", detail + ", is too old.",
                "Install the CUDA Toolkit 12 or 13, and set CUDA_PATH to it."};
    const int needed = toolkit.version / 1000 * 1000;
    if (facts.cuda.driver_version > 0 && facts.cuda.driver_version < needed)
        return {Level::Failure, "nvcc", detail + ", builds programs that this driver cannot run.",
                updateDriverAdvice(needed) + ", or set CUDA_PATH to an older toolkit."};
    const int capability = facts.gpus.value(facts.chosenGpu).gpu.compute_capability;
    if (capability > 0 && capability < toolkit.architectures.value(0))
        return {
            Level::Failure, "nvcc",
            detail +
                QString(", no longer builds for compute capability %1.").arg(formatCapability(capability)),
            "Set CUDA_PATH to an older toolkit: CUDA 12 builds for 5.0 and later."};
    return {Level::Ok, "nvcc", detail};
}

Finding judgeHostCompiler(const Toolkit &toolkit) {
    const QString topic = "Host compiler";
    const bool isMissing = toolkit.hostVersion.isEmpty();
    const QString name = isMissing ? toolkit.hostCompiler + " was not found" : toolkit.hostVersion;
    if (toolkit.version == 0)
        return {Level::Note, topic, name};
    if (toolkit.complaint.isEmpty())
        return {Level::Ok, topic, name + "; nvcc compiles a kernel with it"};
    const QString detail = isMissing ? name + '.' : name + "; nvcc says: " + toolkit.complaint;
    if (!toolkit.acceptedInstead.isEmpty()) {
        const QString advice = QString("cuda.pri and new projects use %1 by themselves; other CMake projects "
                                       "need -DCMAKE_CUDA_HOST_COMPILER=%1")
                                   .arg(toolkit.acceptedInstead);
        // A compiler that is too new for nvcc is the usual case.
        return isMissing ? Finding{Level::Warning, topic, detail, advice}
                         : Finding{Level::Note, topic, name + "; nvcc does not take it. " + advice};
    }
    return {
        Level::Failure, topic, detail,
        QString("Install a compiler that CUDA %1 supports and name it in CUDA_HOST_COMPILER, or install a "
                "newer toolkit. On Windows, use Visual Studio's x64 Native Tools prompt.")
            .arg(formatVersion(toolkit.version))};
}

Finding judgeToolkitVariable(const QString &name, const Folder &folder) {
    if (folder.holdsBinNvcc)
        return {Level::Ok, name, folder.path};
    // cuda.pri stops at a wrong CUDA_DIR, and passes over a wrong CUDA_PATH.
    const Level level = name == "CUDA_DIR" ? Level::Failure : Level::Warning;
    const QString meant =
        folder.holdsNvcc ? QFileInfo(folder.path + "/..").absoluteFilePath() : folder.likelyMeant;
    return {level, name,
            QString("\"%1\" %2.").arg(folder.path, folder.exists ? "holds no bin/nvcc" : "does not exist"),
            meant.isEmpty() ? "Set it to the folder that holds bin/nvcc, or unset it."
                            : QString("Did you mean %1?").arg(meant)};
}

Findings judgeSearchPath(const QString &name, const QVector<Folder> &folders) {
    Findings findings;
    QStringList otherDead;
    for (const Folder &folder : folders) {
        const QString dead = QString("\"%1\" does not exist.").arg(folder.path);
        if (folder.holdsDriverStub)
            findings << Finding{Level::Warning, name,
                                folder.path + " holds a stub of the driver, which is only for linking.",
                                "Take it out."};
        else if (folder.exists)
            continue;
        else if (!folder.likelyMeant.isEmpty())
            findings << Finding{Level::Warning, name, dead,
                                QString("Did you mean %1?").arg(folder.likelyMeant)};
        else if (folder.path.contains("cuda", Qt::CaseInsensitive))
            findings << Finding{Level::Warning, name, dead,
                                "Take it out, or point it at the toolkit that is installed."};
        else
            otherDead << folder.path;
    }
    if (!otherDead.isEmpty())
        findings << Finding{Level::Note, name, "Dead, but nothing to do with CUDA: " + otherDead.join(", ")};
    return findings;
}

Finding judgeNvccOnPath(const Facts &facts) {
    const QVector<Folder> &path = facts.environment.path;
    const auto first = std::ranges::find_if(path, [](const Folder &folder) { return folder.holdsNvcc; });
    if (first != path.end())
        return {Level::Ok, "PATH", "The first nvcc is in " + first->path};
    if (facts.toolkit.nvcc.isEmpty())
        return {Level::Note, "PATH", "It leads to no nvcc."};
    return {Level::Warning, "PATH", "It leads to no nvcc. qmake finds one anyway, but CMake may not.",
            QString("Add %1 to it.").arg(QFileInfo(facts.toolkit.nvcc).path())};
}

} // namespace

Findings judgeToolkit(const Facts &facts) {
    return {judgeNvcc(facts), judgeHostCompiler(facts.toolkit)};
}

Findings judgeEnvironment(const Facts &facts) {
    const Environment &environment = facts.environment;
    Findings findings;
    for (const QString &name : environment.toolkitVariables.keys())
        findings << judgeToolkitVariable(name, environment.toolkitVariables[name]);
    if (!environment.toolkitVariables.contains("CUDA_PATH"))
        findings << Finding{Level::Note, "CUDA_PATH", "Not set. Only Visual Studio needs it."};
    for (const QString &name : environment.misspeltVariables.keys())
        findings << Finding{Level::Warning, name, "It is set, and looks misspelt.",
                            QString("Did you mean %1?").arg(environment.misspeltVariables[name])};
    return findings << judgeNvccOnPath(facts) << judgeSearchPath("PATH", environment.path)
                    << judgeSearchPath("LD_LIBRARY_PATH", environment.libraryPath);
}

} // namespace twinframe::doctor
