// Operators that need the whole frame: histograms, labels and matches.
#include "stage.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cfloat>

namespace twinframe::opencv {
namespace {

void addRow(std::vector<double> &cells, std::initializer_list<double> row) {
    if (cells.size() == row.size() * TW_MAX_TABLE_ROWS)
        throw Failure(TW_ERROR_LIMIT,
                      "the table has more than " + std::to_string(TW_MAX_TABLE_ROWS) + " rows");
    cells.insert(cells.end(), row);
}

Step equalize(const Stage &stage) {
    stage.require(stage.input.type == TW_U8, "on u8");
    return [](const cv::Mat &in, cv::Mat &out) { cv::equalizeHist(in, out); };
}

Step clahe(const Stage &stage) {
    return [filter = cv::createCLAHE(stage.number("clip"), stage.square("tiles"))](
               const cv::Mat &in, cv::Mat &out) { filter->apply(in, out); };
}

class Blobs {
public:
    explicit Blobs(const Stage &stage) : m_minArea(stage.number("min-area")), m_cells(&stage.cells) {}

    void operator()(const cv::Mat &in, cv::Mat &out) {
        const int count =
            cv::connectedComponentsWithStats(asMask(in, m_mask), m_labels, m_stats, m_centroids);
        m_levels.assign(count, 0);
        m_kept.clear();
        for (int label = 1; label < count; ++label) {
            if (m_stats(label, cv::CC_STAT_AREA) < m_minArea)
                continue;
            m_levels[label] = 255;
            const int *top = m_labels[m_stats(label, cv::CC_STAT_TOP)];
            m_kept.push_back(std::find(top + m_stats(label, cv::CC_STAT_LEFT), top + in.cols, label));
        }
        listInRasterOrder();
        paint(out);
    }

private:
    void listInRasterOrder() {
        std::ranges::sort(m_kept);
        m_cells->clear();
        for (const int *first : m_kept) {
            const cv::Vec<double, cv::CC_STAT_MAX> box = cv::Vec<int, cv::CC_STAT_MAX>(m_stats[*first]);
            addRow(*m_cells, {box[cv::CC_STAT_LEFT], box[cv::CC_STAT_TOP], box[cv::CC_STAT_WIDTH],
                              box[cv::CC_STAT_HEIGHT], box[cv::CC_STAT_AREA], m_centroids(*first, 0),
                              m_centroids(*first, 1)});
        }
    }

    void paint(cv::Mat &out) const {
        cv::parallel_for_({0, out.rows}, [&](const cv::Range &rows) {
            for (int y = rows.start; y < rows.end; ++y)
                std::transform(m_labels[y], m_labels[y] + out.cols, out.ptr(y),
                               [levels = m_levels.data()](int label) { return levels[label]; });
        });
    }

    double m_minArea;
    std::vector<double> *m_cells;
    cv::Mat m_mask;
    cv::Mat1i m_labels, m_stats;
    cv::Mat1d m_centroids;
    std::vector<uchar> m_levels;     // by label
    std::vector<const int *> m_kept; // each kept blob's first pixel
};

class Match {
public:
    explicit Match(const Stage &stage)
        : m_pattern(stage.imageLikeInput("template")), m_threshold(stage.number("threshold")),
          m_cells(&stage.cells) {}

    void operator()(const cv::Mat &in, cv::Mat &out) {
        const cv::Mat pattern = matchable(m_pattern(), m_finitePattern);
        const cv::Scalar first = cv::mean(pattern(cv::Rect(0, 0, 1, 1)));
        cv::absdiff(pattern, first, m_spread);
        if (cv::norm(m_spread, cv::NORM_INF) == 0)
            throw Failure(TW_ERROR_RUN, "the template is flat, so it matches nothing");
        cv::matchTemplate(matchable(in, m_finiteImage), pattern, out, cv::TM_CCOEFF_NORMED);
        listPeaks(out, pattern.size());
    }

private:
    /// matchTemplate takes u8 and f32, and one sample that is not finite would spoil every score.
    static cv::Mat matchable(const cv::Mat &image, cv::Mat &scratch) {
        if (image.depth() == CV_8U)
            return image;
        image.convertTo(scratch, CV_32F);
        if (image.depth() == CV_32F) {
            cv::patchNaNs(scratch, 0);
            cv::threshold(scratch, scratch, FLT_MAX, 0, cv::THRESH_TOZERO_INV);
            cv::threshold(scratch, scratch, -FLT_MAX, 0, cv::THRESH_TOZERO);
        }
        return scratch;
    }

    static bool beatsEarlierNeighbours(const cv::Mat1f &scores, cv::Point at) {
        const cv::Point steps[] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
        return std::all_of(std::begin(steps), std::end(steps), [&](cv::Point step) {
            return !(at + step).inside({{}, scores.size()}) || scores(at) > scores(at + step);
        });
    }

    void listPeaks(const cv::Mat1f &scores, cv::Size pattern) {
        const cv::Point radius(std::max(1, pattern.width / 2), std::max(1, pattern.height / 2));
        cv::compare(scores, m_threshold, m_high, cv::CMP_GE);
        cv::findNonZero(m_high, m_candidates);
        m_cells->clear();
        for (const cv::Point &at : m_candidates) {
            if (!beatsEarlierNeighbours(scores, at))
                continue;
            const cv::Rect window(at - radius, at + radius + cv::Point(1, 1));
            double best = 0;
            cv::minMaxLoc(scores(window & cv::Rect({}, scores.size())), nullptr, &best);
            if (scores(at) >= best)
                addRow(*m_cells,
                       {double(at.x), double(at.y), double(pattern.width), double(pattern.height), best});
        }
    }

    Operand m_pattern;
    double m_threshold;
    std::vector<double> *m_cells;
    cv::Mat m_finitePattern, m_finiteImage, m_spread, m_high;
    std::vector<cv::Point> m_candidates;
};

template <typename Work>
Step make(const Stage &stage) {
    return Work(stage);
}

} // namespace

Operators analysisOperators() {
    return {{"equalize", equalize}, {"clahe", clahe}, {"blobs", make<Blobs>}, {"match", make<Match>}};
}

} // namespace twinframe::opencv
