#include "gui/editor/pipeline_text_edit.h"

#include "gui/editor/pipeline_document.h"
#include "gui/editor/undo_keys.h"
#include "gui/theme.h"

#include <QFontDatabase>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

#include <algorithm>

namespace twinframe {
namespace {

// Sets operators in bold and dims comments, which keeps wrapped lines apart.
class Highlighter : public QSyntaxHighlighter {
public:
    explicit Highlighter(QPlainTextEdit *edit) : QSyntaxHighlighter(edit->document()), edit_(edit) {}

protected:
    void highlightBlock(const QString &line) override {
        // Quotes match only so that "#" and "|" inside them are passed over.
        static const QRegularExpression parts(
            R"("[^"]*"|'[^']*'|(?<comment>#.*)|(?:^|\|)\s*(?<operator>[\w-]+))");
        QTextCharFormat bold;
        bold.setFontWeight(QFont::Bold);
        for (auto matches = parts.globalMatch(line); matches.hasNext();) {
            const QRegularExpressionMatch match = matches.next();
            setFormat(match.capturedStart("operator"), match.capturedLength("operator"), bold);
            setFormat(match.capturedStart("comment"), match.capturedLength("comment"),
                      dimText(edit_->palette()));
        }
    }

private:
    const QPlainTextEdit *edit_;
};

} // namespace

PipelineTextEdit::PipelineTextEdit(QWidget *parent) : QPlainTextEdit(parent) {
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(font().pointSizeF());
    setFont(fixed);
    setUndoRedoEnabled(false); // the document has the one history
    setAcceptDrops(false);     // a dropped file is opened, not typed
    setTabChangesFocus(true);
    new Highlighter(this);
}

void PipelineTextEdit::follow(PipelineDocument &document) {
    pipeline_ = &document;
    connect(this, &QPlainTextEdit::textChanged, this, &PipelineTextEdit::takeTyping);
    connect(&document, &PipelineDocument::changed, this, &PipelineTextEdit::showText);
    connect(&document, &PipelineDocument::opened, this, [this] { isNew_ = true; });
    showText();
}

void PipelineTextEdit::markLine(int line) {
    QList<QTextEdit::ExtraSelection> marks;
    if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid()) {
        QTextEdit::ExtraSelection mark{QTextCursor(block), {}};
        mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        mark.format.setBackground(QColor(220, 60, 50, 60));
        marks << mark;
    }
    setExtraSelections(marks);
}

bool PipelineTextEdit::event(QEvent *event) {
    if (event->type() == QEvent::PaletteChange)
        if (auto *highlighter = document()->findChild<QSyntaxHighlighter *>())
            highlighter->rehighlight();
    return !isUndoKey(*event) && QPlainTextEdit::event(event);
}

void PipelineTextEdit::takeTyping() {
    constexpr int pauseMs = 1500; // ends what one Undo takes back
    const QString typed = toPlainText();
    if (std::exchange(shown_, typed) == typed) // highlighting counts as a change too
        return;
    const bool goesOn = sinceTyped_.isValid() && !sinceTyped_.hasExpired(pauseMs);
    sinceTyped_.start();
    pipeline_->type(typed, goesOn);
}

// Replaces only what differs, so that the view stays where it is and the cursor goes to the change.
void PipelineTextEdit::showText() {
    const QString &text = pipeline_->text().text;
    const bool isNew = std::exchange(isNew_, false);
    if (shown_ == text)
        return;
    const int common = std::min(shown_.size(), text.size());
    int head = int(std::mismatch(text.begin(), text.begin() + common, shown_.cbegin()).first - text.begin());
    int tail = int(std::mismatch(text.rbegin(), text.rbegin() + common - head, shown_.crbegin()).first -
                   text.rbegin());
    // A cursor cannot stand inside a surrogate pair.
    head -= int(head > 0 && text[head - 1].isHighSurrogate());
    tail -= int(tail > 0 && text[text.size() - tail].isLowSurrogate());

    const QSignalBlocker blocker(this);
    QTextCursor cursor(document());
    cursor.setPosition(head);
    cursor.setPosition(shown_.size() - tail, QTextCursor::KeepAnchor);
    cursor.insertText(text.mid(head, text.size() - head - tail));
    setTextCursor(isNew ? QTextCursor(document()) : cursor);
    shown_ = toPlainText();
    sinceTyped_.invalidate();
}

} // namespace twinframe
