#include "parity/reference.h"

#include "peers/geometry.h"
#include "peers/peers.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace twinframe::test {
namespace {

/// An image as doubles, which goes on past its edges.
class Samples {
public:
    explicit Samples(const Picture &picture, int margin = 0, int border = cv::BORDER_REPLICATE)
        : channels(picture.mat.channels()), size(picture.mat.size()) {
        cv::Mat inner;
        picture.mat.convertTo(inner, CV_64F);
        cv::copyMakeBorder(inner, m_padded, margin, margin, margin, margin, border);
        m_stride = m_padded.cols * channels;
        m_origin = m_padded.ptr<double>(margin, margin);
    }

    double operator()(int x, int y, int c = 0) const { return m_origin[y * m_stride + x * channels + c]; }

    const int channels;
    const cv::Size size;

private:
    cv::Mat m_padded;
    const double *m_origin;
    ptrdiff_t m_stride;
};

struct Job {
    const Planned &planned;
    const Picture &frame;

    double number(const char *name) const {
        return tw_stage_number_for(planned.lastStage(), name, frame.shape.type);
    }
    int radius(const char *name) const { return static_cast<int>(number(name)) / 2; }
    double full() const { return tw_type_full_scale(frame.shape.type); }
    bool whole() const { return frame.shape.type != TW_F32; }

    /// Makes the output from a function of x and y that gives a cv::Scalar.
    template <typename Pixel>
    Picture paint(Pixel pixel) const {
        Picture result(planned.output());
        const int channels = result.mat.channels();
        cv::Mat values(result.mat.size(), CV_64FC(channels));
        for (int y = 0; y < values.rows; ++y)
            for (int x = 0; x < values.cols; ++x) {
                const cv::Scalar value = pixel(x, y);
                std::copy_n(value.val, channels, values.ptr<double>(y, x));
            }
        values.convertTo(result.mat, result.mat.depth());
        return result;
    }

    /// The same from a function of x, y and the channel.
    template <typename Sample>
    Picture paintChannels(Sample sample) const {
        return paint([&, channels = tw_channel_count(planned.output().channels)](int x, int y) {
            cv::Scalar value;
            for (int c = 0; c < channels; ++c)
                value[c] = sample(x, y, c);
            return value;
        });
    }
};

template <typename Visit>
void forWindow(int radius, Visit visit) {
    for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx)
            visit(dx, dy);
}

template <typename Weight>
cv::Scalar weightedMean(const Samples &in, cv::Point at, int radius, Weight weightAt) {
    cv::Scalar sum;
    double total = 0;
    forWindow(radius, [&](int dx, int dy) {
        const double weight = weightAt(dx, dy);
        total += weight;
        for (int c = 0; c < in.channels; ++c)
            sum[c] += weight * in(at.x + dx, at.y + dy, c);
    });
    return sum * (1 / total);
}

Picture median(const Job &job) {
    const int radius = job.radius("size");
    const Samples in(job.frame, radius);
    std::vector<double> window;
    return job.paintChannels([&](int x, int y, int c) {
        window.clear();
        forWindow(radius, [&](int dx, int dy) { window.push_back(in(x + dx, y + dy, c)); });
        const auto middle = window.begin() + static_cast<ptrdiff_t>(window.size() / 2);
        std::nth_element(window.begin(), middle, window.end());
        return *middle;
    });
}

Picture bilateral(const Job &job) {
    const int radius = std::max(1, job.radius("size"));
    const double color = job.number("color"), space = job.number("space");
    const Samples in(job.frame, radius, cv::BORDER_REFLECT_101);
    return job.paint([&](int x, int y) {
        return weightedMean(in, {x, y}, radius, [&](int dx, int dy) {
            double unlike = 0;
            for (int c = 0; c < in.channels; ++c)
                unlike += std::abs(in(x + dx, y + dy, c) - in(x, y, c)) / color;
            const int squared = dx * dx + dy * dy;
            return squared > radius * radius ? 0
                                             : std::exp(-(unlike * unlike + squared / (space * space)) / 2);
        });
    });
}

/// For each pixel, the sum over its patch of the squared differences from the pixels `offset` away.
cv::Mat1d patchDistances(const Samples &in, int radius, cv::Point offset) {
    cv::Mat1d squares(in.size + cv::Size(2 * radius, 2 * radius), 0.0), sums;
    for (int y = -radius; y < in.size.height + radius; ++y)
        for (int x = -radius; x < in.size.width + radius; ++x)
            for (int c = 0; c < in.channels; ++c)
                squares(y + radius, x + radius) +=
                    std::pow(in(x, y, c) - in(x + offset.x, y + offset.y, c), 2);
    cv::integral(squares, sums, CV_64F);
    const int side = 2 * radius + 1;
    cv::Mat1d distances(in.size);
    for (int y = 0; y < in.size.height; ++y)
        for (int x = 0; x < in.size.width; ++x)
            distances(y, x) = sums(y + side, x + side) - sums(y + side, x) - sums(y, x + side) + sums(y, x);
    return distances;
}

Picture nlmeans(const Job &job) {
    const int patch = job.radius("patch"), search = job.radius("search");
    const Samples in(job.frame, patch + search, cv::BORDER_REFLECT_101);
    const double scale = std::pow(job.number("strength") * job.number("patch"), 2) * in.channels;
    std::vector<cv::Mat1d> distances;
    forWindow(search, [&](int dx, int dy) { distances.push_back(patchDistances(in, patch, {dx, dy})); });
    return job.paint([&](int x, int y) {
        return weightedMean(in, {x, y}, search, [&](int dx, int dy) {
            const double unlike = distances[(dy + search) * (2 * search + 1) + dx + search](y, x) / scale;
            return unlike > std::log(1000) ? 0 : std::exp(-unlike);
        });
    });
}

Picture separable(const Picture &frame, const cv::Mat &weights) {
    Picture result(frame.shape);
    cv::Mat values;
    frame.mat.convertTo(values, CV_64F);
    cv::sepFilter2D(values.clone(), values, CV_64F, weights, weights);
    values.convertTo(result.mat, result.mat.depth());
    return result;
}

Picture gaussian(const Job &job) {
    return separable(job.frame, cv::getGaussianKernel(2 * job.radius("size") + 1, job.number("sigma")));
}

Picture box(const Job &job) {
    return separable(job.frame, cv::Mat1d(2 * job.radius("size") + 1, 1, 1 / job.number("size")));
}

Picture unsharp(const Job &job) {
    const double sigma = job.number("sigma"), amount = job.number("amount");
    const Samples in(job.frame),
        blur(separable(job.frame, cv::getGaussianKernel(cvRound(8 * sigma + 1) | 1, sigma)));
    return job.paintChannels(
        [&](int x, int y, int c) { return in(x, y, c) + amount * (in(x, y, c) - blur(x, y, c)); });
}

/// As with integers, the mean is in the image's type, which settles a sample that ties with it: floats are
/// rounded after each direction.
Picture floatAdaptiveThreshold(const Job &job, int size, float offset) {
    cv::Mat means = job.frame.mat.clone(), sums;
    for (const cv::Size window : {cv::Size(1, size), cv::Size(size, 1)}) {
        means.convertTo(sums, CV_64F);
        cv::boxFilter(sums, sums, CV_64F, window, {-1, -1}, true, cv::BORDER_REPLICATE);
        sums.convertTo(means, CV_32F);
    }
    return job.paintChannels([&](int x, int y, int c) {
        return job.frame.mat.ptr<float>(y, x)[c] - means.ptr<float>(y, x)[c] > -offset ? job.full() : 0;
    });
}

Picture adaptiveThreshold(const Job &job) {
    const int size = static_cast<int>(job.number("size"));
    const double offset = job.number("offset");
    if (!job.whole())
        return floatAdaptiveThreshold(job, size, static_cast<float>(offset));
    const Samples in(job.frame);
    cv::Mat sums;
    job.frame.mat.convertTo(sums, CV_64F);
    cv::boxFilter(sums, sums, CV_64F, {size, size}, {-1, -1}, false, cv::BORDER_REPLICATE);
    return job.paintChannels([&](int x, int y, int c) {
        const double mean = sums.ptr<double>(y, x)[c] / (size * size);
        return in(x, y, c) > std::round(mean) - std::ceil(offset) ? job.full() : 0;
    });
}

/// Of the channel that changes most.
cv::Vec2d gradient(const Samples &in, int x, int y) {
    cv::Vec2d steepest;
    for (int c = 0; c < in.channels; ++c) {
        cv::Vec2d slope;
        forWindow(1, [&](int dx, int dy) {
            slope += cv::Vec2d(dx, dy) * ((dx && dy ? 1 : 2) * in(x + dx, y + dy, c));
        });
        if (std::abs(slope[0]) + std::abs(slope[1]) > std::abs(steepest[0]) + std::abs(steepest[1]))
            steepest = slope;
    }
    return steepest;
}

/// Which of two equal neighbours wins, and the tangent of 22.5 degrees in 15 bits, are OpenCV's.
bool isRidge(const cv::Mat1d &magnitude, cv::Point at, const cv::Vec2d &slope) {
    const double across = std::abs(slope[0]), down = std::abs(slope[1]), tangent = 13573.0 / 32768;
    const cv::Point step = down < across * tangent ? cv::Point(1, 0)
                           : down > across * (tangent + 2)
                               ? cv::Point(0, 1)
                               : cv::Point((slope[0] < 0) != (slope[1] < 0) ? -1 : 1, 1);
    const double here = magnitude(at), next = magnitude(at + step);
    return here > magnitude(at - step) && (step.x && step.y ? here > next : here >= next);
}

Picture canny(const Job &job) {
    const Samples in(job.frame, 1);
    const cv::Point corner(1, 1);
    const double low = std::min(job.number("low"), job.number("high")),
                 high = std::max(job.number("low"), job.number("high"));
    cv::Mat2d slopes(in.size);
    cv::Mat1d magnitude(in.size + cv::Size(2, 2), 0.0);
    for (auto slope = slopes.begin(); slope != slopes.end(); ++slope) {
        *slope = gradient(in, slope.pos().x, slope.pos().y);
        magnitude(slope.pos() + corner) = std::abs((*slope)[0]) + std::abs((*slope)[1]);
    }
    cv::Mat1b edges(in.size, 0);
    for (auto slope = slopes.begin(); slope != slopes.end(); ++slope)
        edges(slope.pos()) =
            magnitude(slope.pos() + corner) > low && isRidge(magnitude, slope.pos() + corner, *slope);
    for (auto edge = edges.begin(); edge != edges.end(); ++edge)
        if (*edge == 1 && magnitude(edge.pos() + corner) > high)
            cv::floodFill(edges, edge.pos(), 255, nullptr, 0, 0, 8);
    return {edges == 255};
}

Picture equalize(const Job &job) {
    const Samples in(job.frame);
    std::vector<double> upTo(static_cast<size_t>(job.full()) + 1);
    for (const ushort level : cv::Mat1w(job.frame.mat))
        ++upTo[level];
    const double darkest = *std::ranges::find_if(upTo, [](double count) { return count > 0; });
    std::partial_sum(upTo.begin(), upTo.end(), upTo.begin());
    return job.paintChannels([&](int x, int y, int) {
        const double others = upTo.back() - darkest;
        // In single precision, as equalizeHist defines it.
        const auto passed = static_cast<float>(upTo[static_cast<size_t>(in(x, y))] - darkest);
        return others == 0 ? in(x, y) : passed * static_cast<float>(job.full() / others);
    });
}

Picture demosaic(const Job &job) {
    const Samples in(job.frame);
    const tw_stage *stage = job.planned.lastStage();
    const char *pattern = stage->op->parameters[0].choices[stage->arguments[0].choice];
    return job.paintChannels([&](int x, int y, int c) {
        x = std::clamp(x, 1, in.size.width - 2);
        y = std::clamp(y, 1, in.size.height - 2);
        const auto holds = [&](int dx, int dy) {
            return pattern[(y + dy) % 2 * 2 + (x + dx) % 2] == "rgb"[c];
        };
        return holds(0, 0) ? in(x, y) : weightedMean(in, {x, y}, 1, holds)[0];
    });
}

/// Hue in sixths of the circle, saturation from 0 to 1.
cv::Scalar hsvOf(const cv::Scalar &rgb) {
    const int top = static_cast<int>(std::max_element(rgb.val, rgb.val + 3) - rgb.val);
    const double chroma = rgb[top] - *std::min_element(rgb.val, rgb.val + 3);
    if (chroma == 0)
        return {0, 0, rgb[top]};
    return {std::fmod(6 + 2 * top + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma, 6),
            chroma / std::abs(rgb[top]), rgb[top]};
}

cv::Scalar rgbOf(double sixths, double saturation, double value) {
    const auto channel = [&](double start) {
        const double along = std::fmod(start + sixths, 6);
        return value * (1 - saturation * std::clamp(std::min(along, 4 - along), 0.0, 1.0));
    };
    return {channel(5), channel(3), channel(1)};
}

Picture color(const Job &job) {
    const Samples in(job.frame);
    const tw_channels from = job.frame.shape.channels, to = job.planned.output().channels;
    const double sixth = job.whole() ? 30 * 256 : 60, neutral = job.whole() ? 32768 : 0.5;
    return job.paint([&](int x, int y) {
        cv::Scalar p(in(x, y), in(x, y, 1 % in.channels), in(x, y, 2 % in.channels));
        if (from == to)
            return p;
        if (tw_is_blue_first(from))
            std::swap(p[0], p[2]);
        else if (from == TW_HSV)
            p = rgbOf(p[0] / sixth, p[1] / job.full(), p[2]);
        else if (from == TW_YCRCB)
            p = cv::Scalar(1, 1, 1) * p[0] + cv::Scalar(1.403, -0.714, 0) * (p[1] - neutral) +
                cv::Scalar(0, -0.344, 1.773) * (p[2] - neutral);
        const double luma = p.dot({0.299, 0.587, 0.114});
        if (to == TW_YCRCB)
            return cv::Scalar(luma, 0.713 * (p[0] - luma) + neutral, 0.564 * (p[2] - luma) + neutral);
        return to == TW_HSV ? hsvOf(p).mul({sixth, job.full(), 1}) : p;
    });
}

/// Keys' cubic with OpenCV's a = -0.75, or a tent.
double resizeWeight(double distance, bool cubic) {
    const double d = std::abs(distance);
    if (!cubic)
        return std::max(0.0, 1 - d);
    return d < 1 ? 1.25 * d * d * d - 2.25 * d * d + 1 : d < 2 ? -0.75 * (d - 1) * (d - 2) * (d - 2) : 0;
}

cv::Scalar resized(const Samples &in, cv::Size size, cv::Point at, bool cubic) {
    const double x = (at.x + 0.5) * in.size.width / size.width - 0.5,
                 y = (at.y + 0.5) * in.size.height / size.height - 0.5;
    const cv::Point nearest(cvRound(x), cvRound(y));
    return weightedMean(in, nearest, cubic ? 2 : 1, [&](int dx, int dy) {
        return resizeWeight(nearest.x + dx - x, cubic) * resizeWeight(nearest.y + dy - y, cubic);
    });
}

Picture resize(const Job &job) {
    const Samples in(job.frame, 3);
    const cv::Size size(job.planned.output().width, job.planned.output().height);
    const bool cubic = tw_stage_chose(job.planned.lastStage(), "method", "cubic");
    return job.paint([&](int x, int y) { return resized(in, size, {x, y}, cubic); });
}

/// The picture from here, on OpenCV's bars.
Picture letterbox(const Job &job) {
    tw_peer_rect parts[TW_LETTERBOX_PARTS];
    tw_peer_letterbox(job.frame.shape, job.planned.output(), parts);
    const cv::Rect inner(parts[0].x, parts[0].y, parts[0].width, parts[0].height);
    const Planned scaling(QString("resize width=%1 height=%2").arg(inner.width).arg(inner.height),
                          job.frame.shape);
    Picture result = Runner(job.planned, tw_opencv_engine(), withThreads(1)).run(job.frame).picture;
    resize({scaling, job.frame}).mat.copyTo(result.mat(inner));
    return result;
}

Picture match(const Job &job) {
    const Picture stored = job.planned.lastStage()->arguments[0].image == 0 ? job.frame : job.planned.file(0);
    const Samples in(job.frame), pattern(stored);
    return job.paint([&](int x, int y) {
        double product = 0, windowEnergy = 0, patternEnergy = 0;
        for (int c = 0; c < in.channels; ++c) {
            // Measured from the first sample, so that a flat window has exactly no energy.
            double a = 0, b = 0, ab = 0, aa = 0, bb = 0;
            for (int dy = 0; dy < pattern.size.height; ++dy)
                for (int dx = 0; dx < pattern.size.width; ++dx) {
                    const double seen = in(x + dx, y + dy, c) - in(x, y, c),
                                 wanted = pattern(dx, dy, c) - pattern(0, 0, c);
                    a += seen;
                    b += wanted;
                    ab += seen * wanted;
                    aa += seen * seen;
                    bb += wanted * wanted;
                }
            product += ab - a * b / pattern.size.area();
            windowEnergy += aa - a * a / pattern.size.area();
            patternEnergy += bb - b * b / pattern.size.area();
        }
        return cv::Scalar(windowEnergy > 0 ? product / std::sqrt(windowEnergy * patternEnergy) : 0);
    });
}

} // namespace

Picture plainReference(const Planned &planned, const Picture &frame) {
    static const std::map<QString, Picture (*)(const Job &)> references = {
        {"median", median},       {"resize", resize},     {"letterbox", letterbox},
        {"gaussian", gaussian},   {"box", box},           {"unsharp", unsharp},
        {"bilateral", bilateral}, {"nlmeans", nlmeans},   {"adaptive-threshold", adaptiveThreshold},
        {"canny", canny},         {"equalize", equalize}, {"demosaic", demosaic},
        {"color", color},         {"match", match}};
    const auto found = references.find(planned.lastStage()->op->name);
    if (found == references.end())
        throw Failure(planned.subject() + ": neither OpenCV nor a plain reference has it");
    return found->second({planned, frame});
}

Table peaksOf(const Planned &planned, const Picture &scores) {
    const cv::Mat1f map = scores.mat;
    const tw_shape pattern = planned.shape(tw_stage_argument(planned.lastStage(), "template")->image);
    const auto threshold = static_cast<float>(tw_stage_number(planned.lastStage(), "threshold"));
    const int reachX = std::max(1, pattern.width / 2), reachY = std::max(1, pattern.height / 2);
    Table peaks;
    for (int y = 0; y < map.rows; ++y)
        for (int x = 0; x < map.cols; ++x) {
            bool isPeak = map(y, x) >= threshold;
            for (int v = std::max(0, y - reachY); isPeak && v <= std::min(map.rows - 1, y + reachY); ++v)
                for (int u = std::max(0, x - reachX); isPeak && u <= std::min(map.cols - 1, x + reachX);
                     ++u) {
                    const bool earlierNeighbour =
                        (v == y - 1 && std::abs(u - x) <= 1) || (v == y && u == x - 1);
                    isPeak = earlierNeighbour ? map(y, x) > map(v, u) : map(y, x) >= map(v, u);
                }
            if (isPeak)
                peaks.push_back({1.0 * x, 1.0 * y, 1.0 * pattern.width, 1.0 * pattern.height, map(y, x)});
        }
    return peaks;
}

} // namespace twinframe::test
