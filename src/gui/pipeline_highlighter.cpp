#include "gui/pipeline_highlighter.h"

#include <QRegularExpression>

namespace twinframe {

void PipelineHighlighter::highlightBlock(const QString &line) {
    // Quotes match only so that "#" and "|" inside them are passed over.
    static const QRegularExpression parts(
        R"("[^"]*"|'[^']*'|(?<comment>#.*)|(?:^|\|)\s*(?<operator>[\w-]+))");
    QTextCharFormat bold;
    bold.setFontWeight(QFont::Bold);
    for (auto matches = parts.globalMatch(line); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        setFormat(match.capturedStart("operator"), match.capturedLength("operator"), bold);
        setFormat(match.capturedStart("comment"), match.capturedLength("comment"), QColor(Qt::darkGray));
    }
}

} // namespace twinframe
