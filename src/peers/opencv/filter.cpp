// Operators that look at a pixel's neighbours.
#include "stage.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/photo.hpp>

#include <cmath>

namespace twinframe::opencv {
namespace {

constexpr int reflect = cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED;
const cv::Point centre(-1, -1);

Step gaussian(const Stage &stage) {
    return [size = stage.square("size"), sigma = stage.number("sigma")](const cv::Mat &in, cv::Mat &out) {
        cv::GaussianBlur(in, out, size, sigma, sigma, reflect);
    };
}

Step box(const Stage &stage) {
    return [size = stage.square("size")](const cv::Mat &in, cv::Mat &out) {
        cv::blur(in, out, size, centre, reflect);
    };
}

Step median(const Stage &stage) {
    const int size = stage.integer("size");
    stage.require(stage.input.type == TW_U8 || size <= 5, "on u8 for sizes over 5");
    return [size](const cv::Mat &in, cv::Mat &out) { cv::medianBlur(in, out, size); };
}

Step bilateral(const Stage &stage) {
    stage.require(stage.input.type != TW_U16 && stage.channelCount() != 4, "on u8 and f32 without alpha");
    return [size = stage.integer("size"), color = stage.number("color"),
            space = stage.number("space")](const cv::Mat &in, cv::Mat &out) {
        cv::bilateralFilter(in, out, size, color, space, reflect);
    };
}

Step nlmeans(const Stage &stage) {
    stage.require(stage.input.type == TW_U8, "on u8 with squared distances");
    return [strength = static_cast<float>(stage.number("strength")), patch = stage.integer("patch"),
            search = stage.integer("search")](const cv::Mat &in, cv::Mat &out) {
        cv::fastNlMeansDenoising(in, out, strength, patch, search);
    };
}

Step unsharp(const Stage &stage) {
    return [sigma = stage.number("sigma"), amount = stage.number("amount")](const cv::Mat &in, cv::Mat &out) {
        cv::GaussianBlur(in, out, {}, sigma, sigma, reflect);
        cv::addWeighted(in, 1 + amount, out, -amount, 0, out);
    };
}

Step convolve(const Stage &stage) {
    const std::vector<double> weights = stage.list("kernel");
    cv::Mat kernel;
    cv::Mat(weights).reshape(1, cvRound(std::sqrt(weights.size()))).convertTo(kernel, CV_32F);
    return
        [kernel](const cv::Mat &in, cv::Mat &out) { cv::filter2D(in, out, -1, kernel, centre, 0, reflect); };
}

/// Makes a filter with signed results give their saturated size in the input's type.
Step absolute(std::function<void(const cv::Mat &in, cv::Mat &out, int depth)> filter) {
    return [filter = std::move(filter), wide = cv::Mat()](const cv::Mat &in, cv::Mat &out) mutable {
        filter(in, wide, in.depth() == CV_8U ? CV_16S : CV_32F);
        if (in.depth() == CV_8U)
            return cv::convertScaleAbs(wide, out);
        if (in.depth() == CV_32F)
            return cv::absdiff(wide, cv::Scalar(), out);
        cv::absdiff(wide, cv::Scalar(), wide);
        wide.convertTo(out, in.depth());
    };
}

Step derivative(int x, int y) {
    return absolute([x, y](const cv::Mat &in, cv::Mat &out, int depth) {
        cv::Sobel(in, out, depth, x, y, 3, 1, 0, reflect);
    });
}

Step sobel(const Stage &stage) {
    if (!stage.chose("direction", "magnitude"))
        return stage.chose("direction", "x") ? derivative(1, 0) : derivative(0, 1);
    return [x = derivative(1, 0), y = derivative(0, 1), down = cv::Mat()](const cv::Mat &in,
                                                                          cv::Mat &out) mutable {
        x(in, out);
        y(in, down);
        cv::add(out, down, out);
    };
}

Step laplacian(const Stage &) {
    return absolute(
        [](const cv::Mat &in, cv::Mat &out, int depth) { cv::Laplacian(in, out, depth, 1, 1, 0, reflect); });
}

Step canny(const Stage &stage) {
    stage.require(stage.input.type == TW_U8, "on u8");
    return [low = stage.number("low"), high = stage.number("high")](const cv::Mat &in, cv::Mat &out) {
        cv::Canny(in, out, low, high);
    };
}

template <cv::MorphTypes operation>
Step morphology(const Stage &stage) {
    const int shape = stage.chose("shape", "ellipse") ? cv::MORPH_ELLIPSE
                      : stage.chose("shape", "cross") ? cv::MORPH_CROSS
                                                      : cv::MORPH_RECT;
    return [element = cv::getStructuringElement(shape, stage.square("size")),
            iterations = stage.integer("iterations")](const cv::Mat &in, cv::Mat &out) {
        cv::morphologyEx(in, out, operation, element, centre, iterations,
                         cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
    };
}

Step adaptiveThreshold(const Stage &stage) {
    stage.require(stage.input.type == TW_U8, "on u8");
    Step plane = [size = stage.integer("size"), offset = stage.number("offset")](const cv::Mat &in,
                                                                                 cv::Mat &out) {
        cv::adaptiveThreshold(in, out, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, size, offset);
    };
    if (stage.channelCount() == 1)
        return plane;
    return [plane, planes = std::vector<cv::Mat>(),
            results = std::vector<cv::Mat>(stage.channelCount())](const cv::Mat &in, cv::Mat &out) mutable {
        cv::split(in, planes);
        for (size_t c = 0; c < planes.size(); ++c)
            plane(planes[c], results[c]);
        cv::merge(results, out);
    };
}

} // namespace

Operators filterOperators() {
    return {{"gaussian", gaussian},
            {"box", box},
            {"median", median},
            {"bilateral", bilateral},
            {"nlmeans", nlmeans},
            {"unsharp", unsharp},
            {"convolve", convolve},
            {"sobel", sobel},
            {"laplacian", laplacian},
            {"canny", canny},
            {"erode", morphology<cv::MORPH_ERODE>},
            {"dilate", morphology<cv::MORPH_DILATE>},
            {"open", morphology<cv::MORPH_OPEN>},
            {"close", morphology<cv::MORPH_CLOSE>},
            {"tophat", morphology<cv::MORPH_TOPHAT>},
            {"blackhat", morphology<cv::MORPH_BLACKHAT>},
            {"adaptive-threshold", adaptiveThreshold}};
}

} // namespace twinframe::opencv
