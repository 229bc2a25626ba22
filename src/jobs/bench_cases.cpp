#include "jobs/bench_cases.h"

#include "jobs/error.h"
#include "jobs/first_frame.h"
#include "jobs/formatting.h"
#include "jobs/operator_reference.h"
#include "jobs/pipeline_edit.h"
#include "jobs/presets.h"
#include "jobs/processor.h"
#include "media/pixels.h"

#include <array>
#include <cstring>

namespace twinframe {
namespace {

constexpr std::array<QSize, 4> sizes = {{{3840, 2160}, {1920, 1080}, {2447, 2051}, {640, 480}}};

// A pipeline's second images, by the path that stands for each, as stages that make them from the frame.
const QHash<QString, QString> &secondImages() {
    static const QHash<QString, QString> stages = {{"mirror", "flip"},
                                                   {"mask", "gray | threshold | convert type=u8 scale=255"},
                                                   {"part", "crop x=48 y=48 width=32 height=32"},
                                                   {"dark", "flip | convert type=%1 scale=0.05"},
                                                   {"flat", "flip axis=vertical | invert | levels gamma=4"}};
    return stages;
}

QString boxKernel(int size) {
    QStringList weights;
    for (int i = 0; i < size * size; ++i)
        weights << QString::number((1 + i % 3) * 0.5 / (size * size));
    return "kernel=" + weights.join(',');
}

// An operator's arguments, by the label that they get. Most follow from its descriptor.
std::vector<std::pair<QString, QString>> variants(const tw_operator &op, QSize size) {
    const QString name = op.name;
    const auto sized = [&](int numerator, int denominator) {
        return QString("width=%1 height=%2")
            .arg(size.width() * numerator / denominator)
            .arg(size.height() * numerator / denominator);
    };
    if (name == "resize")
        return {{"to 2/3", sized(2, 3)},
                {"to 2/3 nearest", sized(2, 3) + " method=nearest"},
                {"to 2/3 cubic", sized(2, 3) + " method=cubic"},
                {"to 1/4 area", sized(1, 4) + " method=area"}};
    if (name == "convolve")
        return {{"3x3", boxKernel(3)}, {"5x5", boxKernel(5)}, {"15x15", boxKernel(15)}};
    if (name == "rotate")
        return {{"degrees=90", "degrees=90"}, {op.example, op.example}};
    if (name == "threshold")
        return {{"", ""}, {"mode=otsu", "mode=otsu"}};
    if (name == "letterbox" || name == "nlmeans")
        return {{"", ""}};

    static const QHash<QString, QString> images = {
        {"with", "mirror"}, {"on", "mirror"}, {"template", "part"}, {"dark", "dark"}, {"flat", "flat"}};
    QString arguments = op.example;
    bool hasSize = false;
    for (const tw_parameter *parameter = op.parameters; parameter->name; ++parameter) {
        hasSize |= std::strcmp(parameter->name, "size") == 0;
        if (parameter->type == TW_IMAGE)
            arguments +=
                QString(" %1=\"%2\"")
                    .arg(parameter->name, name == "mask" ? "mask" : images.value(parameter->name, "mirror"));
    }
    if (!hasSize)
        return {{"", arguments}};
    std::vector<std::pair<QString, QString>> all;
    for (const int side : {3, 5, name == "median" ? 9 : 15})
        all.emplace_back(QString("size=%1").arg(side), QString("size=%1 %2").arg(side).arg(arguments));
    if (name == "dilate")
        all.emplace_back("size=15 shape=ellipse", "size=15 shape=ellipse");
    if (name == "dilate" || name == "box" || name == "gaussian")
        all.emplace_back("size=101", "size=101");
    return all;
}

const std::vector<std::pair<QString, QString>> &chains() {
    static const std::vector<std::pair<QString, QString>> all = {
        {"edges", findPreset("edges").text},
        {"sobel", "gray | gaussian size=5 | sobel direction=x | threshold value=40"},
        {"blackhat", "gray | median size=5 | blackhat size=43 | threshold value=30 | open size=3"},
        {"adaptive", "gray | gaussian size=3 | adaptive-threshold size=51 offset=10"},
        {"raw", "demosaic pattern=rggb | color-matrix m=1.3,-0.2,-0.1,-0.15,1.25,-0.1,-0.05,-0.25,1.3 | "
                "levels gamma=2.2 | unsharp sigma=1 amount=1"},
        {"equalize", "gaussian size=9 | resize width=1920 height=1080 | gray | equalize"}};
    return all;
}

QString withLevelsScaled(const tw_context *context, QString text, double factor) {
    for (int stage = 0; stage < Pipeline(context, {text}).stageCount(); ++stage)
        for (int i = 0; i < TW_MAX_PARAMETERS; ++i) {
            const Pipeline parsed(context, {text});
            const tw_argument &argument = parsed.stage(stage).arguments[i];
            if (qstrcmp(parsed.stage(stage).op->parameters[i].unit, "levels") == 0 && argument.count == 1)
                text = withArgument(parsed, stage, i, formatNumber(argument.number * factor));
        }
    return text;
}

} // namespace

QString BenchCase::name() const {
    return QString("%1%2, %3 %4, %5x%6")
        .arg(kind == Chain    ? "chain "
             : kind == Preset ? "preset "
                              : "",
             label, tw_channels_name(shape.channels), tw_type_name(shape.type))
        .arg(shape.width)
        .arg(shape.height);
}

std::vector<BenchCase> benchCases(const tw_context *context) {
    std::vector<BenchCase> cases;
    for (const QSize size : sizes) {
        const auto shape = [&](tw_type type, tw_channels channels) {
            return tw_shape{size.width(), size.height(), type, channels, false};
        };
        for (const tw_type type : {TW_U8, TW_U16, TW_F32})
            for (const tw_channels channels : {TW_GRAY, TW_RGB, TW_RGBA})
                for (int i = 0; i < tw_operator_count(context); ++i) {
                    const tw_operator &op = *tw_operator_at(context, i);
                    // On gray these two have nothing to do.
                    const bool idles =
                        channels == TW_GRAY && QStringList({"gray", "channel"}).contains(op.name);
                    if (tw_operator_accepts(&op, type, channels) && !idles)
                        for (const auto &[label, arguments] : variants(op, size))
                            cases.push_back(
                                {BenchCase::Operator, QString("%1 %2").arg(op.name, label).trimmed(),
                                 QString("%1 %2").arg(op.name, arguments), shape(type, channels)});
                }
        for (const auto &[name, text] : chains())
            cases.push_back(
                {BenchCase::Chain, name, text, shape(TW_U8, text.contains("demosaic") ? TW_GRAY : TW_RGB)});
        for (const Preset &preset : allPresets())
            cases.push_back(
                {BenchCase::Preset, preset.name, preset.text,
                 preset.text.contains("demosaic") ? shape(TW_U16, TW_GRAY) : shape(TW_U8, TW_RGB)});
    }
    return cases;
}

BenchMaterial::BenchMaterial(tw_context *context, QString input)
    : context_(context), input_(std::move(input)) {}

Frame BenchMaterial::picture(tw_shape shape, const QString &stages) {
    const QSize size(shape.width, shape.height);
    if (size != size_) {
        pictures_.clear();
        source_ = firstFrame(
            context_, input_.isEmpty() ? QString("scene:%1x%2").arg(shape.width).arg(shape.height) : input_);
        size_ = size;
    }
    const QString channels = shape.channels == TW_GRAY ? "gray" : "color to=rgb";
    const double scale = tw_type_full_scale(shape.type) / tw_type_full_scale(source_.shape().type);
    const QString text =
        QString("resize width=%1 height=%2 method=cubic | %3 | convert type=%4 scale=%5 | %6")
            .arg(shape.width)
            .arg(shape.height)
            .arg(channels, tw_type_name(shape.type), formatNumber(scale), stages);
    const QString key = text + tw_channels_name(shape.channels);
    if (pictures_.contains(key))
        return pictures_[key];
    Frame made =
        Processor(context_, Pipeline::load(context_, {text}), {tw_cpu_engine()}, {}).run(source_).frame;
    if (shape.channels == TW_RGBA && made.shape().channels == TW_RGB) {
        tw_shape withAlpha = made.shape();
        withAlpha.channels = TW_RGBA;
        const Frame opaque = Frame::acquire(context_, withAlpha, input_);
        PixelConverter().convert(made.image(), opaque.image());
        made = opaque;
    }
    // Cases come format by format, so a few pictures serve them all.
    if (pictures_.size() > 12)
        pictures_.clear();
    return pictures_[key] = made;
}

Frame BenchMaterial::frame(const BenchCase &benchCase) {
    if (benchCase.kind == BenchCase::Preset && benchCase.shape.type == TW_U16)
        return picture(benchCase.shape,
                       "convert type=u16 scale=0.0585 offset=256"); // 12 bits above a black level
    const bool needsMask = benchCase.label == "blobs" || benchCase.label == "overlay";
    return picture(benchCase.shape, needsMask ? "threshold" : "");
}

PipelineHandle BenchMaterial::pipeline(const BenchCase &benchCase) {
    const tw_type type = benchCase.shape.type;
    const bool scales = benchCase.kind == BenchCase::Operator && type != TW_U8;
    const QByteArray text =
        (scales ? withLevelsScaled(context_, benchCase.text, tw_type_full_scale(type) / 255) : benchCase.text)
            .toUtf8();
    tw_pipeline *parsed = nullptr;
    call(tw_pipeline_parse, context_, text.constData(), size_t(text.size()), &parsed);
    PipelineHandle handle(parsed);
    for (int file = 0; file < tw_pipeline_file_count(parsed); ++file) {
        tw_shape shape = benchCase.shape;
        shape.channels = benchCase.label == "overlay" ? TW_RGB : shape.channels;
        const Frame second = picture(shape, QString(secondImages().value(tw_pipeline_file_path(parsed, file)))
                                                .replace("%1", tw_type_name(type)));
        call(tw_pipeline_attach, parsed, file, &second.image());
    }
    return handle;
}

} // namespace twinframe
