#include "gui/editor/pipeline_document.h"

#include "jobs/error.h"
#include "jobs/outputs.h"

#include <QDir>
#include <QRect>

#include <algorithm>

namespace twinframe {

class PipelineDocument::Change : public QUndoCommand {
public:
    Change(PipelineDocument &document, QString after, const QString &action)
        : QUndoCommand(action), document_(document), before_(document.text_.text), after_(std::move(after)),
          gesture_(document.gesture_) {}

    void undo() override { document_.show(before_); }
    void redo() override { document_.show(after_); }
    int id() const override { return gesture_; }

    bool mergeWith(const QUndoCommand *later) override {
        after_ = static_cast<const Change *>(later)->after_;
        setObsolete(after_ == before_);
        return true;
    }

private:
    PipelineDocument &document_;
    QString before_, after_;
    int gesture_;
};

PipelineDocument::PipelineDocument(const tw_context *context) : context_(context), pipeline_(context, {}) {
    history_.setUndoLimit(1000);
}

void PipelineDocument::open(const PipelineText &text) {
    history_.clear();
    text_.path = text.path;
    savedText_ = text.text;
    pipeline_ = Pipeline(context_, {});
    rows_.clear();
    emit opened();
    show(text.text);
}

void PipelineDocument::save(const QString &path) {
    const QString text = withPathsFrom(text_, pipeline_.writtenPaths(), QFileInfo(path).absolutePath());
    saveText(path, text.toUtf8());
    if (text != text_.text) // the earlier texts name their files from the old folder
        history_.clear();
    text_.path = path;
    savedText_ = text;
    show(text);
}

int PipelineDocument::rowOfStage(int stage) const {
    return int(std::ranges::find_if(rows_, [stage](const StageRow &row) { return row.stage == stage; }) -
               rows_.begin());
}

void PipelineDocument::replaceText(const QString &text, const QString &action) {
    if (text != text_.text)
        history_.push(new Change(*this, text, action));
}

void PipelineDocument::type(const QString &text, bool goesOn) {
    if (goesOn)
        gesture_ = gestures_;
    else
        beginGesture();
    replaceText(text, tr("Typing"));
    endGesture();
}

void PipelineDocument::beginGesture() {
    gesture_ = ++gestures_;
}

bool PipelineDocument::setArgument(int stage, int parameter, const QString &value) {
    const std::optional<Pipeline> edited = parseEdit(withArgument(pipeline_, stage, parameter, value));
    if (!edited)
        return false;
    if (argumentText(*edited, stage, parameter) != value) {
        emit refused(tr("\"%1\" is more than one value").arg(value));
        return false;
    }
    replaceText(edited->text(), tr("Change %1").arg(pipeline_.stage(stage).op->parameters[parameter].name));
    return true;
}

bool PipelineDocument::setLink(int stage, Link link, const QString &value) {
    const QString action = link == Link::In ? tr("Change in") : tr("Change as");
    const bool renames = link == Link::As && pipeline_.stage(stage).label && !value.isEmpty();
    const std::optional<Pipeline> edited = parseEdit(
        renames ? withResultRenamed(pipeline_, stage, value) : withLink(pipeline_, stage, link, value),
        link == Link::As ? tr("The name cannot be changed") : "");
    if (!edited)
        return false;
    if (linkText(*edited, stage, link) != value) {
        emit refused(tr("\"%1\" is more than one word").arg(value));
        return false;
    }
    replaceText(edited->text(), action);
    return true;
}

bool PipelineDocument::addRow(int row, const QString &stageText) {
    return apply(withRow(pipeline_, row, stageText), tr("Add %1").arg(stageText.section(' ', 0, 0)));
}

bool PipelineDocument::removeRow(int row) {
    return apply(withoutRow(pipeline_, row), tr("Delete %1").arg(nameOf(row)),
                 tr("A later stage uses the result of %1").arg(nameOf(row)));
}

bool PipelineDocument::moveRow(int row, int to) {
    return apply(withRowMoved(pipeline_, row, to), tr("Move %1").arg(nameOf(row)),
                 tr("A stage must come after the results that it uses"));
}

bool PipelineDocument::switchRow(int row, bool on) {
    return apply(
        withRowSwitched(pipeline_, row, on), (on ? tr("Switch On %1") : tr("Switch Off %1")).arg(nameOf(row)),
        (on ? tr("%1 cannot be switched on") : tr("A later stage uses the result of %1")).arg(nameOf(row)));
}

int PipelineDocument::crop(int stages, QRect pixels) {
    if (!isValid_ || stages > pipeline_.stageCount())
        return -1;
    const auto isCrop = [this](int stage) {
        return stage >= 0 && stage < pipeline_.stageCount() &&
               qstrcmp(pipeline_.stage(stage).op->name, "crop") == 0;
    };
    // On a crop's input the rectangle replaces it, and on its result narrows it.
    int stage = -1;
    if (isCrop(stages) && pipeline_.stage(stages).input == stages) {
        stage = stages;
    } else if (isCrop(stages - 1)) {
        stage = stages - 1;
        pixels.translate(int(tw_stage_number(&pipeline_.stage(stage), "x")),
                         int(tw_stage_number(&pipeline_.stage(stage), "y")));
    }
    beginGesture();
    if (const int row = stages == 0 ? 0 : rowOfStage(stages - 1) + 1; stage < 0 && addRow(row, "crop"))
        stage = stages;
    const int values[] = {pixels.x(), pixels.y(), pixels.width(), pixels.height()};
    for (int parameter = 0; stage >= 0 && parameter < int(std::size(values)); ++parameter)
        setArgument(stage, parameter, QString::number(values[parameter]));
    endGesture();
    return stage < 0 ? -1 : rowOfStage(stage);
}

QString PipelineDocument::quoted(const QString &path) const {
    return quotedPath(text_.path.isEmpty() ? path
                                           : QFileInfo(text_.path).absoluteDir().relativeFilePath(path));
}

void PipelineDocument::show(const QString &text) {
    text_.text = text;
    try {
        pipeline_ = Pipeline(context_, text_);
        rows_ = stageRows(pipeline_);
        isValid_ = true;
    } catch (const Error &) { // the session reports it, as it does the errors of planning
        isValid_ = false;
    }
    emit changed();
}

std::optional<Pipeline> PipelineDocument::parseEdit(const QString &text, const QString &refusal) {
    try {
        return isValid_ ? std::optional(Pipeline(context_, {text, text_.path})) : std::nullopt;
    } catch (const Error &error) {
        emit refused(refusal.isEmpty() ? error.what() : refusal + ": " + error.what());
        return std::nullopt;
    }
}

bool PipelineDocument::apply(const QString &text, const QString &action, const QString &refusal) {
    if (!parseEdit(text, refusal))
        return false;
    replaceText(text, action);
    return true;
}

QString PipelineDocument::nameOf(int row) const {
    return rows_.at(row).text.simplified().section(' ', 0, 0);
}

} // namespace twinframe
