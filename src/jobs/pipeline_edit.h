// Changes to a pipeline's text that touch only the bytes concerned, so that comments and layout survive.
// Each returns the new text, which the caller parses.
#pragma once

#include <QString>

namespace twinframe {

class Pipeline;

QString quotedPath(const QString &path);

// The value as it is written, quotes included; empty when the text leaves it to its default.
QString argumentText(const Pipeline &pipeline, int stage, int parameter);

// An empty `value` takes the argument out, back to its default.
QString withArgument(const Pipeline &pipeline, int stage, int parameter, const QString &value);
// Puts `stageText` after the stage `after`, or at the end of the text when that is -1.
QString withStage(const Pipeline &pipeline, int after, const QString &stageText);
// A stage that has a line to itself takes that line's comment along.
QString withoutStage(const Pipeline &pipeline, int stage);
// Rewrites relative paths so that they name the same files from a pipeline file in `folder`.
QString withPathsFrom(const Pipeline &pipeline, const QString &folder);

} // namespace twinframe
