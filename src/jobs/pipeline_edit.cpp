#include "jobs/pipeline_edit.h"

#include "jobs/pipeline.h"

#include <QDir>
#include <QRegularExpression>

namespace twinframe {
namespace {

// The text cut around a span. Spans count bytes, so the cut comes before decoding.
struct Cut {
    Cut(const Pipeline &pipeline, tw_span span)
        : before(pipeline.utf8().left(span.offset)), inside(pipeline.utf8().mid(span.offset, span.length)),
          after(pipeline.utf8().mid(span.offset + span.length)) {}

    QString before, inside, after;
};

// The length of what the pattern matches at the start of the text, or -1.
int leading(const QString &text, const char *pattern) {
    const auto match = QRegularExpression(QString("\\A") + pattern).match(text);
    return match.hasMatch() ? match.capturedLength() : -1;
}

bool chopTrailing(QString &text, const QString &pattern) {
    const int start = text.indexOf(QRegularExpression(pattern + "\\z"));
    if (start >= 0)
        text.truncate(start);
    return start >= 0;
}

constexpr const char *restOfLine = "[ \\t]*(#[^\\n]*)?(?=\\r?\\n|\\z)";

} // namespace

QString quotedPath(const QString &path) {
    const QChar quote = path.contains('"') ? '\'' : '"';
    return quote + path + quote;
}

QString argumentText(const Pipeline &pipeline, int stage, int parameter) {
    const tw_argument &argument = pipeline.stage(stage).arguments[parameter];
    return argument.given ? Cut(pipeline, argument.span).inside : QString();
}

QString withArgument(const Pipeline &pipeline, int stage, int parameter, const QString &value) {
    const tw_stage &edited = pipeline.stage(stage);
    const tw_argument &argument = edited.arguments[parameter];
    Cut cut(pipeline, argument.given ? argument.span : edited.span);
    if (!argument.given) {
        if (!value.isEmpty())
            cut.inside += QString(" %1=%2").arg(edited.op->parameters[parameter].name, value);
        return cut.before + cut.inside + cut.after;
    }
    if (value.isEmpty())
        chopTrailing(cut.before, "\\h+[^\\h\\v=]+\\h*=\\h*");
    return cut.before + value + cut.after;
}

QString withStage(const Pipeline &pipeline, int after, const QString &stageText) {
    if (after < 0) {
        const QString text = pipeline.text();
        return text + (text.isEmpty() || text.endsWith('\n') ? "" : "\n") + stageText + '\n';
    }
    Cut cut(pipeline, pipeline.stage(after).span);
    const int comment = leading(cut.after, restOfLine);
    if (comment < 0)
        return cut.before + cut.inside + " | " + stageText + cut.after;
    return cut.before + cut.inside + cut.after.insert(comment, '\n' + stageText);
}

QString withoutStage(const Pipeline &pipeline, int stage) {
    Cut cut(pipeline, pipeline.stage(stage).span);
    if (const int bar = leading(cut.after, "\\h*\\|\\h*"); bar >= 0)
        return cut.before + cut.after.mid(bar);
    const bool startsItsLine = cut.before.mid(cut.before.lastIndexOf('\n') + 1).trimmed().isEmpty();
    if (!startsItsLine) {
        chopTrailing(cut.before, "\\h*\\|\\h*");
        return cut.before + cut.after;
    }
    chopTrailing(cut.before, "\\h+");
    return cut.before + cut.after.mid(leading(cut.after, "[^\\n]*\\n?"));
}

QString withPathsFrom(const Pipeline &pipeline, const QString &folder) {
    const QStringList files = pipeline.files();
    QHash<QString, QString> moved;
    for (int file = 0; file < files.size(); ++file)
        if (const QString path = tw_pipeline_file_path(pipeline.get(), file); QDir::isRelativePath(path))
            moved[path] = QDir(folder).relativeFilePath(files[file]);

    // in= has no span, so this looks for the quotes themselves. A comment matches as a whole, and stays.
    const QString text = pipeline.text();
    QString edited;
    int done = 0;
    for (auto matches = QRegularExpression(R"(#.*|(["'])(.*?)\1)").globalMatch(text); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        if (moved.contains(match.captured(2))) {
            edited += text.mid(done, match.capturedStart() - done) + quotedPath(moved[match.captured(2)]);
            done = match.capturedEnd();
        }
    }
    return edited + text.mid(done);
}

} // namespace twinframe
