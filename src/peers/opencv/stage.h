#pragma once

#include <twinframe/engine.h>
#include <twinframe/network.h>

#include <opencv2/core.hpp>

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace twinframe::opencv {

/// Ends the preparation or the run of a stage with a status of its own.
struct Failure : std::runtime_error {
    Failure(tw_status code, const std::string &message) : std::runtime_error(message), status(code) {}
    tw_status status;
};

/// One stage's work. It writes into `out`, or points `out` at pixels that exist already. Scratch images that
/// it captures are allocated by the first frame and reused.
using Step = std::function<void(const cv::Mat &in, cv::Mat &out)>;
using Operand = std::function<const cv::Mat &()>;

/// Where a runner's networks run, and what is to be said of that.
struct NetworkTarget {
    bool isGpu = false;
    std::string note;
};

/// What a step is made from.
class Stage {
public:
    Stage(const tw_plan *plan, int index, const std::vector<cv::Mat> &images, std::vector<double> &table,
          NetworkTarget &networks);

    double number(const char *name) const { return tw_stage_number_for(m_stage, name, input.type); }
    double numberOr(const char *name, double fallback) const;
    int integer(const char *name) const { return static_cast<int>(number(name)); }
    cv::Size square(const char *name) const { return {integer(name), integer(name)}; }
    bool chose(const char *name, const char *choice) const { return tw_stage_chose(m_stage, name, choice); }
    std::vector<double> list(const char *name) const;
    /// A list of 1, 3 or 4 numbers in the output's storage order; `fallback` fills what it leaves out.
    cv::Scalar perChannel(const char *name, const cv::Scalar &fallback, tw_channels order) const;

    /// An image parameter as it is stored.
    Operand image(const char *name) const;
    /// An image parameter in the channel order of the stage's input.
    Operand imageLikeInput(const char *name) const;
    tw_shape shapeOf(const char *name) const;
    bool isFile(const char *name) const;

    /// Its own, or else that of the infer stage whose output it reads.
    const tw_network &network() const;
    /// Of its input; with `ofNetworkInput`, of what that infer stage was given.
    tw_placement placement(bool ofNetworkInput) const;
    const char *const *labels() const;

    double fullScale() const { return tw_type_full_scale(input.type); }
    int channelCount() const { return tw_channel_count(input.channels); }
    /// Refuses the stage as unsupported unless OpenCV `can`; `limit` says what it is limited to.
    void require(bool can, const char *limit) const;

    const tw_shape input, output;
    std::vector<double> &cells; ///< of this stage's table
    NetworkTarget &target;

private:
    const tw_plan *m_plan;
    int m_index;
    const tw_stage *m_stage;
    const std::vector<cv::Mat> &m_images;
};

using Operators = std::map<std::string, Step (*)(const Stage &)>;

Operators pointOperators();
Operators filterOperators();
Operators transformOperators();
Operators analysisOperators();
Operators networkOperators();
Operators readerOperators();

/// A state for tw_opencv_engine()'s run and destroy.
tw_status createRunner(const tw_plan *plan, const tw_runner_options &options, bool networksOnGpu,
                       void **state, tw_error *error);

void passThrough(const cv::Mat &in, cv::Mat &out);
/// An 8-bit mask that is set where a gray image is not zero.
cv::Mat asMask(const cv::Mat &gray, cv::Mat &scratch);

} // namespace twinframe::opencv
