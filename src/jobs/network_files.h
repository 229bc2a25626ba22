// The models and labels that a pipeline names.
#pragma once

#include <twinframe/network.h>

#include <QString>

#include <memory>

namespace twinframe {

using SharedModel = std::shared_ptr<tw_model>;

// These throw a MediaError. While a file is unchanged and its model is held, it gives that same model, so an
// edit of the pipeline does not prepare the network again.
SharedModel loadModel(const QString &path);
void attachLabels(tw_pipeline *pipeline, int stage, const QString &path);

} // namespace twinframe
