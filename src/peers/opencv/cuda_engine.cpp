// opencv-cuda: the opencv engine with its networks on the GPU. dnn takes and gives host memory, so images on
// the device pass through the host.
#include "peers/peers.h"

#include "stage.h"

#include <opencv2/dnn.hpp>

#include <algorithm>

namespace twinframe::opencv {
namespace {

struct State {
    void *inner = nullptr;
    tw_image input{}, output{};
};

tw_status probe(tw_context *context, tw_error *error) {
    if (!tw_opencv_has_cuda_networks())
        return tw_fail(error, TW_ERROR_UNAVAILABLE,
                       "OpenCV %s was built without CUDA and cuDNN, so its dnn module would run on the CPU",
                       cv::getVersionString().c_str());
    TW_TRY(tw_context_gpu(context, nullptr, error));
    const std::vector<cv::dnn::Target> targets = cv::dnn::getAvailableTargets(cv::dnn::DNN_BACKEND_CUDA);
    return std::ranges::count(targets, cv::dnn::DNN_TARGET_CUDA) > 0
               ? TW_OK
               : tw_fail(error, TW_ERROR_UNAVAILABLE,
                         "OpenCV's dnn module was built without OPENCV_DNN_CUDA, or not for this GPU");
}

tw_status create(tw_context *, const tw_plan *plan, const tw_runner_options *options, void **made,
                 tw_error *error) {
    bool hasNetwork = false;
    for (int stage = 0; stage < tw_pipeline_stage_count(tw_plan_pipeline(plan)); ++stage)
        hasNetwork |= tw_plan_network(plan, stage) != nullptr;
    if (!hasNetwork)
        return tw_fail(error, TW_ERROR_UNSUPPORTED,
                       "opencv-cuda has only infer on the GPU, and this pipeline has none");
    auto *state = new (std::nothrow) State;
    *made = state;
    if (!state)
        return tw_fail(error, TW_ERROR_MEMORY, "not enough memory");
    TW_TRY(tw_image_allocate(tw_plan_shape(plan, 0), TW_HOST, &state->input, error));
    TW_TRY(tw_image_allocate(tw_plan_output(plan), TW_HOST, &state->output, error));
    return createRunner(plan, *options, true, &state->inner, error);
}

tw_status run(void *opaque, const tw_image *input, const tw_image *output, tw_report *report,
              tw_error *error) {
    auto *state = static_cast<State *>(opaque);
    const bool fetches = input->memory == TW_DEVICE, returns = output->memory == TW_DEVICE;
    if (fetches)
        TW_TRY(tw_image_copy(input, &state->input, error));
    TW_TRY(tw_opencv_engine()->run(state->inner, fetches ? &state->input : input,
                                   returns ? &state->output : output, report, error));
    return returns ? tw_image_copy(&state->output, output, error) : TW_OK;
}

void destroy(void *opaque) {
    auto *state = static_cast<State *>(opaque);
    tw_opencv_engine()->destroy(state->inner);
    tw_image_free(&state->input);
    tw_image_free(&state->output);
    delete state;
}

} // namespace
} // namespace twinframe::opencv

bool tw_opencv_has_cuda_networks(void) {
    const std::string &facts = cv::getBuildInformation();
    const size_t label = facts.find("cuDNN:");
    return label != std::string::npos &&
           facts.compare(facts.find_first_not_of(' ', label + 6), 3, "YES") == 0;
}

const tw_engine *tw_opencv_cuda_engine(void) {
    namespace peer = twinframe::opencv;
    static const tw_engine engine = {"opencv-cuda", TW_DEVICE, peer::probe,  peer::create,
                                     peer::run,     nullptr,   peer::destroy};
    return &engine;
}
