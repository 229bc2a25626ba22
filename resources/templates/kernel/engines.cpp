#include "engines.h"

#include "sharpen.h"

#include <QElapsedTimer>

namespace {

// A copy's rows are as far apart as those of any new picture of its size.
QImage asGray(const QImage &picture) {
    return picture.convertToFormat(QImage::Format_Grayscale8).copy();
}

layout layoutOf(const QImage &picture) {
    return {picture.width(), picture.height(), size_t(picture.bytesPerLine())};
}

double millisecondsOf(const QElapsedTimer &timer) {
    return double(timer.nsecsElapsed()) * 1e-6;
}

} // namespace

QSize sampleSize() {
    return {1920, 1080};
}

Result runOnCpu(const QImage &input) {
    const QImage gray = asGray(input);
    Result result;
    result.picture = gray.copy();
    std::vector<double> times;
    for (int run = 0; run < timedRuns; ++run) {
        QElapsedTimer timer;
        timer.start();
        sharpen_on_cpu(gray.constBits(), result.picture.bits(), layoutOf(gray));
        times.push_back(millisecondsOf(timer));
    }
    result.totalMs = result.computeMs = median(times);
    return result;
}

Result runOnGpu(const QImage &input) {
    Result result;
    result.failure = find_gpu();
    result.hasDevice = result.failure.isEmpty();
    if (!result.hasDevice)
        return result;

    const QImage gray = asGray(input);
    QImage output = gray.copy();
    gpu_sharpener *gpu = nullptr;
    result.failure = open_gpu_sharpener(layoutOf(gray), &gpu);
    std::vector<double> times, kernelTimes;
    for (int run = 0; run < timedRuns && result.failure.isEmpty(); ++run) {
        float kernelMs = 0;
        QElapsedTimer timer;
        timer.start();
        result.failure = sharpen_on_gpu(gpu, gray.constBits(), output.bits(), &kernelMs);
        times.push_back(millisecondsOf(timer));
        kernelTimes.push_back(kernelMs);
    }
    close_gpu_sharpener(gpu);
    if (result.failure.isEmpty()) {
        result.picture = output;
        result.totalMs = median(times);
        result.computeMs = median(kernelTimes);
    }
    return result;
}
