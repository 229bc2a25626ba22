// Operators that move pixels.
#include "stage.h"

#include "peers/geometry.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include <climits>

namespace twinframe::opencv {
namespace {

Step resize(const Stage &stage) {
    const int method = stage.chose("method", "nearest") ? cv::INTER_NEAREST
                       : stage.chose("method", "cubic") ? cv::INTER_CUBIC
                       : stage.chose("method", "area")  ? cv::INTER_AREA
                                                        : cv::INTER_LINEAR;
    return [method](const cv::Mat &in, cv::Mat &out) { cv::resize(in, out, out.size(), 0, 0, method); };
}

Step letterbox(const Stage &stage) {
    tw_peer_rect parts[TW_LETTERBOX_PARTS];
    tw_peer_letterbox(stage.input, stage.output, parts);
    std::vector<cv::Rect> rects;
    for (const tw_peer_rect &part : parts)
        if (part.width > 0 && part.height > 0)
            rects.emplace_back(part.x, part.y, part.width, part.height);
    cv::Scalar fill = stage.perChannel("fill", {}, stage.output.channels);
    fill[3] = stage.fullScale();
    return [rects, fill](const cv::Mat &in, cv::Mat &out) {
        cv::resize(in, out(rects[0]), rects[0].size());
        for (size_t bar = 1; bar < rects.size(); ++bar)
            out(rects[bar]).setTo(fill);
    };
}

Step crop(const Stage &stage) {
    const cv::Rect region(stage.integer("x"), stage.integer("y"), stage.output.width, stage.output.height);
    return [region](const cv::Mat &in, cv::Mat &out) {
        // A header of its own, since not every function can be told to stay inside a submatrix.
        out = cv::Mat(region.size(), in.type(), in(region).data, in.step);
    };
}

Step flip(const Stage &stage) {
    const int code = stage.chose("axis", "horizontal") ? 1 : stage.chose("axis", "vertical") ? 0 : -1;
    return [code](const cv::Mat &in, cv::Mat &out) { cv::flip(in, out, code); };
}

void requireShortSides(const Stage &stage) {
    stage.require(std::max({stage.input.width, stage.input.height, stage.output.width, stage.output.height}) <
                      SHRT_MAX,
                  "for sides under 32767");
}

Step warping(const Stage &stage, const cv::Mat &matrix) {
    requireShortSides(stage);
    if (matrix.rows == 2)
        return [matrix](const cv::Mat &in, cv::Mat &out) { cv::warpAffine(in, out, matrix, out.size()); };
    return [matrix](const cv::Mat &in, cv::Mat &out) { cv::warpPerspective(in, out, matrix, out.size()); };
}

Step rotate(const Stage &stage) {
    const int turns = tw_peer_quarter_turns(stage.number("degrees"));
    if (turns == 0)
        return passThrough;
    if (turns > 0)
        return [code = cv::ROTATE_90_CLOCKWISE + turns - 1](const cv::Mat &in, cv::Mat &out) {
            cv::rotate(in, out, code);
        };
    cv::Mat1d matrix(2, 3);
    tw_peer_rotation(stage.input, stage.output, stage.number("degrees"), matrix[0]);
    return warping(stage, matrix);
}

Step warp(const Stage &stage) {
    const cv::Mat numbers(stage.list("matrix"), true);
    return warping(stage, numbers.reshape(1, numbers.rows / 3));
}

Step undistort(const Stage &stage) {
    requireShortSides(stage);
    const std::vector<double> given = stage.list("camera");
    const tw_peer_camera lens = tw_peer_camera_of(stage.input, given.data(), static_cast<int>(given.size()));
    const cv::Matx33d camera(lens.fx, lens.skew, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1);
    cv::Mat pixels, fractions;
    cv::initUndistortRectifyMap(camera, stage.list("distortion"), cv::noArray(), camera,
                                {stage.input.width, stage.input.height}, CV_16SC2, pixels, fractions);
    return [pixels, fractions](const cv::Mat &in, cv::Mat &out) {
        cv::remap(in, out, pixels, fractions, cv::INTER_LINEAR);
    };
}

Step demosaic(const Stage &stage) {
    stage.require(stage.input.type != TW_F32, "on u8 and u16");
    // OpenCV names a pattern after the second row's second and third samples.
    const int code = stage.chose("pattern", "rggb")   ? cv::COLOR_BayerBG2RGB
                     : stage.chose("pattern", "bggr") ? cv::COLOR_BayerRG2RGB
                     : stage.chose("pattern", "grbg") ? cv::COLOR_BayerGB2RGB
                                                      : cv::COLOR_BayerGR2RGB;
    return [code](const cv::Mat &in, cv::Mat &out) { cv::demosaicing(in, out, code); };
}

} // namespace

Operators transformOperators() {
    return {{"resize", resize}, {"letterbox", letterbox}, {"crop", crop},           {"flip", flip},
            {"rotate", rotate}, {"warp", warp},           {"undistort", undistort}, {"demosaic", demosaic}};
}

} // namespace twinframe::opencv
