// What the window and the test need: the same work on the CPU and on the GPU.
#pragma once

#include <QImage>

#include <algorithm>
#include <cstdlib>
#include <vector>

// The first run pays for starting CUDA and for cold caches, so the times are the medians of several.
constexpr int timedRuns = 15;

struct Result {
    QImage picture;
    double totalMs = 0;   // from host memory to host memory
    double computeMs = 0; // without the copies to and from the GPU
    QString failure;      // when there is no picture
    bool hasDevice = true;
};

Result runOnCpu(const QImage &input);
Result runOnGpu(const QImage &input);
QSize sampleSize();

inline double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

// Tiles and rings, for when no picture is named.
inline QImage samplePicture(QSize size = sampleSize()) {
    QImage picture(size, QImage::Format_RGB888);
    for (int y = 0; y < size.height(); ++y)
        for (int x = 0; x < size.width(); ++x) {
            const int tile = (x / 80 + y / 80) % 2 * 110;
            const int ring = std::abs(int((qint64(x) * x + qint64(y) * y) / 900 % 200) - 100);
            picture.setPixel(x, y, qRgb(30 + tile + ring, 40 + ring + tile / 2, 200 - tile));
        }
    return picture;
}

// In levels, between two pictures of one size and of one format with 8-bit samples.
inline int largestDifference(const QImage &a, const QImage &b) {
    int largest = 0;
    for (int y = 0; y < a.height(); ++y) {
        const uchar *first = a.constScanLine(y), *second = b.constScanLine(y);
        for (int x = 0; x < a.width() * a.depth() / 8; ++x)
            largest = std::max(largest, std::abs(first[x] - second[x]));
    }
    return largest;
}
