#include "jobs/project/project.h"

#include "jobs/error.h"
#include "jobs/presets.h"

#include <twinframe/plugin_host.h>

#include <QSize>

namespace twinframe {
namespace {

void refusePlugins(const Pipeline &pipeline) {
    for (int stage = 0; stage < pipeline.stageCount(); ++stage)
        if (const tw_operator *op = pipeline.stage(stage).op; tw_operator_is_from_plugin(op))
            throw usageError(
                QString("%1 comes from a plugin, and an exported project loads none").arg(op->name));
}

bool readsRawData(const Pipeline &pipeline) {
    return suitedInput(pipeline.text(), "scene:64x64").endsWith("bayer");
}

// The first that the pipeline takes. A stage that combines the frame with a file wants that file's shape.
PlanHandle planForSample(const Pipeline &pipeline) {
    std::vector<tw_shape> shapes;
    if (readsRawData(pipeline))
        shapes.push_back({1280, 720, TW_U16, TW_GRAY, false});
    for (const QSize size : {QSize(1280, 720), QSize(3840, 2160), QSize(8192, 8192)})
        for (const tw_channels channels : {TW_RGB, TW_GRAY})
            shapes.push_back({size.width(), size.height(), TW_U8, channels, false});
    for (int file = 0; file < tw_pipeline_file_count(pipeline.get()); ++file) {
        const tw_shape own = tw_pipeline_file_image(pipeline.get(), file)->shape;
        const int count = tw_channel_count(own.channels);
        const tw_channels redFirst = count == 1 ? TW_GRAY : count == 3 ? TW_RGB : TW_RGBA;
        for (const tw_channels channels : {TW_RGB, redFirst})
            shapes.push_back({own.width, own.height, own.type, channels, false});
    }
    for (const tw_shape &shape : shapes)
        if (tw_plan *plan = nullptr; tw_plan_create(pipeline.get(), shape, nullptr, &plan, nullptr) == TW_OK)
            return PlanHandle(plan);
    return pipeline.plan(shapes.front()); // throws the reason
}

QByteArray exportedHeader(const Pipeline &pipeline) {
    const PlanHandle plan = planForSample(pipeline);
    bool hasFloats = false;
    for (int image = 0; image <= pipeline.stageCount(); ++image)
        hasFloats |= tw_plan_shape(plan.get(), image).type == TW_F32;
    const tw_shape input = tw_plan_shape(plan.get(), 0);
    return QString(
               "#pragma once\n\n#include <twinframe/image.h>\n\n"
               "// The sample picture's size, and the format that inputs are converted to.\n"
               "constexpr tw_shape exportedInput{%1, %2, TW_%3, TW_%4, false};\n\n"
               "// From an 8-bit picture to u16: 257 fills 16 bits, and 16 gives 12-bit raw data.\n"
               "constexpr int widening = %5;\n\n"
               "// Integer stages give the same bytes on both sides. Floating point may round differently.\n"
               "constexpr int allowedLevels = %6;\n")
        .arg(input.width)
        .arg(input.height)
        .arg(QString(tw_type_name(input.type)).toUpper(), QString(tw_channels_name(input.channels)).toUpper())
        .arg(readsRawData(pipeline) ? 16 : 257)
        .arg(hasFloats ? 1 : 0)
        .toUtf8();
}

// As decoded here, so that the project gets the same pixels without any of our readers.
QByteArray asPixelsFile(const tw_image &image, const char *path) {
    constexpr size_t mostBytes = size_t(1) << 28;
    const tw_shape shape = image.shape;
    if (tw_shape_row_bytes(shape) * size_t(shape.height) > mostBytes)
        throw Error(QString("%1 is too large to be compiled into a project: the limit is 256 MiB of pixels")
                        .arg(path));
    QByteArray bytes =
        QString::asprintf("%d %d %d %d\n", shape.width, shape.height, shape.type, shape.channels).toUtf8();
    for (int y = 0; y < shape.height; ++y)
        bytes.append(static_cast<const char *>(tw_image_row(&image, y)), int(tw_shape_row_bytes(shape)));
    return bytes;
}

} // namespace

ProjectFiles exportedFiles(const Pipeline &pipeline) {
    refusePlugins(pipeline);
    if (pipeline.runsNetwork())
        throw usageError("an exported project runs no network; docs/c-api.md shows how to attach a model");
    ProjectFiles files{{"main.pipeline", pipeline.utf8()}};
    for (int file = 0; file < tw_pipeline_file_count(pipeline.get()); ++file)
        files[QString("files/%1.pixels").arg(file)] = asPixelsFile(
            *tw_pipeline_file_image(pipeline.get(), file), tw_pipeline_file_path(pipeline.get(), file));
    QByteArray resources;
    for (const QString &name : files.keys())
        resources += "    <file>" + name.toUtf8() + "</file>\n";
    files["pipeline.qrc"] = "<RCC>\n  <qresource prefix=\"/\">\n" + resources + "  </qresource>\n</RCC>\n";
    files["exported.h"] = exportedHeader(pipeline);
    return files;
}

} // namespace twinframe
