#include "jobs/pipeline.h"

#include "jobs/error.h"
#include "jobs/first_frame.h"

#include <QDir>
#include <QTextStream>

#include <algorithm>

namespace twinframe {

PipelineText PipelineText::fromFile(const QString &path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw usageError(path + ": " + file.errorString());
    QTextStream stream(&file);
    stream.setCodec("UTF-8");
    QString text = stream.read(TW_MAX_TEXT_BYTES);
    if (!stream.atEnd())
        throw usageError(
            QString("%1: a pipeline may hold %2 bytes").arg(path, QString::number(TW_MAX_TEXT_BYTES)));
    if (text.contains(QChar::Null))
        throw usageError(path + ": this is not a pipeline's text");
    return {text.replace("\r\n", "\n").replace('\r', '\n'), path};
}

Pipeline::Pipeline(const tw_context *context, const PipelineText &text)
    : utf8_(text.text.toUtf8()), path_(text.path) {
    tw_pipeline *parsed = nullptr;
    tw_error failure{};
    if (tw_pipeline_parse(context, utf8_.constData(), size_t(utf8_.size()), &parsed, &failure) != TW_OK) {
        Error error(failure);
        error.exitStatus = ExitStatus::Usage; // also for a text past its limits
        throw Error(error);
    }
    parsed_.reset(parsed);
}

std::shared_ptr<const Pipeline> Pipeline::load(tw_context *context, const PipelineText &text) {
    auto pipeline = std::make_shared<Pipeline>(context, text);
    const QStringList paths = pipeline->files();
    for (int file = 0; file < paths.size(); ++file)
        pipeline->attach(context, file, paths[file]);
    return pipeline;
}

void Pipeline::attach(tw_context *context, int file, const QString &path) {
    try {
        call(tw_pipeline_attach, parsed_.get(), file,
             &requireFrame(*Source::openFile(context, path)).frame.image());
    } catch (const MediaError &cause) {
        // Points at the first stage that names the file.
        Error error(cause.message());
        const int image = 1 + stageCount() + file;
        const auto names = [image](const tw_argument &argument) { return argument.image == image; };
        for (int index = 0; index < stageCount() && error.line == 0; ++index) {
            const tw_stage &user = stage(index);
            if (user.input == image || std::any_of(user.arguments, std::end(user.arguments), names)) {
                error.stage = index;
                error.line = user.line;
                error.column = user.column;
            }
        }
        throw Error(error);
    }
}

bool Pipeline::yieldsTable() const {
    for (int index = 0; index < stageCount(); ++index)
        if (stage(index).op->columns)
            return true;
    return false;
}

bool Pipeline::yieldsTensor() const {
    return stageCount() > 0 && qstrcmp(stage(stageCount() - 1).op->name, "tensor") == 0;
}

bool Pipeline::yieldsMask() const {
    static const QStringList makers = {"threshold", "adaptive-threshold", "in-range", "canny", "blobs"};
    static const QStringList keepers = {"erode",  "dilate", "open", "close", "tophat",  "blackhat", "median",
                                        "invert", "crop",   "flip", "gray",  "channel", "mask"};
    // Image N is the result of stage N - 1.
    for (int image = stageCount(); image > 0 && image <= stageCount(); image = stage(image - 1).input)
        if (const QString name = stage(image - 1).op->name; !keepers.contains(name))
            return makers.contains(name);
    return false;
}

QStringList Pipeline::files() const {
    const QDir folder = path_.isEmpty() ? QDir::current() : QFileInfo(path_).absoluteDir();
    QStringList paths;
    for (int file = 0; file < tw_pipeline_file_count(get()); ++file)
        paths << folder.absoluteFilePath(tw_pipeline_file_path(get(), file));
    return paths;
}

QStringList Pipeline::inputs() const {
    return path_.isEmpty() ? files() : files() << path_;
}

PlanHandle Pipeline::plan(tw_shape input) const {
    tw_plan *plan = nullptr;
    call(tw_plan_create, get(), input, nullptr, &plan);
    return PlanHandle(plan);
}

} // namespace twinframe
