#include "checks.h"

int main() {
    QImage dot(5, 5, QImage::Format_Grayscale8);
    dot.fill(100);
    dot.scanLine(2)[2] = 110;
    const QImage result = runOnCpu(dot).picture;
    bool passed = check(result.constScanLine(2)[2] == 150 && result.constScanLine(2)[1] == 90 &&
                            result.constScanLine(0)[0] == 100,
                        "the CPU brightens a dot, darkens its neighbours and keeps the rest");

    // Sizes that are no multiple of a block find the mistakes at the edges.
    for (const QSize size : {QSize(1, 1), QSize(33, 9), sampleSize()})
        passed &= checkGpuAgrees(samplePicture(size), 0);
    return passed ? 0 : 1;
}
