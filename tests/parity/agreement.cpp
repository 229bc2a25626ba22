#include "parity/agreement.h"

#include "parity/reference.h"
#include "peers/peers.h"

namespace twinframe::test {
namespace {

constexpr double floatShare = 1e-5, matchScore = 1e-3;

bool endsWith(const Planned &planned, const char *name) {
    return planned.stageCount() > 0 && qstrcmp(planned.lastStage()->op->name, name) == 0;
}

void expectWithin(const Planned &planned, const Result &actual, const Result &expected, Tolerance tolerance,
                  const QString &against) {
    const QString subject = actual.subject + " against " + against;
    expectSame(actual.picture, expected.picture, tolerance, subject);
    // Scores that differ within the tolerance may peak elsewhere, so a table answers to its own scores.
    expectSameTable(actual.table,
                    endsWith(planned, "match") ? peaksOf(planned, actual.picture) : expected.table, subject);
}

/// Where OpenCV's own shortcuts err by more than the tolerance.
bool isCoarseInOpenCv(const Planned &planned) {
    const QStringList coarse[TW_TYPE_COUNT] = {
        {"match"},                                        // correlates in single precision
        {"match", "color", "gaussian", "unsharp", "box"}, // weights of 14 to 24 bits
        {"match", "color", "bilateral"}};                 // an epsilon in the hue; interpolated weights
    const tw_stage *stage = planned.lastStage();
    // Positions in single precision.
    if (endsWith(planned, "letterbox") ||
        (endsWith(planned, "resize") &&
         (tw_stage_chose(stage, "method", "linear") || tw_stage_chose(stage, "method", "cubic"))))
        return planned.shape(0).type != TW_U8;
    return coarse[planned.shape(0).type].contains(stage->op->name);
}

/// Between HSV and YCrCb there are two conversions, and hue magnifies a level's difference in the first.
bool convertsTwice(const Planned &planned) {
    const tw_channels from = planned.shape(0).channels, to = planned.output().channels;
    return endsWith(planned, "color") && from != to && std::min(from, to) >= TW_HSV;
}

/// The descriptors speak of u8 alone.
Tolerance toleranceOf(const Planned &planned, const Picture &expected) {
    const tw_operator *op = planned.lastStage()->op;
    const tw_type type = expected.shape.type;
    const Tolerance stated = {op->tolerance.levels, op->tolerance.outliers};
    if (endsWith(planned, "match"))
        return {matchScore};
    if (endsWith(planned, "rotate") && std::fmod(tw_stage_number(planned.lastStage(), "degrees"), 90) == 0)
        return {};
    if (endsWith(planned, "resize") && tw_stage_chose(planned.lastStage(), "method", "nearest"))
        return {};
    if (type == TW_U8)
        return stated;
    // The reference has exact weights, and the operator's are quantised as finely as 8 bits need.
    if (endsWith(planned, "nlmeans"))
        return {rangeOf(expected) / 255};
    if (type == TW_F32)
        return {floatShare * rangeOf(expected), stated.outliers};
    // Single precision can put a blur on the other side of a rounding tie, and unsharp magnifies that level.
    if (endsWith(planned, "gaussian"))
        return {1};
    if (endsWith(planned, "unsharp"))
        return {1 + tw_stage_number(planned.lastStage(), "amount")};
    return stated;
}

/// The stage's text with its images as files named after their numbers.
QString textAlone(const Planned &planned, const tw_stage *stage, const std::vector<Picture> &images,
                  Files &files) {
    QString text = stage->op->name;
    for (int i = 0; i < tw_parameter_count(stage->op); ++i) {
        const tw_argument &argument = stage->arguments[i];
        QString value = planned.text().toUtf8().mid(argument.span.offset, argument.span.length);
        if (stage->op->parameters[i].type == TW_IMAGE) {
            files[QString::number(argument.image)] = images[argument.image];
            value = QString("\"%1\"").arg(argument.image);
        } else if (!argument.given) {
            continue;
        }
        text += QString(" %1=%2").arg(stage->op->parameters[i].name, value);
    }
    return text;
}

} // namespace

void expectContract(const Planned &planned, const Result &actual, const Result &expected) {
    const double levels = endsWith(planned, "match")        ? matchScore
                          : planned.output().type == TW_F32 ? floatShare * rangeOf(expected.picture)
                                                            : 0;
    expectWithin(planned, actual, expected, {levels}, "cpu");
}

void expectPicture(const Result &actual, const Picture &expected, double levels) {
    expectSame(actual.picture, expected, {levels}, actual.subject);
}

Oracle::Oracle(const Planned &planned) : m_planned(planned) {
    if (isCoarseInOpenCv(planned))
        return;
    const tw_error error = refusalOf([&] { m_opencv.emplace(planned, tw_opencv_engine(), withThreads(1)); });
    if (error.status != TW_OK && error.status != TW_ERROR_UNSUPPORTED)
        throw Refusal(planned.subject(), error);
}

void Oracle::check(const Result &actual, const Picture &frame) {
    if (convertsTwice(m_planned)) {
        const Picture rgb = runOnce(tw_cpu_engine(), "color to=rgb", frame).picture;
        const Planned second(m_planned.text(), rgb.shape);
        return Oracle(second).check(actual, rgb);
    }
    const Result expected =
        m_opencv ? m_opencv->run(frame) : Result{{}, plainReference(m_planned, frame), {}, {}};
    expectWithin(m_planned, actual, expected, toleranceOf(m_planned, expected.picture),
                 m_opencv ? "OpenCV" : "the reference");
}

Result runStageByStage(const Planned &planned, const Picture &frame, const StageCheck &check) {
    std::vector<Picture> images(1 + planned.stageCount(), frame);
    for (int file = 0; file < tw_pipeline_file_count(tw_plan_pipeline(planned.plan())); ++file)
        images.push_back(planned.file(file));
    Result whole;
    for (int index = 0; index < planned.stageCount(); ++index) {
        const Picture &input = images[planned.stage(index)->input];
        Files files;
        const QString text = textAlone(planned, planned.stage(index), images, files);
        const Planned alone(text, input.shape, files);
        const Result result = Runner(alone, tw_cpu_engine(), withThreads(1)).run(input);
        if (check)
            check(alone, result, input);
        images[1 + index] = result.picture;
        if (index == tw_plan_table_stage(planned.plan()))
            whole.table = result.table;
    }
    whole.picture = images[planned.stageCount()];
    return whole;
}

} // namespace twinframe::test
