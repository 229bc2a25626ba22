#pragma once

#include "jobs/handles.h"

#include <QStringList>

namespace twinframe {

struct PipelineText {
    QString text;
    QString path; // of its file, beside which quoted paths are found; empty means the working folder

    static PipelineText fromFile(const QString &path);
};

// A parsed pipeline with its text. Throws an Error with the position where the text is wrong.
class Pipeline {
public:
    // Only parses, which is quick enough for an editor's every key.
    Pipeline(const tw_context *context, const PipelineText &text);
    // Also decodes and attaches the quoted files, so that it can be planned.
    static std::shared_ptr<const Pipeline> load(tw_context *context, const PipelineText &text);

    const tw_pipeline *get() const { return parsed_.get(); }
    QString text() const { return utf8_; }
    // The bytes that the stages' spans count.
    const QByteArray &utf8() const { return utf8_; }

    int stageCount() const { return tw_pipeline_stage_count(get()); }
    const tw_stage &stage(int index) const { return *tw_pipeline_stage(get(), index); }
    bool yieldsTable() const;
    bool yieldsTensor() const;
    // Whether its result holds only black and white, which lossy formats would blur.
    bool yieldsMask() const;

    // The absolute paths of the quoted files.
    QStringList files() const;
    // The quoted files and its own, which no output may replace.
    QStringList inputs() const;

    PlanHandle plan(tw_shape input) const;

private:
    void attach(tw_context *context, int file, const QString &path);

    QByteArray utf8_;
    QString path_;
    PipelineHandle parsed_;
};

} // namespace twinframe
