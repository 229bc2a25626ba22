// -p, -f and --preset, for the commands that take a pipeline.
#pragma once

#include "jobs/error.h"
#include "jobs/pipeline.h"

#include <QCommandLineParser>

namespace twinframe {

class PipelineOptions {
public:
    static QList<QCommandLineOption> options();

    explicit PipelineOptions(const QCommandLineParser &arguments);

    std::shared_ptr<const Pipeline> load(tw_context *context) const;
    // The positional arguments, with the test scene in its Bayer form if the preset reads that.
    const QStringList &inputs() const { return inputs_; }
    // The same error, with the pipeline's name, the line at fault and a mark under the column.
    Error located(const Error &error) const;

private:
    PipelineText text_;
    QString name_ = "pipeline";
    QStringList inputs_;
};

} // namespace twinframe
