// The stages that read a network's output.
#include "stage.h"

#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cfloat>
#include <numeric>

namespace twinframe::opencv {
namespace {

Step classify(const Stage &stage) {
    const bool always = stage.chose("softmax", "yes"),
               never = stage.chose("softmax", "no") || (!always && stage.input.width == 1);
    return [always, never, top = std::min(stage.integer("top"), stage.input.width), cells = &stage.cells,
            order = std::vector<int>(stage.input.width),
            scores = cv::Mat1d()](const cv::Mat &in, cv::Mat &out) mutable {
        out = in;
        in.convertTo(scores, CV_64F);
        // sortIdx leaves the order of equals open.
        const auto key = [&](int i) {
            return std::tuple(!std::isnan(scores(i)), std::isnan(scores(i)) ? 0 : scores(i), -i);
        };
        std::iota(order.begin(), order.end(), 0);
        std::partial_sort(order.begin(), order.begin() + top, order.end(),
                          [&](int a, int b) { return key(a) > key(b); });
        const bool areProbabilities = cv::checkRange(scores, true, nullptr, 0, 1 + DBL_EPSILON) &&
                                      std::abs(cv::sum(scores)[0] - 1) <= 0.01;
        if (always || (!never && !areProbabilities)) {
            cv::exp(scores - scores(order[0]), scores);
            scores /= cv::sum(scores)[0];
        }
        cells->clear();
        for (int place = 0; place < top; ++place)
            cells->insert(cells->end(), {place + 1.0, double(order[place]), scores(order[place])});
    };
}

class Detect {
public:
    explicit Detect(const Stage &stage)
        : m_threshold(float(stage.number("threshold"))), m_overlap(float(stage.number("overlap"))),
          m_place(stage.placement(true)), m_hasCorners(stage.chose("layout", "yolov10")),
          m_cells(&stage.cells) {
        const auto [shorter, longer] = std::minmax(stage.input.width, stage.input.height);
        m_transposes = !m_hasCorners && (shorter < 5 ? longer : shorter) != stage.input.width;
        m_hasPresence = stage.chose("layout", "yolov5") || (stage.chose("layout", "auto") && !m_transposes);
        if (const char *const *labels = stage.labels())
            for (m_classLimit = 0; labels[m_classLimit];)
                ++m_classLimit;
    }

    void operator()(const cv::Mat &in, cv::Mat &out) {
        if (m_transposes)
            cv::transpose(in, m_rows);
        else
            m_rows = in;
        m_found.clear();
        for (int row = 0; row < m_rows.rows; ++row)
            read(row);
        suppress();
        if (m_kept.size() > TW_MAX_DETECTIONS)
            throw Failure(TW_ERROR_LIMIT, "detect: found over " + std::to_string(TW_MAX_DETECTIONS) +
                                              " boxes; raise the threshold");
        m_cells->clear();
        out = 0;
        const int lineWidth = std::clamp(std::max(out.cols, out.rows) / 480, 2, 16);
        for (const Found &found : m_kept) {
            const cv::Rect2d box = inFrame(found.box);
            m_cells->insert(m_cells->end(),
                            {box.x, box.y, box.width, box.height, found.score, double(found.kind)});
            cv::Rect line = cv::Rect(cv::Point(cvFloor(box.x), cvFloor(box.y)),
                                     cv::Point(cvCeil(box.br().x - 1e-9), cvCeil(box.br().y - 1e-9))) &
                            cv::Rect({}, out.size());
            for (int i = 0; i < lineWidth && !line.empty();
                 ++i, line += cv::Point(1, 1), line -= cv::Size(2, 2))
                cv::rectangle(out, line, 255);
        }
    }

private:
    struct Found {
        cv::Rect2d box;
        float score;
        int kind, row;
    };

    cv::Rect2d inFrame(const cv::Rect2d &box) const {
        const tw_placement &p = m_place;
        return cv::Rect2d(p.x + box.x * p.scale_x, p.y + box.y * p.scale_y, box.width * p.scale_x,
                          box.height * p.scale_y) &
               cv::Rect2d(cv::Point2d(p.left, p.top), cv::Point2d(p.right, p.bottom));
    }

    void read(int row) {
        const float *numbers = m_rows[row];
        Found found{{numbers[0], numbers[1], numbers[2], numbers[3]},
                    m_hasCorners || m_hasPresence ? numbers[4] : 1,
                    0,
                    row};
        if ((m_hasCorners || m_hasPresence) && !(found.score > m_threshold))
            return;
        if (m_hasCorners) {
            found.box -= cv::Size2d(found.box.tl());
            found.kind = numbers[5] >= 0 && numbers[5] < float(m_classLimit) ? int(numbers[5]) : -1;
        } else {
            const float *scores = numbers + (m_hasPresence ? 5 : 4),
                        *best = std::max_element(scores, numbers + m_rows.cols);
            found.box -= cv::Point2d(found.box.size() / 2.0);
            found.score *= *best;
            found.kind = int(best - scores);
        }
        if (found.score > m_threshold && found.kind >= 0 &&
            std::isfinite(found.box.br().x + found.box.br().y) && !inFrame(found.box).empty())
            m_found[found.kind].push_back(found);
    }

    void suppress() {
        m_kept.clear();
        for (const auto &[kind, ofKind] : m_found) {
            std::vector<cv::Rect2d> boxes;
            std::vector<float> scores;
            std::vector<int> kept;
            for (const Found &found : ofKind) {
                boxes.push_back(found.box);
                scores.push_back(found.score);
            }
            cv::dnn::NMSBoxes(boxes, scores, 0, m_overlap, kept);
            for (const int index : kept)
                m_kept.push_back(ofKind[index]);
        }
        std::ranges::sort(m_kept, [](const Found &a, const Found &b) {
            return std::pair(b.score, a.row) < std::pair(a.score, b.row);
        });
    }

    float m_threshold, m_overlap;
    tw_placement m_place;
    bool m_hasCorners, m_hasPresence = false, m_transposes = false;
    int m_classLimit = 1 << 24;
    std::vector<double> *m_cells;
    cv::Mat1f m_rows;
    std::map<int, std::vector<Found>> m_found; // by class
    std::vector<Found> m_kept;
};

Step segment(const Stage &stage) {
    const bool last = !stage.input.planar || stage.network().input.channels_last;
    const int classes = stage.input.planar ? stage.input.axes.sizes[last ? 3 : 1] : 3;
    return [last, classes, chosen = stage.integer("class"), highest = cv::Mat(), plane = cv::Mat(),
            better = cv::Mat(), dense = cv::Mat()](const cv::Mat &in, cv::Mat &out) mutable {
        if (last)
            in.copyTo(dense);
        highest.create(out.size(), CV_32F);
        highest = -INFINITY;
        out = 0;
        for (int kind = 0; kind < classes; ++kind) {
            if (last)
                cv::extractChannel(dense.reshape(classes, out.rows), plane, kind);
            else
                plane = in.rowRange(kind * out.rows, (kind + 1) * out.rows);
            cv::compare(plane, highest, better, cv::CMP_GT);
            plane.copyTo(highest, better);
            out.setTo(kind, better);
        }
        if (chosen >= 0)
            cv::compare(out, chosen, out, cv::CMP_EQ);
    };
}

/// At least one pixel.
cv::Range rounded(double from, double to, int size) {
    const int first = std::clamp(cvRound(from), 0, size - 1);
    return {first, std::clamp(cvRound(to), first + 1, size)};
}

Step toFrame(const Stage &stage) {
    const tw_placement p = stage.placement(false);
    const bool isWhole = stage.input.type != TW_F32 && stage.input.channels == TW_GRAY;
    const int method = stage.chose("method", "nearest") || (stage.chose("method", "auto") && isWhole)
                           ? cv::INTER_NEAREST
                           : cv::INTER_LINEAR;
    return [p, method](const cv::Mat &in, cv::Mat &out) {
        const cv::Mat shown = in(rounded((p.top - p.y) / p.scale_y, (p.bottom - p.y) / p.scale_y, in.rows),
                                 rounded((p.left - p.x) / p.scale_x, (p.right - p.x) / p.scale_x, in.cols));
        const cv::Mat seen = out(rounded(p.top, p.bottom, out.rows), rounded(p.left, p.right, out.cols));
        if (seen.size() != out.size())
            out = cv::Scalar::all(0);
        cv::resize(shown, seen, seen.size(), 0, 0, method);
    };
}

Step detect(const Stage &stage) {
    return Detect(stage);
}

} // namespace

Operators readerOperators() {
    return {{"classify", classify}, {"detect", detect}, {"segment", segment}, {"to-frame", toFrame}};
}

} // namespace twinframe::opencv
