#include "checks.h"
#include "exported.h"

int main() {
    const QImage input = samplePicture();
    const Result cpu = runOnCpu(input);
    bool passed =
        check(!cpu.picture.isNull(), cpu.failure.isEmpty() ? "the CPU runs the pipeline" : cpu.failure);
    passed &= checkGpuAgrees(input, allowedLevels);
    return passed ? 0 : 1;
}
