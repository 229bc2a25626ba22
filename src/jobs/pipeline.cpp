#include "jobs/pipeline.h"

#include "jobs/error.h"
#include "jobs/first_frame.h"
#include "jobs/operator_reference.h"

#include <QDir>
#include <QTextStream>

#include <algorithm>

namespace twinframe {
namespace {

// Of its model or its labels, or null.
const char *networkPathOf(const tw_stage &stage) {
    for (int index = 0; index < tw_parameter_count(stage.op); ++index)
        if (stage.op->parameters[index].type == TW_PATH)
            return stage.arguments[index].text;
    return nullptr;
}

Error errorAt(const MediaError &cause, int index, const tw_stage &stage) {
    Error error(cause.message());
    error.stage = index;
    error.line = stage.line;
    error.column = stage.column;
    return error;
}

} // namespace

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
    for (int file = 0; file < tw_pipeline_file_count(pipeline->get()); ++file)
        pipeline->attach(context, file, paths[file]);
    for (int stage = 0; stage < pipeline->stageCount(); ++stage)
        if (networkPathOf(pipeline->stage(stage)))
            pipeline->attachNetworkFile(stage);
    return pipeline;
}

void Pipeline::attach(tw_context *context, int file, const QString &path) {
    try {
        call(tw_pipeline_attach, parsed_.get(), file,
             &requireFrame(*Source::openFile(context, path)).frame.image());
    } catch (const MediaError &cause) {
        // Points at the first stage that names the file.
        const int image = 1 + stageCount() + file;
        const auto names = [image](const tw_argument &argument) { return argument.image == image; };
        for (int index = 0; index < stageCount(); ++index)
            if (const tw_stage &user = stage(index);
                user.input == image || std::any_of(user.arguments, std::end(user.arguments), names))
                throw errorAt(cause, index, user);
        throw;
    }
}

void Pipeline::attachNetworkFile(int stage) {
    const QString path = resolved(networkPathOf(this->stage(stage)));
    try {
        if (tw_stage_argument(&this->stage(stage), "model"))
            call(tw_pipeline_attach_model, parsed_.get(), stage, (models_[stage] = loadModel(path)).get());
        else
            attachLabels(parsed_.get(), stage, path);
    } catch (const MediaError &cause) {
        throw errorAt(cause, stage, this->stage(stage));
    }
}

void Pipeline::shareNetworkFiles(tw_pipeline *twin) const {
    for (const auto &[stage, model] : models_)
        call(tw_pipeline_attach_model, twin, stage, model.get());
    for (int stage = 0; stage < stageCount(); ++stage)
        if (const char *const *labels = tw_pipeline_labels(get(), stage)) {
            const QByteArray text = toStringList(labels).join('\n').toUtf8();
            call(tw_pipeline_attach_labels, twin, stage, text.constData(), size_t(text.size()));
        }
}

bool Pipeline::yieldsTable() const {
    for (int index = 0; index < stageCount(); ++index)
        if (stage(index).op->columns)
            return true;
    return false;
}

bool Pipeline::yieldsTensor() const {
    return stageCount() > 0 && QStringList{"tensor", "classify"}.contains(stage(stageCount() - 1).op->name);
}

bool Pipeline::runsNetwork() const {
    for (int index = 0; index < stageCount(); ++index)
        if (stage(index).op->for_networks)
            return true;
    return false;
}

bool Pipeline::yieldsMask() const {
    static const QStringList makers = {
        "threshold", "adaptive-threshold", "in-range", "canny", "blobs", "detect", "segment"};
    static const QStringList keepers = {"erode",    "dilate",  "open",   "close",   "tophat",
                                        "blackhat", "median",  "invert", "crop",    "flip",
                                        "gray",     "channel", "mask",   "to-frame"};
    // Image N is the result of stage N - 1.
    for (int image = stageCount(); image > 0 && image <= stageCount(); image = stage(image - 1).input)
        if (const QString name = stage(image - 1).op->name; !keepers.contains(name))
            return makers.contains(name);
    return false;
}

QStringList Pipeline::writtenPaths() const {
    QStringList paths;
    for (int file = 0; file < tw_pipeline_file_count(get()); ++file)
        paths << tw_pipeline_file_path(get(), file);
    for (int index = 0; index < stageCount(); ++index)
        if (const char *path = networkPathOf(stage(index)))
            paths << path;
    return paths;
}

QString PipelineText::resolved(const QString &quoted) const {
    return (path.isEmpty() ? QDir::current() : QFileInfo(path).absoluteDir()).absoluteFilePath(quoted);
}

QStringList Pipeline::files() const {
    QStringList paths = writtenPaths();
    for (QString &path : paths)
        path = resolved(path);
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
