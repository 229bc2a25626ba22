#include "support/picture.h"

#include "media/mat_view.h"
#include "support/check.h"

#include <opencv2/imgproc.hpp>

#include <cmath>
#include <cstring>
#include <utility>

namespace twinframe::test {
namespace {

cv::Scalar anyColor(cv::RNG &random) {
    cv::Scalar color;
    for (double &level : color.val)
        level = random.uniform(0, 65536);
    return color;
}

void paintNoise(cv::Mat &canvas, cv::RNG &random) {
    random.fill(canvas, cv::RNG::UNIFORM, 0, 65536);
}

void paintSmooth(cv::Mat &canvas, cv::RNG &random) {
    cv::Mat coarse(canvas.rows / 24 + 2, canvas.cols / 24 + 2, canvas.type());
    paintNoise(coarse, random);
    cv::resize(coarse, canvas, canvas.size());
    for (size_t count = canvas.total() / 1500 + 1; count > 0; --count) {
        const cv::Point at{random.uniform(0, canvas.cols), random.uniform(0, canvas.rows)};
        const int reach = random.uniform(1, 24);
        if (count % 3 == 0)
            cv::circle(canvas, at, reach, anyColor(random), 2);
        else if (count % 3 == 1)
            cv::rectangle(canvas, at, at + cv::Point(reach, 24 / reach), anyColor(random), cv::FILLED);
        else
            cv::circle(canvas, at, reach / 8, anyColor(random), cv::FILLED);
    }
}

void paintMixed(cv::Mat &canvas, cv::RNG &random) {
    paintSmooth(canvas, random);
    for (int count = 0; count < 12; ++count) {
        const cv::Point at{random.uniform(-8, canvas.cols), random.uniform(-8, canvas.rows)};
        const cv::Rect area = cv::Rect(at, canvas.size() / 4 + cv::Size(1, 1)) & cv::Rect({}, canvas.size());
        if (area.empty())
            continue;
        cv::Mat patch = canvas(area);
        if (count % 2)
            paintNoise(patch, random);
        else
            patch = count % 3 ? cv::Scalar::all(count % 4 ? 0 : 65535) : anyColor(random);
    }
}

double hueCircle(tw_type type) {
    return type == TW_U8 ? 180 : type == TW_U16 ? 180 * 256 : 360;
}

double distance(double a, double b, double circle) {
    if (a == b || (std::isnan(a) && std::isnan(b)))
        return 0;
    if (!std::isfinite(a) || !std::isfinite(b))
        return INFINITY;
    return circle > 0 ? std::abs(std::remainder(a - b, circle)) : std::abs(a - b);
}

} // namespace

Picture::Picture(tw_shape of) : shape(of), mat(tw_shape_rows(of), of.width, matType(of)) {}

Picture::Picture(cv::Mat pixels, tw_channels channels)
    : shape(imageView(pixels, channels).shape), mat(std::move(pixels)) {}

tw_image Picture::view() const {
    return {mat.data, mat.step[0], shape, TW_HOST};
}

Picture makePicture(tw_shape shape, Content content, int seed) {
    cv::RNG random(0x9E3779B97F4A7C15ULL * (seed + 1));
    cv::Mat canvas(shape.height, shape.width, CV_16UC(tw_channel_count(shape.channels)), anyColor(random));
    if (content == Content::Noise)
        paintNoise(canvas, random);
    else if (content == Content::Smooth)
        paintSmooth(canvas, random);
    else if (content == Content::Mixed)
        paintMixed(canvas, random);

    Picture picture(shape);
    const double scale = shape.type == TW_F32 ? 1.0 / 65536 : tw_type_full_scale(shape.type) / 65535;
    canvas.convertTo(picture.mat, picture.mat.depth(), scale);
    if (shape.channels == TW_HSV) {
        const double hueScale =
            shape.type == TW_F32 ? 360 : (hueCircle(shape.type) - 1) / tw_type_full_scale(shape.type);
        cv::multiply(picture.mat, cv::Scalar(hueScale, 1, 1), picture.mat);
    }
    return picture;
}

tw_shape shapeOf(cv::Size size, tw_type type, tw_channels channels) {
    return {size.width, size.height, type, channels, false};
}

std::vector<tw_type> allTypes() {
    return {TW_U8, TW_U16, TW_F32};
}

std::vector<tw_channels> allChannels() {
    return {TW_GRAY, TW_RGB, TW_RGBA, TW_BGR, TW_BGRA, TW_HSV, TW_YCRCB};
}

QString describe(tw_shape shape) {
    return QString::asprintf("%dx%d %s %s%s", shape.width, shape.height, tw_type_name(shape.type),
                             tw_channels_name(shape.channels), shape.planar ? " planar" : "");
}

double rangeOf(const Picture &picture) {
    double range = tw_type_full_scale(picture.shape.type);
    for (int y = 0; y < picture.mat.rows && picture.shape.type == TW_F32; ++y) {
        const float *row = picture.mat.ptr<float>(y);
        for (int i = 0, count = picture.mat.cols * picture.mat.channels(); i < count; ++i)
            if (std::abs(row[i]) > range && std::isfinite(row[i]))
                range = std::abs(row[i]);
    }
    return range;
}

void expectSame(const Picture &actual, const Picture &expected, Tolerance tolerance, const QString &subject) {
    if (!tw_shape_equal(actual.shape, expected.shape))
        throw Failure(subject + ": gave " + describe(actual.shape) + ", expected " +
                      describe(expected.shape));
    const int channels = actual.mat.channels();
    const double circle =
        actual.shape.channels == TW_HSV && !actual.shape.planar ? hueCircle(actual.shape.type) : 0;
    QString first;
    int outliers = 0;
    double largest = 0;
    cv::Mat gotRow, wantedRow;
    for (int y = 0; y < actual.mat.rows; ++y) {
        if (std::memcmp(actual.mat.ptr(y), expected.mat.ptr(y), tw_shape_row_bytes(actual.shape)) == 0)
            continue;
        actual.mat.row(y).convertTo(gotRow, CV_64F);
        expected.mat.row(y).convertTo(wantedRow, CV_64F);
        const double *got = gotRow.ptr<double>(), *wanted = wantedRow.ptr<double>();
        for (int i = 0, count = actual.mat.cols * channels, counted = -1; i < count; ++i) {
            if (std::abs(got[i] - wanted[i]) <= tolerance.levels)
                continue;
            const int x = i / channels, c = i % channels;
            const double gap = distance(got[i], wanted[i], c == 0 ? circle : 0);
            if (gap <= tolerance.levels)
                continue;
            if (outliers == 0)
                first = QString::asprintf("at x=%d y=%d channel %d got %.9g, expected %.9g", x, y, c, got[i],
                                          wanted[i]);
            largest = std::max(largest, gap);
            outliers += std::exchange(counted, x) != x;
        }
    }
    if (outliers > tolerance.outliers * static_cast<double>(actual.mat.total()))
        throw Failure(subject + ": " + first +
                      QString::asprintf("; %d of %zu pixels differ by more than %g, at most by %g", outliers,
                                        actual.mat.total(), tolerance.levels, largest));
}

} // namespace twinframe::test
