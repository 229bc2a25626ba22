// What a report says of the computer. It names no host and no user.
#pragma once

#include <twinframe/context.h>

#include <QString>

#include <optional>

namespace twinframe {

struct Machine {
    QString cpu;
    int cores = 0;           // that this process may use
    QString gpu, gpuDetails; // empty without one
    QString system;
    QString software; // the versions of Twinframe and OpenCV
};

// How busy other programs keep the processor, from its construction on.
class LoadMeter {
public:
    // Their share of all cores' time. Nothing where the system does not tell, or too little time has passed.
    std::optional<double> othersShare() const;

private:
    struct Ticks {
        double all = 0, others = 0;
    };
    static Ticks read();

    Ticks start_ = read();
};

// Only `withGpu` starts CUDA.
Machine describeMachine(tw_context *context, bool withGpu);

} // namespace twinframe
