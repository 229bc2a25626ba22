#include "jobs/run.h"

#include "jobs/run_table.h"
#include "jobs/run_workers.h"

#include <QDir>
#include <QElapsedTimer>

#include <algorithm>
#include <utility>

namespace twinframe {
namespace {

template <typename Listener, typename... Arguments>
void tell(const Listener &listener, const Arguments &...arguments) {
    if (listener)
        listener(arguments...);
}

// A file's size stands for its work, so that one long video among pictures is not taken for one more of them.
double workOf(const RunTask &task) {
    constexpr qint64 ofOpeningAnyFile = 1 << 16;
    return double(QFileInfo(task.input).size() + ofOpeningAnyFile);
}

// Hands out the tasks, and settles their outcomes in order.
class Run {
public:
    Run(tw_context *context, const RunRequest &request, const RunObserver &observer, const RunTasks &plan)
        : context_(context), request_(request), observer_(observer) {
        if (plan.needsTable)
            table_.emplace(request.table, request.overwrite, plan.hasSeveralInputs, plan.hasVideo);
        for (const RunTask &task : plan.tasks) {
            // A table needs the rows of an input whose output stays, too.
            if (task.isWritten && !table_) {
                tell(observer.skipped, RunStatus{Source::shownName(task.input), task.output});
                continue;
            }
            tasks_.push_back(task);
            workBefore_.push_back(workBefore_.back() + workOf(task));
        }
    }

    ExitStatus convertAll() {
        clock_.start();
        const auto isVideo = [](const RunTask &task) { return task.isVideo; };
        while (done_ < tasks_.size()) {
            const auto next = tasks_.begin() + ptrdiff_t(done_);
            if (next->isVideo)
                convertVideo(*next);
            else
                convertPictures(size_t(std::find_if(next, tasks_.end(), isVideo) - next));
        }
        if (table_)
            table_->finish();
        return exitStatus_;
    }

private:
    bool isCancelled() const { return observer_.cancelled && observer_.cancelled(); }

    // One at a time: its codecs take all cores themselves.
    void convertVideo(const RunTask &task) {
        Converter converter(context_, request_, observer_, [this] { return isCancelled(); });
        settle(
            converter.convertVideo(task, [this](const RunStatus &status, const Table &table, qint64 frame) {
                if (table_)
                    table_->add(table, status.input, frame);
                const auto share =
                    status.frameCount > 0
                        ? std::optional(std::min(double(status.framesDone) / double(*status.frameCount), 1.0))
                        : std::nullopt;
                tell(observer_.progressed, withProgress(status, share));
            }));
    }

    void convertPictures(size_t count) {
        PictureWorkers workers(context_, request_, observer_, int(count));
        std::deque<std::future<Converted>> started;
        for (const size_t end = done_ + count; done_ < end; started.pop_front()) {
            while (started.size() < workers.lookahead() && done_ + started.size() < end)
                started.push_back(workers.start(tasks_[done_ + started.size()]));
            const Converted converted = started.front().get();
            if (table_ && converted.isSaved)
                table_->add(converted.table, converted.status.input, converted.status.onlyFrame.value_or(0));
            settle(converted);
        }
    }

    void settle(const Converted &converted) {
        const std::optional<Error> &error = converted.error;
        if (error && isCancelled())
            throw Error("interrupted");
        if (error && error->status == TW_ERROR_UNAVAILABLE) // no other input would fare better
            throw Error(
                QString("the %1 engine is unavailable: %2").arg(converted.status.engine->name, error->what()),
                error->exitStatus);
        if (table_ && converted.isSaved)
            table_->keepInput();
        else if (table_)
            table_->dropInput();

        const bool wasWritten = tasks_[done_++].isWritten;
        const RunStatus status = withProgress(converted.status, 0);
        if (!status.note.isEmpty() && std::exchange(lastNote_, status.note) != status.note)
            tell(observer_.noted, QString("on %1, %2").arg(status.engine->name, status.note));
        if (converted.isSaved)
            tell(wasWritten ? observer_.skipped : observer_.finished, status);
        if (error) {
            tell(observer_.failed, status, *error);
            exitStatus_ = exitStatus_ == ExitStatus::Done ? error->exitStatus : exitStatus_;
        }
    }

    // `share` is how much of the task in hand is done, where that is known.
    RunStatus withProgress(RunStatus status, std::optional<double> share) const {
        status.inputsDone = int(done_);
        status.inputCount = int(tasks_.size());
        if (!share)
            return status;
        const double before = workBefore_[done_], after = workBefore_[std::min(done_ + 1, tasks_.size())];
        const double work = before + *share * (after - before);
        status.secondsLeft = double(clock_.nsecsElapsed()) * 1e-9 * (workBefore_.back() - work) / work;
        return status;
    }

    tw_context *context_;
    const RunRequest &request_;
    const RunObserver &observer_;
    std::optional<TableFile> table_;
    std::vector<RunTask> tasks_;
    std::vector<double> workBefore_{0}; // by task, and then all of it
    size_t done_ = 0;
    QString lastNote_;
    QElapsedTimer clock_;
    ExitStatus exitStatus_ = ExitStatus::Done;
};

} // namespace

ExitStatus run(tw_context *context, const RunRequest &request, const RunObserver &observer) {
    const RunTasks plan = planTasks(request);
    for (const QString &note : plan.notes)
        tell(observer.noted, note);
    // Another shard may make the folder at the same moment.
    if (plan.intoFolder && !QDir().mkpath(request.output) && !QFileInfo(request.output).isDir())
        throw Error(request.output + ": the folder cannot be made");
    return Run(context, request, observer, plan).convertAll();
}

} // namespace twinframe
