#include "jobs/outputs.h"

#include "jobs/error.h"
#include "media/files.h"

#include <QDir>
#include <QRegularExpression>

namespace twinframe {
namespace {

// One spelling for a file, whether or not it and its folder exist yet.
QString identity(const QString &path) {
    const QFileInfo file(path);
    if (file.exists())
        return file.canonicalFilePath();
    if (file.path() == path) // a root that is not there
        return path;
    return QDir::cleanPath(identity(file.path()) + '/' + file.fileName());
}

} // namespace

OutputGuard::OutputGuard(const QStringList &inputs) {
    for (const QString &input : inputs)
        inputs_ << identity(input);
}

void OutputGuard::claim(const QString &output, const QString &source) {
    const QString file = identity(output);
    if (inputs_.contains(file))
        throw usageError(output + " is an input, and an input is never replaced");
    // Many file systems ignore letter case.
    const QString folded = file.toCaseFolded();
    if (claimed_.contains(folded))
        throw usageError(
            "two results would share the name " + output +
            (source.isEmpty() ? "" : QString(": those of %1 and %2").arg(claimed_[folded], source)));
    claimed_[folded] = source;
    if (QFileInfo(file).isDir())
        throw usageError(output + " is a folder");
}

void requireNew(const QString &output) {
    if (QFileInfo::exists(output))
        throw Error(output + " exists; --overwrite replaces it");
}

void saveText(const QString &path, const QByteArray &text) {
    OutputFile file(path, Overwrite::Allow, {});
    file.put(text.constData(), text.size());
    file.finish();
}

QString nameInFolder(const QString &input, const QString &format, bool oneFrame, bool isMask) {
    static const QRegularExpression punctuation(R"([^\w-]+)");
    const bool hasNoFile = Source::isScene(input) || Source::isCamera(input) || Source::isStream(input);
    const QFileInfo file(hasNoFile ? Source::shownName(input).replace(punctuation, "-") : input);
    if (!format.isEmpty())
        return file.completeBaseName() + '.' + format;
    const QString suffix = file.suffix().toLower();
    const bool moves = !oneFrame && (hasNoFile || Source::videoExtensions().contains(suffix));
    const bool wouldBlur = isMask && (suffix == "jpg" || suffix == "jpeg");
    if (!wouldBlur && Sink::extensions(moves ? SinkKind::Video : SinkKind::Image).contains(suffix))
        return file.fileName();
    return file.completeBaseName() + (moves ? ".mp4" : ".png");
}

} // namespace twinframe
