#include "gui/pipeline_document.h"

#include "jobs/error.h"
#include "jobs/outputs.h"
#include "jobs/pipeline_edit.h"

#include <QDir>

namespace twinframe {

PipelineDocument::PipelineDocument(const tw_context *context) : context_(context), pipeline_(context, {}) {}

void PipelineDocument::setText(const PipelineText &text) {
    text_ = text;
    try {
        pipeline_ = Pipeline(context_, text);
        isValid_ = true;
    } catch (const Error &) { // the session reports it, as it does the errors of planning
        isValid_ = false;
    }
    emit changed();
}

bool PipelineDocument::setArgument(int stage, int parameter, const QString &value) {
    const std::optional<Pipeline> edited = parseEdit(withArgument(pipeline_, stage, parameter, value));
    if (edited && argumentText(*edited, stage, parameter) != value) {
        emit refused(QString("\"%1\" is more than one value").arg(value));
        return false;
    }
    return apply(edited);
}

bool PipelineDocument::addStage(int after, const tw_operator &op) {
    return apply(parseEdit(withStage(pipeline_, after, op.name)));
}

bool PipelineDocument::removeStage(int stage) {
    try {
        return apply(Pipeline(context_, {withoutStage(pipeline_, stage), text_.path}));
    } catch (const Error &) {
        emit refused(
            QString("A later stage uses \"%1\": change that one first.").arg(pipeline_.stage(stage).label));
        return false;
    }
}

QString PipelineDocument::quoted(const QString &path) const {
    return quotedPath(text_.path.isEmpty() ? path
                                           : QFileInfo(text_.path).absoluteDir().relativeFilePath(path));
}

void PipelineDocument::save(const QString &path) {
    const QString folder = QFileInfo(path).absolutePath();
    const QString text = isValid_ ? withPathsFrom(pipeline_, folder) : text_.text;
    saveText(path, text.toUtf8());
    setText({text, path});
}

std::optional<Pipeline> PipelineDocument::parseEdit(const QString &text) {
    try {
        return Pipeline(context_, {text, text_.path});
    } catch (const Error &error) {
        emit refused(error.what());
        return std::nullopt;
    }
}

bool PipelineDocument::apply(const std::optional<Pipeline> &edited) {
    if (edited)
        setText({edited->text(), text_.path});
    return edited.has_value();
}

} // namespace twinframe
