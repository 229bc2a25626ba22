#include "jobs/run_tasks.h"

#include "jobs/outputs.h"
#include "media/folders.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace twinframe {
namespace {

bool standsForFiles(const QString &input) {
    return !Source::isStream(input) && (QFileInfo(input).isDir() || isSequence(input));
}

bool hasMediaExtension(const QString &path) {
    const QStringList known = Sink::extensions(SinkKind::Image) + Sink::extensions(SinkKind::Array) +
                              Sink::extensions(SinkKind::Video);
    return !withExtensions({path}, known).isEmpty();
}

bool goesIntoFolder(const RunRequest &request) {
    // Asked first: a folder that another shard makes between the two questions must not pass for a file.
    const bool exists = QFileInfo::exists(request.output);
    if (QFileInfo(request.output).isDir() || request.output.endsWith('/'))
        return true;
    const bool namesFile = exists || hasMediaExtension(request.output);
    if (request.inputs.size() > 1 || !request.format.isEmpty()) {
        if (namesFile)
            throw usageError("with several inputs or --format, -o is a folder, but " + request.output +
                             " is a file's name");
        return true;
    }
    return !namesFile && standsForFiles(request.inputs.first());
}

QStringList filesOf(const QString &input, const QStringList &extensions, QStringList &notes) {
    if (!standsForFiles(input))
        return {input};
    const bool isPattern = isSequence(input);
    const QStringList all = isPattern ? filesOfSequence(input) : filesInFolder(input);
    QStringList files = isPattern ? all : withExtensions(all, extensions);
    if (const int others = all.size() - files.size(); others > 0) {
        const QString &example = *std::mismatch(files.cbegin(), files.cend(), all.cbegin()).second;
        notes << QString("%1: passing over %2 with other extensions, such as %3")
                     .arg(input, others == 1 ? "1 file" : QString("%1 files").arg(others),
                          QFileInfo(example).fileName());
    }
    // An unmatched pattern fails in its turn, as any missing file does.
    if (files.isEmpty() && !isPattern)
        throw Error(input + ": this folder holds no pictures; those in its folders are not taken");
    return files.isEmpty() ? QStringList{input} : files;
}

// A picture may well be saved as "100%done.png".
bool namesEachFrame(const QString &input, const QString &output) {
    static const QRegularExpression number(R"(%\d*d(?!\pL)[^/%]*\z)");
    return isSequence(output) && output.contains(number) && Sink::kindOf(output) != SinkKind::Video &&
           (!QFileInfo(input).isFile() || !withExtensions({input}, Source::videoExtensions()).isEmpty() ||
            Source::isStack(input));
}

RunTask taskFor(const RunRequest &request, const QString &input, const QString &output, bool isTyped) {
    try {
        const SinkKind kind = Sink::kindOf(output);
        if (kind != SinkKind::Array && request.pipeline->yieldsTensor())
            throw MediaError(output, "a tensor can only be saved as .npy");
        const bool isNumbered = isTyped && namesEachFrame(input, output);
        if (request.frame)
            return {input, isNumbered ? nameInSequence(output, *request.frame) : output};
        if (kind != SinkKind::Video && !isNumbered && QFileInfo(input).isDir())
            throw MediaError(output,
                             "a folder goes to a folder or a video, unless --frame picks one picture");
        return {input, output,
                kind == SinkKind::Video || isNumbered || (Sink::takesPages(output) && Source::isStack(input)),
                isNumbered};
    } catch (const MediaError &error) {
        throw usageError(error.message());
    }
}

// Of a pattern, the files that exist already.
QStringList outputsOf(const RunTask &task) {
    return task.isNumbered ? filesOfSequence(task.output) : QStringList{task.output};
}

// .npy holds whatever a network yields.
bool prefersArrays(const Pipeline &pipeline) {
    const int count = pipeline.stageCount();
    return pipeline.yieldsTensor() ||
           (count > 0 && qstrcmp(pipeline.stage(count - 1).op->name, "infer") == 0);
}

void checkTable(const RunRequest &request) {
    if (request.table.isEmpty())
        return;
    if (!request.pipeline->yieldsTable())
        throw usageError(
            "--table needs a stage that yields a table, such as blobs, match, classify or detect");
    const QRegularExpression ownNumber(QString(R"((?<!\d)0*%1(?!\d))").arg(request.shard.number));
    if (request.shard.count > 1 && !request.table.contains(ownNumber))
        throw usageError(QString("each shard needs a table of its own, with its number in the name, such as "
                                 "table-%1.csv")
                             .arg(request.shard.number));
}

// Dealt out by name, since shells in different locales list the same files in different orders.
void keepShard(std::vector<RunTask> &tasks, Shard shard) {
    if (shard.count == 1)
        return;
    QStringList outputs;
    for (const RunTask &task : tasks)
        outputs << task.output;
    sortNaturally(outputs);
    QSet<QString> own;
    for (qint64 index = shard.number - 1; index < outputs.size(); index += shard.count)
        own << outputs[int(index)];
    const auto isAnothers = [&own](const RunTask &task) { return !own.contains(task.output); };
    std::erase_if(tasks, isAnothers);
}

void checkExisting(const RunRequest &request, RunTasks &plan) {
    bool allAreWritten = true;
    for (RunTask &task : plan.tasks) {
        task.isWritten = request.skipsExisting && QFileInfo::exists(task.output);
        allAreWritten &= task.isWritten;
        if (!task.isWritten && request.overwrite == Overwrite::Refuse)
            for (const QString &output : outputsOf(task))
                requireNew(output);
    }
    plan.needsTable = !request.table.isEmpty();
    if (!plan.needsTable || request.overwrite == Overwrite::Allow || !QFileInfo::exists(request.table))
        return;
    if (!request.skipsExisting)
        requireNew(request.table);
    if (!allAreWritten)
        throw Error(request.table +
                    " exists, but lacks the inputs that are left; remove it, and it is made anew");
    plan.needsTable = false;
}

} // namespace

RunTasks planTasks(const RunRequest &request) {
    RunTasks plan;
    plan.intoFolder = goesIntoFolder(request);
    const QStringList extensions =
        Source::imageExtensions() + (plan.intoFolder ? Source::videoExtensions() : QStringList());
    QStringList files;
    for (const QString &input : request.inputs)
        files += filesOf(input, extensions, plan.notes);

    if (plan.intoFolder) {
        const QString format =
            request.format.isEmpty() && prefersArrays(*request.pipeline) ? "npy" : request.format;
        const QDir folder(request.output);
        for (const QString &file : files)
            plan.tasks.push_back(taskFor(request, file,
                                         folder.filePath(nameInFolder(file, format, request.frame.has_value(),
                                                                      request.pipeline->yieldsMask())),
                                         false));
    } else {
        plan.tasks = {taskFor(request, request.inputs.first(), request.output, true)};
    }
    checkTable(request);

    // Every shard checks the names of all, so no two machines write one file.
    OutputGuard guard(files + request.pipeline->inputs());
    for (const RunTask &task : plan.tasks) {
        for (const QString &output : outputsOf(task))
            guard.claim(output, task.input);
        plan.hasVideo |= task.isVideo;
    }
    if (!request.table.isEmpty())
        guard.claim(request.table);
    plan.hasSeveralInputs =
        plan.tasks.size() > 1 || (plan.intoFolder && standsForFiles(request.inputs.first()));

    keepShard(plan.tasks, request.shard);
    checkExisting(request, plan);
    return plan;
}

} // namespace twinframe
