// What the cuda engine's host code is linked with in place of the CUDA runtime and the kernels. Device memory
// is host memory, work is done at once, and every time is 0. Of the kernels only `copy` makes pixels.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace twinframe::stand_in {

struct Faults {
    int driverVersion = CUDART_VERSION;
    size_t memoryBytes = size_t{1} << 30;
    // A call fails with `error` if it has this name ("launch" for a kernel) or this number, counted from 1.
    const char *failingName = "";
    long failingNumber = 0;
    cudaError_t error = cudaSuccess;
    // As after a kernel's fault: every later call fails too.
    bool isSticky = false;
};

struct Ledger {
    long calls = 0, failures = 0; // since the last inject()
    long made = 0;                // blocks, pinned ranges, streams and events
    long held = 0;                // of those
    long misuses = 0;             // of handles that are not held
    size_t deviceBytes = 0;
};

void inject(const Faults &injected);
Ledger ledger();

} // namespace twinframe::stand_in
