#pragma once

#include "jobs/pipeline.h"

#include <QObject>

#include <optional>

namespace twinframe {

// The pipeline being edited. Its text is the one truth: the list and the forms read and change that.
class PipelineDocument : public QObject {
    Q_OBJECT

public:
    explicit PipelineDocument(const tw_context *context);

    const tw_context *context() const { return context_; }
    const PipelineText &text() const { return text_; }
    // Takes any text, right or wrong.
    void setText(const PipelineText &text);

    // Whether the text parses. If not, pipeline() is the last one that did, and must not be edited.
    bool isValid() const { return isValid_; }
    const Pipeline &pipeline() const { return pipeline_; }

    // Each of these refuses a change that would leave the text unreadable, and returns whether it was made.
    bool setArgument(int stage, int parameter, const QString &value);
    bool addStage(int after, const tw_operator &op);
    bool removeStage(int stage);

    // How the text names the file at `path`.
    QString quoted(const QString &path) const;
    // Keeps relative paths pointing at the same files. Throws if it cannot be written.
    void save(const QString &path);

signals:
    void changed();
    void refused(const QString &reason);

private:
    std::optional<Pipeline> parseEdit(const QString &text);
    bool apply(const std::optional<Pipeline> &edited);

    const tw_context *context_;
    PipelineText text_;
    Pipeline pipeline_;
    bool isValid_ = true;
};

} // namespace twinframe
