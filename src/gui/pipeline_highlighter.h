#pragma once

#include <QSyntaxHighlighter>

namespace twinframe {

// Sets operators in bold and dims comments, which keeps wrapped lines apart.
class PipelineHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString &line) override;
};

} // namespace twinframe
