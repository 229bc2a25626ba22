// ONNX Runtime as people call it, from a tensor in host memory to scores in host memory.
#pragma once

#include <twinframe/network.h>

#include <QMap>

#include <functional>

namespace twinframe {

// Reads its tensor, which has no gaps, and fills the scores.
using DeployedNetwork = std::function<void()>;

// Default settings, on the CPU or with the CUDA provider.
DeployedNetwork plainSession(const tw_network &network, bool onGpu, float *tensor, float *scores);
// A stream of its own, I/O binding and these provider options. Both buffers are pinned.
DeployedNetwork tunedSession(const tw_network &network, const QMap<QByteArray, QByteArray> &options,
                             float *tensor, float *scores);

} // namespace twinframe
