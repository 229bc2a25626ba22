#pragma once

#include "jobs/handles.h"
#include "jobs/network_files.h"

#include <QStringList>

#include <map>

namespace twinframe {

struct PipelineText {
    QString text;
    QString path; // of its file, beside which quoted paths are found; empty means the working folder

    static PipelineText fromFile(const QString &path);
    // A quoted path as an absolute one.
    QString resolved(const QString &quoted) const;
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
    // Whether it surely does; what a network yields shows only in a plan.
    bool yieldsTensor() const;
    bool runsNetwork() const;
    // Whether its result holds only black and white, which lossy formats would blur.
    bool yieldsMask() const;

    // The quoted paths as they are written: the images' in their order, then those of models and labels.
    QStringList writtenPaths() const;
    QString resolved(const QString &path) const { return PipelineText{{}, path_}.resolved(path); }
    // writtenPaths(), resolved.
    QStringList files() const;
    // The quoted files and its own, which no output may replace.
    QStringList inputs() const;

    PlanHandle plan(tw_shape input) const;
    // Gives its models and labels to another parse of the same text.
    void shareNetworkFiles(tw_pipeline *twin) const;

private:
    void attach(tw_context *context, int file, const QString &path);
    void attachNetworkFile(int stage);

    QByteArray utf8_;
    QString path_;
    std::map<int, SharedModel> models_; // by stage
    PipelineHandle parsed_;
};

} // namespace twinframe
