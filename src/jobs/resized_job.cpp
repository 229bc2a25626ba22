#include "jobs/resized_job.h"

#include "jobs/error.h"
#include "media/mat_view.h"

#include <opencv2/core.hpp>

namespace twinframe {
namespace {

cv::Mat cutOrMirrored(const tw_image &image, QSize size) {
    const cv::Mat whole = matView(image);
    const cv::Mat kept =
        whole({0, 0, std::min(whole.cols, size.width()), std::min(whole.rows, size.height())});
    cv::Mat result;
    cv::copyMakeBorder(kept, result, 0, size.height() - kept.rows, 0, size.width() - kept.cols,
                       cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED);
    return result;
}

// Each engine holds several copies of an image, and a sweep must not push the machine into swapping.
void requireModest(tw_shape shape) {
    constexpr size_t mostMebibytes = 256;
    call(tw_shape_check, shape);
    if (tw_shape_row_bytes(shape) * size_t(tw_shape_rows(shape)) > mostMebibytes << 20)
        throw Error(QString("a sweep makes no image of over %1 MiB").arg(mostMebibytes));
}

} // namespace

ResizedJob::ResizedJob(const tw_context *context, const Pipeline &pipeline, const tw_image &frame,
                       QSize size) {
    tw_shape shape = frame.shape;
    shape.width = size.width();
    shape.height = size.height();
    requireModest(shape);

    tw_pipeline *parsed = nullptr;
    call(tw_pipeline_parse, context, pipeline.utf8().constData(), size_t(pipeline.utf8().size()), &parsed);
    pipeline_.reset(parsed);
    for (int file = 0; file < tw_pipeline_file_count(parsed); ++file) {
        const tw_image &original = *tw_pipeline_file_image(pipeline.get(), file);
        const bool follows = matView(original).size() == matView(frame).size();
        const cv::Mat pixels = follows ? cutOrMirrored(original, size) : matView(original);
        const tw_image view = imageView(pixels, original.shape.channels);
        call(tw_pipeline_attach, parsed, file, &view);
    }

    pipeline.shareNetworkFiles(parsed);

    tw_plan *plan = nullptr;
    call(tw_plan_create, parsed, shape, nullptr, &plan);
    plan_.reset(plan);
    for (int stage = 0; stage < pipeline.stageCount(); ++stage)
        requireModest(tw_plan_shape(plan, 1 + stage));

    pixels_ = cutOrMirrored(frame, size);
    frame_ = imageView(pixels_, shape.channels);
}

} // namespace twinframe
