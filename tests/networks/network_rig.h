#pragma once

#include "peers/peers.h"
#include "support/onnx_model.h"
#include "support/rig.h"

namespace twinframe::test {

using ModelHandle = std::unique_ptr<tw_model, Destroyer<tw_model_release>>;

inline ModelHandle makeModel(const QByteArray &bytes) {
    const tw_model_options options{nullptr, tw_opencv_find_output_axes};
    tw_model *model = nullptr;
    must("the model", tw_model_create, bytes.constData(), size_t(bytes.size()), &options, &model);
    return ModelHandle(model);
}

/// Each `infer` in the text gets the model, and each stage that names labels gets those.
inline Planned planWith(tw_model *model, QString text, tw_shape input, const QByteArray &labels = {}) {
    return {text.replace("infer", "infer model=\"m\""), input, {}, false, [&](tw_pipeline *pipeline) {
                for (int index = 0; index < tw_pipeline_stage_count(pipeline); ++index) {
                    const tw_stage *stage = tw_pipeline_stage(pipeline, index);
                    if (tw_stage_argument(stage, "model"))
                        must(text, tw_pipeline_attach_model, pipeline, index, model);
                    if (const tw_argument *path = tw_stage_argument(stage, "labels"); path && path->given)
                        must(text, tw_pipeline_attach_labels, pipeline, index, labels.constData(),
                             size_t(labels.size()));
                }
            }};
}

inline Planned planWith(const QByteArray &model, const QString &text, tw_shape input,
                        const QByteArray &labels = {}) {
    return planWith(makeModel(model).get(), text, input, labels);
}

} // namespace twinframe::test
