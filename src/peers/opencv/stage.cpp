#include "stage.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace twinframe::opencv {

Stage::Stage(const tw_plan *plan, int index, const std::vector<cv::Mat> &images, std::vector<double> &table,
             NetworkTarget &networks)
    : input(tw_plan_shape(plan, tw_pipeline_stage(tw_plan_pipeline(plan), index)->input)),
      output(tw_plan_shape(plan, 1 + index)), cells(table), target(networks), m_plan(plan), m_index(index),
      m_stage(tw_pipeline_stage(tw_plan_pipeline(plan), index)), m_images(images) {}

double Stage::numberOr(const char *name, double fallback) const {
    return tw_stage_argument(m_stage, name)->count > 0 ? number(name) : fallback;
}

std::vector<double> Stage::list(const char *name) const {
    const tw_argument *argument = tw_stage_argument(m_stage, name);
    if (argument->count == 1)
        return {number(name)};
    return {argument->list, argument->list + argument->count};
}

cv::Scalar Stage::perChannel(const char *name, const cv::Scalar &fallback, tw_channels order) const {
    const std::vector<double> numbers = list(name);
    cv::Scalar values = numbers.size() == 1 ? cv::Scalar::all(numbers[0]) : fallback;
    std::ranges::copy(numbers, values.val);
    if (tw_is_blue_first(order))
        std::swap(values[0], values[2]);
    return values;
}

Operand Stage::image(const char *name) const {
    const cv::Mat *image = &m_images[tw_stage_argument(m_stage, name)->image];
    return [image]() -> const cv::Mat & { return *image; };
}

Operand Stage::imageLikeInput(const char *name) const {
    if (tw_is_blue_first(shapeOf(name).channels) == tw_is_blue_first(input.channels))
        return image(name);
    const int swap = channelCount() == 4 ? cv::COLOR_RGBA2BGRA : cv::COLOR_RGB2BGR;
    return [stored = image(name), constant = isFile(name), swap,
            swapped = cv::Mat()]() mutable -> const cv::Mat & {
        if (!constant || swapped.empty())
            cv::cvtColor(stored(), swapped, swap);
        return swapped;
    };
}

tw_shape Stage::shapeOf(const char *name) const {
    return tw_plan_shape(m_plan, tw_stage_argument(m_stage, name)->image);
}

bool Stage::isFile(const char *name) const {
    return tw_stage_argument(m_stage, name)->image > tw_pipeline_stage_count(tw_plan_pipeline(m_plan));
}

const tw_network &Stage::network() const {
    const tw_network *own = tw_plan_network(m_plan, m_index);
    return own ? *own : *tw_plan_network(m_plan, m_stage->input - 1);
}

tw_placement Stage::placement(bool ofNetworkInput) const {
    const int image = m_stage->input;
    return tw_plan_placement(
        m_plan, ofNetworkInput ? tw_pipeline_stage(tw_plan_pipeline(m_plan), image - 1)->input : image);
}

const char *const *Stage::labels() const {
    return tw_pipeline_labels(tw_plan_pipeline(m_plan), m_index);
}

void Stage::require(bool can, const char *limit) const {
    if (!can)
        throw Failure(TW_ERROR_UNSUPPORTED,
                      std::string("OpenCV has ") + m_stage->op->name + " only " + limit);
}

void passThrough(const cv::Mat &in, cv::Mat &out) {
    out = in;
}

cv::Mat asMask(const cv::Mat &gray, cv::Mat &scratch) {
    if (gray.depth() == CV_8U)
        return gray;
    // Not CMP_NE, whose vector form takes NaN for zero.
    cv::compare(gray, 0, scratch, cv::CMP_EQ);
    cv::bitwise_not(scratch, scratch);
    return scratch;
}

} // namespace twinframe::opencv
