// Changes to a pipeline's text that touch only the bytes concerned, so that comments and layout survive.
// Each returns the new text, which the caller parses.
#pragma once

#include <QStringList>

#include <vector>

namespace twinframe {

class Pipeline;
struct PipelineText;

QString quotedPath(const QString &path);

// The value as it is written, quotes included; empty when the text leaves it to its default.
QString argumentText(const Pipeline &pipeline, int stage, int parameter);

// An empty `value` takes the argument out, back to its default.
QString withArgument(const Pipeline &pipeline, int stage, int parameter, const QString &value);

// The arguments that every stage takes, in= and as=, read and changed in the same way.
enum class Link { In, As };
QString linkText(const Pipeline &pipeline, int stage, Link link);
QString withLink(const Pipeline &pipeline, int stage, Link link, const QString &value);
// Changes a stage's as= name, and every use of it.
QString withResultRenamed(const Pipeline &pipeline, int stage, const QString &name);

// The text of the first `count` stages.
QString firstStages(const Pipeline &pipeline, int count);
// Rewrites relative paths, also those of stages that are off, so that they name the same files from a
// pipeline file in `folder`. The text need not parse; those in `written` count even where no file exists.
QString withPathsFrom(const PipelineText &source, const QStringList &written, const QString &folder);

// A stage, or a line that holds one switched off, which to the parser is a comment: "#off: box size=5".
struct StageRow {
    int stage;    // -1 when it is off
    QString text; // on one line, without comments
};

std::vector<StageRow> stageRows(const Pipeline &pipeline);

// Puts `stageText` in as row `row`, which may be one past the last.
QString withRow(const Pipeline &pipeline, int row, const QString &stageText);
// A row that has a line to itself takes that line's comment along.
QString withoutRow(const Pipeline &pipeline, int row);
// Makes it row `to`, on a line of its own, with its comment and those right above it.
QString withRowMoved(const Pipeline &pipeline, int row, int to);
QString withRowSwitched(const Pipeline &pipeline, int row, bool on);

} // namespace twinframe
