#pragma once

#include "jobs/pipeline.h"
#include "jobs/pipeline_edit.h"

#include <QUndoStack>

#include <optional>

namespace twinframe {

// The pipeline being edited. Its text is the one truth: the list and the forms read and change that.
class PipelineDocument : public QObject {
    Q_OBJECT

public:
    explicit PipelineDocument(const tw_context *context);

    const tw_context *context() const { return context_; }
    const PipelineText &text() const { return text_; }
    // As it was when it was opened or last saved.
    const QString &savedText() const { return savedText_; }
    bool isModified() const { return text_.text != savedText_; }
    QUndoStack &history() { return history_; }

    // Starts afresh, with nothing to undo.
    void open(const PipelineText &text);
    // Keeps relative paths pointing at the same files. Throws if it cannot be written.
    void save(const QString &path);
    // For when the operators have changed.
    void parseAgain() { show(text_.text); }

    // Whether the text parses. If not, pipeline() and rows() are the last that did, and cannot be edited.
    bool isValid() const { return isValid_; }
    const Pipeline &pipeline() const { return pipeline_; }
    const std::vector<StageRow> &rows() const { return rows_; }
    int rowCount() const { return int(rows_.size()); }
    // rowCount() for the stage after the last.
    int rowOfStage(int stage) const;

    // Takes any text, right or wrong. `action` names the change in the history.
    void replaceText(const QString &text, const QString &action);
    // The same for a keystroke. One that goes on is undone together with the last.
    void type(const QString &text, bool goesOn);
    // The changes between these two calls are undone together.
    void beginGesture();
    void endGesture() { gesture_ = -1; }

    // Each of these refuses a change that would leave the text unreadable, and returns whether it was made.
    bool setArgument(int stage, int parameter, const QString &value);
    bool setLink(int stage, Link link, const QString &value);
    bool addRow(int row, const QString &stageText);
    bool removeRow(int row);
    bool moveRow(int row, int to);
    bool switchRow(int row, bool on);
    // Crops the result of so many stages. Returns the row that does it, or -1.
    int crop(int stages, QRect pixels);

    // How the text names the file at `path`.
    QString quoted(const QString &path) const;

signals:
    // Before changed(), when the text is another pipeline altogether.
    void opened();
    void changed();
    void refused(const QString &reason);

private:
    class Change;

    void show(const QString &text);
    std::optional<Pipeline> parseEdit(const QString &text, const QString &refusal = {});
    bool apply(const QString &text, const QString &action, const QString &refusal = {});
    QString nameOf(int row) const;

    const tw_context *context_;
    PipelineText text_;
    QString savedText_;
    Pipeline pipeline_;
    std::vector<StageRow> rows_;
    bool isValid_ = true;
    QUndoStack history_;
    int gesture_ = -1, gestures_ = 0;
};

} // namespace twinframe
