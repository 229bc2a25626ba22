// Operators that look at one pixel at a time.
#include "stage.h"

#include <opencv2/imgproc.hpp>

#include <limits>

namespace twinframe::opencv {
namespace {

Step converting(int code) {
    return [code](const cv::Mat &in, cv::Mat &out) { cv::cvtColor(in, out, code); };
}

Step keepingAlpha(const Stage &stage, Step step) {
    if (stage.channelCount() != 4)
        return step;
    return [step = std::move(step)](const cv::Mat &in, cv::Mat &out) {
        step(in, out);
        const int alphaToAlpha[] = {3, 3};
        cv::mixChannels(&in, 1, &out, 1, alphaToAlpha, 1);
    };
}

int storedChannel(const Stage &stage, int rgbaIndex) {
    return tw_is_blue_first(stage.input.channels) && rgbaIndex < 3 ? 2 - rgbaIndex : rgbaIndex;
}

Step gray(const Stage &stage) {
    if (stage.input.channels == TW_GRAY)
        return passThrough;
    return converting(tw_is_blue_first(stage.input.channels) ? cv::COLOR_BGR2GRAY : cv::COLOR_RGB2GRAY);
}

Step channel(const Stage &stage) {
    return [index = storedChannel(stage, stage.integer("index"))](const cv::Mat &in, cv::Mat &out) {
        cv::extractChannel(in, out, index);
    };
}

int codeToRgb(tw_channels from) {
    static const std::map<tw_channels, int> codes = {
        {TW_GRAY, cv::COLOR_GRAY2RGB}, {TW_BGR, cv::COLOR_BGR2RGB}, {TW_RGBA, cv::COLOR_RGBA2RGB},
        {TW_BGRA, cv::COLOR_BGRA2RGB}, {TW_HSV, cv::COLOR_HSV2RGB}, {TW_YCRCB, cv::COLOR_YCrCb2RGB}};
    return codes.at(from);
}

Step color(const Stage &stage) {
    const tw_channels from = stage.input.channels, to = stage.output.channels;
    if (from == to)
        return passThrough;
    stage.require(stage.input.type != TW_U16 || (from != TW_HSV && to != TW_HSV), "on u8 and f32 for HSV");
    if (to == TW_RGB)
        return converting(codeToRgb(from));
    if (tw_is_blue_first(from))
        return converting(to == TW_HSV ? cv::COLOR_BGR2HSV : cv::COLOR_BGR2YCrCb);
    const int fromRgb = to == TW_HSV ? cv::COLOR_RGB2HSV : cv::COLOR_RGB2YCrCb;
    if (from == TW_RGB || from == TW_RGBA)
        return converting(fromRgb);
    return [toRgb = codeToRgb(from), fromRgb, rgb = cv::Mat()](const cv::Mat &in, cv::Mat &out) mutable {
        cv::cvtColor(in, rgb, toRgb);
        cv::cvtColor(rgb, out, fromRgb);
    };
}

Step convert(const Stage &stage) {
    return [scale = stage.number("scale"), offset = stage.number("offset")](const cv::Mat &in, cv::Mat &out) {
        in.convertTo(out, out.depth(), scale, offset);
    };
}

Step levels(const Stage &stage) {
    const double full = stage.fullScale(), black = stage.number("black"), gamma = stage.number("gamma");
    const double range = stage.numberOr("white", full) - black;
    Step curve = keepingAlpha(stage, [=, unit = cv::Mat()](const cv::Mat &in, cv::Mat &out) mutable {
        if (gamma == 1 && in.depth() != CV_32F)
            return in.convertTo(out, -1, full / range, -black * full / range);
        // Subtracting first keeps black at exactly 0, where a gamma curve is steepest.
        cv::subtract(in, cv::Scalar::all(black), unit, cv::noArray(), CV_32F);
        unit.convertTo(unit, -1, 1 / range);
        cv::threshold(unit, unit, 0, 0, cv::THRESH_TOZERO);
        cv::threshold(unit, unit, 1, 0, cv::THRESH_TRUNC);
        cv::pow(unit, 1 / gamma, unit);
        unit.convertTo(out, in.depth(), full);
    });
    if (stage.input.type != TW_U8)
        return curve;
    cv::Mat ramp(1, 256, CV_8UC(stage.channelCount() == 4 ? 4 : 1)), table;
    for (int level = 0; level < ramp.cols; ++level)
        ramp.col(level).setTo(cv::Scalar::all(level));
    curve(ramp, table);
    return [table](const cv::Mat &in, cv::Mat &out) { cv::LUT(in, table, out); };
}

Step invert(const Stage &stage) {
    const double full = stage.fullScale();
    const cv::Scalar white(full, full, full, 0);
    if (stage.input.type == TW_F32)
        return keepingAlpha(stage,
                            [white](const cv::Mat &in, cv::Mat &out) { cv::subtract(white, in, out); });
    if (stage.channelCount() == 4)
        return [white](const cv::Mat &in, cv::Mat &out) { cv::bitwise_xor(in, white, out); };
    return [](const cv::Mat &in, cv::Mat &out) { cv::bitwise_not(in, out); };
}

Step colorMatrix(const Stage &stage) {
    const std::vector<double> given = stage.list("m");
    const int count = stage.channelCount(), columns = static_cast<int>(given.size()) / 3;
    cv::Mat1d matrix = cv::Mat1d::eye(count, count + 1);
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < columns; ++column)
            matrix(storedChannel(stage, row), column < 3 ? storedChannel(stage, column) : count) =
                given[row * columns + column];
    return [matrix](const cv::Mat &in, cv::Mat &out) { cv::transform(in, out, matrix); };
}

Step threshold(const Stage &stage) {
    const double full = stage.fullScale(), value = stage.numberOr("value", full / 2);
    const int mode = stage.chose("mode", "otsu")      ? cv::THRESH_OTSU
                     : stage.chose("mode", "inverse") ? cv::THRESH_BINARY_INV
                                                      : cv::THRESH_BINARY;
    return [=](const cv::Mat &in, cv::Mat &out) { cv::threshold(in, out, value, full, mode); };
}

Step inRange(const Stage &stage) {
    const double full = stage.fullScale();
    const double any = stage.input.type == TW_F32 ? std::numeric_limits<double>::infinity() : full;
    const cv::Scalar low = stage.perChannel("low", {0, 0, 0, -any}, stage.input.channels);
    const cv::Scalar high = stage.perChannel(
        "high", {full, full, full, stage.list("high").empty() ? full : any}, stage.input.channels);
    return [low, high](const cv::Mat &in, cv::Mat &out) { cv::inRange(in, low, high, out); };
}

Step add(const Stage &stage) {
    return
        [with = stage.imageLikeInput("with")](const cv::Mat &in, cv::Mat &out) { cv::add(in, with(), out); };
}

Step subtract(const Stage &stage) {
    return [with = stage.imageLikeInput("with")](const cv::Mat &in, cv::Mat &out) {
        cv::subtract(in, with(), out);
    };
}

Step absdiff(const Stage &stage) {
    return [with = stage.imageLikeInput("with")](const cv::Mat &in, cv::Mat &out) {
        cv::absdiff(in, with(), out);
    };
}

Step mask(const Stage &stage) {
    return [with = stage.image("with"), scratch = cv::Mat()](const cv::Mat &in, cv::Mat &out) mutable {
        out = cv::Scalar();
        in.copyTo(out, asMask(with(), scratch));
    };
}

Step blend(const Stage &stage) {
    return [with = stage.imageLikeInput("with"), alpha = stage.number("alpha")](
               const cv::Mat &in, cv::Mat &out) { cv::addWeighted(in, 1 - alpha, with(), alpha, 0, out); };
}

void makeGain(const cv::Mat &flat, const cv::Mat &dark, cv::Mat &response, cv::Mat &dead, cv::Mat &gain) {
    cv::subtract(flat, dark, response, cv::noArray(), CV_32F);
    cv::threshold(response, response, 0, 0, cv::THRESH_TOZERO);
    cv::divide(cv::mean(response), response, gain);
    cv::compare(response.reshape(1), 0, dead, cv::CMP_EQ);
    gain.reshape(1).setTo(0, dead);
}

Step flatField(const Stage &stage) {
    return keepingAlpha(stage, [dark = stage.imageLikeInput("dark"), flat = stage.imageLikeInput("flat"),
                                constant = stage.isFile("dark") && stage.isFile("flat"), signal = cv::Mat(),
                                dead = cv::Mat(), gain = cv::Mat()](const cv::Mat &in, cv::Mat &out) mutable {
        const cv::Mat &black = dark();
        if (!constant || gain.empty())
            makeGain(flat(), black, signal, dead, gain);
        cv::subtract(in, black, signal, cv::noArray(), CV_32F);
        cv::multiply(signal, gain, out, 1, in.depth());
    });
}

Step overlay(const Stage &stage) {
    const double full = tw_type_full_scale(stage.output.type);
    cv::Scalar paint = stage.perChannel("color", {0, full, 0}, stage.output.channels);
    paint[3] = full;
    return [on = stage.image("on"), paint, scratch = cv::Mat()](const cv::Mat &in, cv::Mat &out) mutable {
        if (on().channels() == 1)
            cv::cvtColor(on(), out, cv::COLOR_GRAY2RGB);
        else
            on().copyTo(out);
        out.setTo(paint, asMask(in, scratch));
    };
}

// Quicker than blobFromImage, which also lacks `std`: each plane is converted straight into its place.
Step tensor(const Stage &stage) {
    const double asked = stage.number("scale"),
                 scale = asked != 0 ? asked : 1 / tw_type_full_scale(stage.input.type);
    cv::Scalar mean = stage.perChannel("mean", {}, TW_RGB);
    cv::Scalar deviation = stage.perChannel("std", cv::Scalar::all(1), TW_RGB);
    mean[3] = 0;
    deviation[3] = 1;
    const tw_channels channels = stage.input.channels;
    const bool swap = channels != TW_GRAY && channels != TW_HSV && channels != TW_YCRCB &&
                      stage.chose("order", "bgr") != tw_is_blue_first(channels);
    return [=, planes = std::vector<cv::Mat>(1)](const cv::Mat &in, cv::Mat &out) mutable {
        if (in.channels() == 1)
            planes[0] = in;
        else
            cv::split(in, planes);
        for (int c = 0; c < in.channels(); ++c)
            planes[swap && c < 3 ? 2 - c : c].convertTo(out.rowRange(c * in.rows, (c + 1) * in.rows), CV_32F,
                                                        scale / deviation[c], -mean[c] / deviation[c]);
    };
}

} // namespace

Operators pointOperators() {
    return {{"gray", gray},
            {"channel", channel},
            {"color", color},
            {"convert", convert},
            {"levels", levels},
            {"invert", invert},
            {"color-matrix", colorMatrix},
            {"threshold", threshold},
            {"in-range", inRange},
            {"add", add},
            {"subtract", subtract},
            {"absdiff", absdiff},
            {"mask", mask},
            {"blend", blend},
            {"flat-field", flatField},
            {"overlay", overlay},
            {"tensor", tensor}};
}

} // namespace twinframe::opencv
