// All the test framework that this project needs.
#pragma once

#include "engines.h"

#include <cstdio>

inline bool check(bool holds, const QString &claim) {
    std::printf("%s  %s\n", holds ? "ok     " : "FAILED ", qPrintable(claim));
    return holds;
}

// Without a GPU it is skipped, or fails if REQUIRE_GPU is set in the environment.
inline bool checkGpuAgrees(const QImage &input, int allowedLevels) {
    const QString claim =
        QString("the GPU agrees with the CPU at %1x%2").arg(input.width()).arg(input.height());
    const Result cpu = runOnCpu(input), gpu = runOnGpu(input);
    if (!gpu.hasDevice && !qEnvironmentVariableIsSet("REQUIRE_GPU")) {
        std::printf("skipped  %s: %s\n", qPrintable(claim), qPrintable(gpu.failure));
        return true;
    }
    if (!cpu.failure.isEmpty() || !gpu.failure.isEmpty())
        return check(false, claim + ": " + (cpu.failure.isEmpty() ? gpu : cpu).failure);
    return check(largestDifference(cpu.picture, gpu.picture) <= allowedLevels, claim);
}
