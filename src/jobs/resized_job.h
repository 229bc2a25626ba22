#pragma once

#include "jobs/pipeline.h"

#include <QSize>

#include <opencv2/core/mat.hpp>

namespace twinframe {

// A frame and its pipeline at another size. The frame is cut to its top left corner, or continued by
// mirroring. Unlike scaling, that keeps its detail per pixel, its Bayer pattern and what coordinates point
// at. The pipeline's files go the same way if they have the frame's size; a template stays as it is.
class ResizedJob {
public:
    // Throws an Error where the pipeline does not fit the size, or its images would crowd the memory.
    ResizedJob(const tw_context *context, const Pipeline &pipeline, const tw_image &frame, QSize size);

    const tw_plan *plan() const { return plan_.get(); }
    const tw_image &frame() const { return frame_; }

private:
    PipelineHandle pipeline_;
    PlanHandle plan_;
    cv::Mat pixels_;
    tw_image frame_{};
};

} // namespace twinframe
