#pragma once

#include "jobs/doctor/facts.h"

namespace twinframe {

inline tw_gpu_properties madeUpGpu(int capability) {
    return {{"Made-up GPU", capability, size_t(8) << 30, 4 << 20}, 40, 1024, 256, 2, 99 << 10, "0000:01:00"};
}

// A machine with nothing wrong.
inline doctor::Facts healthyFacts() {
    doctor::Facts facts;
    facts.cuda = {13000, 13000, {75, 86}, 1, 0};
    facts.driverRelease = "580.1";
    facts.cardOnBus = true;
    facts.gpus = {madeUpGpu(86)};
    facts.trials = doctor::Trials{{}, {}, {}, {}, TW_GPU_HELLO, {1, 2, 3, 4, 5}};
    facts.environment.path = {{"/cuda/bin", true, {}, true}};
    facts.toolkit = {"/cuda/bin/nvcc", 13000, {75, 80, 86, 89, 90}, "g++", "g++ 12.2"};
    facts.opencvVersion = "4.6.0";
    facts.onnxRuntime = {{}, {}, "1.27.0", {"CUDA", "CPU"}};
    return facts;
}

} // namespace twinframe
