#include "cli/pipeline_options.h"

#include "cli/command.h"
#include "jobs/presets.h"

namespace twinframe {

QList<QCommandLineOption> PipelineOptions::options() {
    return {{{"p", "pipeline"}, "The pipeline, such as \"gray | canny low=40\".", "TEXT"},
            {{"f", "file"}, "A .pipeline file.", "FILE"},
            {"preset", "A pipeline that the presets command lists.", "NAME"}};
}

PipelineOptions::PipelineOptions(const QCommandLineParser &arguments)
    : inputs_(arguments.positionalArguments()) {
    allowOneOf(arguments, {"p", "f", "preset"});
    text_.text = arguments.value("p");
    if (arguments.isSet("f")) {
        name_ = arguments.value("f");
        text_ = PipelineText::fromFile(name_);
        // What a failed save leaves behind.
        if (text_.text.trimmed().isEmpty())
            throw usageError(name_ + ": the file is empty; for a plain conversion leave out -f");
    } else if (arguments.isSet("preset")) {
        const Preset preset = findPreset(arguments.value("preset"));
        name_ = "preset " + preset.name;
        text_.text = preset.text;
        for (QString &input : inputs_) {
            const QString suited = suitedInput(preset.text, input);
            if (!input.startsWith(suited)) { // a Bayer form that was asked for stays
                report(QString("%1 reads raw data, so the input is %2").arg(preset.name, suited));
                input = suited;
            }
        }
    }
}

std::shared_ptr<const Pipeline> PipelineOptions::load(tw_context *context) const {
    try {
        auto pipeline = Pipeline::load(context, text_);
        if (pipeline->stageCount() == 0 && !text_.path.isEmpty())
            report(name_ + " has no stage, so the picture passes through unchanged");
        return pipeline;
    } catch (const Error &error) {
        throw located(error);
    }
}

Error PipelineOptions::located(const Error &error) const {
    constexpr int longestShown = 200;
    if (error.line == 0)
        return error;
    QString message = name_ + ", " + error.message();
    const QString line = text_.text.section('\n', error.line - 1, error.line - 1).replace('\t', ' ');
    if (line.size() <= longestShown)
        message += "\n    " + line + "\n    " + QString(error.column - 1, ' ') + '^';
    return Error(message, error.exitStatus);
}

} // namespace twinframe
