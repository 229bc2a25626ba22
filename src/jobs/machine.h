// What a report says of the computer. It names no host and no user.
#pragma once

#include <twinframe/context.h>

#include <QString>

namespace twinframe {

struct Machine {
    QString cpu;
    int cores = 0;           // that this process may use
    QString gpu, gpuDetails; // empty without one
    QString system;
    QString software; // the versions of Twinframe and OpenCV
};

// Only `withGpu` starts CUDA.
Machine describeMachine(tw_context *context, bool withGpu);

} // namespace twinframe
