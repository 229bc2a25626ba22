#include "cli/run_log.h"

#include "cli/command.h"
#include "jobs/formatting.h"

#include <QDir>

#include <cmath>
#include <cstdio>

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <unistd.h>
#endif

namespace twinframe {
namespace {

QString clockTime(double seconds) {
    const auto whole = qint64(std::ceil(seconds));
    return whole < 3600 ? QString::asprintf("%lld:%02lld", whole / 60, whole % 60)
                        : QString::asprintf("%lld:%02lld:%02lld", whole / 3600, whole / 60 % 60, whole % 60);
}

// Such as "12 of 40 files, frame 30 of 300, 1:05 left".
QString describeProgress(const RunStatus &status) {
    QStringList parts;
    if (status.inputCount > 1)
        parts << QString("%1 of %2 files").arg(status.inputsDone).arg(status.inputCount);
    if (status.frameCount != 1 && status.framesDone > 0)
        parts << QString("frame %1").arg(status.framesDone) +
                     (status.frameCount ? QString(" of %1").arg(*status.frameCount) : QString());
    if (status.secondsLeft)
        parts << clockTime(*status.secondsLeft) + " left";
    return parts.join(", ");
}

} // namespace

RunLog::RunLog() : isTerminal_(isatty(fileno(stderr))) {
    sinceStart_.start();
    sinceProgress_.start();
}

void RunLog::showProgress(const QString &line) {
    if (shownLength_ > 0 || !line.isEmpty())
        std::fprintf(stderr, "\r%*s\r%s", shownLength_, "", qPrintable(line));
    shownLength_ = line.size();
}

void RunLog::say(const QString &line) {
    showProgress({});
    report(line);
}

void RunLog::progressed(const RunStatus &status) {
    if (!sinceProgress_.hasExpired(isTerminal_ ? 200 : 2000) || status.inputsDone == status.inputCount)
        return;
    sinceProgress_.restart();
    if (isTerminal_)
        showProgress(describeProgress(status));
    else
        say(describeProgress(status));
}

void RunLog::finished(const RunStatus &status) {
    constexpr int mostListedOnATerminal = 20;
    ++finished_;
    if (!engines_.contains(status.engine->name))
        engines_ << status.engine->name;
    const QString frame = status.onlyFrame ? QString(", frame %1").arg(*status.onlyFrame) : QString();
    if (!isTerminal_ || status.inputCount <= mostListedOnATerminal || status.onlyFrame)
        say(QString("%1 -> %2 on %3").arg(status.input + frame, status.output, status.engine->name) +
            (status.framesDone > 1 ? QString(", %1 frames").arg(status.framesDone) : QString()));
    progressed(status);
}

void RunLog::failed(const RunStatus &status, const QString &message) {
    failed_ << status.input;
    // A folder is named by the path of its picture too.
    const bool namesInput =
        message.startsWith(status.input + ": ") || message.startsWith(QDir::cleanPath(status.input) + '/');
    say("twinframe-cli: " + (namesInput ? message : status.input + ": " + message));
    progressed(status);
}

void RunLog::sumUp() {
    if (skipped_ == 0 && finished_ + failed_.size() == 1)
        return;
    QString line = QString("%1 done").arg(finished_);
    if (finished_ > 0)
        line += QString(" on %1 in %2")
                    .arg(engines_.join(" and "), formatDuration(double(sinceStart_.nsecsElapsed()) / 1e3));
    if (skipped_ > 0)
        line += QString(", %1 skipped").arg(skipped_);
    if (!failed_.isEmpty())
        line += QString(", %1 failed:\n  ").arg(failed_.size()) + failed_.join("\n  ");
    say(line);
}

} // namespace twinframe
