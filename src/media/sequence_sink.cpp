#include "media/sequence_sink.h"

#include "media/folders.h"
#include "media/mat_view.h"

#include <QThread>

#include <deque>
#include <future>

namespace twinframe {
namespace {

constexpr size_t mostBytesWaiting = size_t{1} << 30;

class SequenceSink : public Sink {
public:
    SequenceSink(QString pattern, Overwrite overwrite)
        : pattern_(std::move(pattern)), overwrite_(overwrite) {}

    // A picture takes far longer to compress than to copy, so all cores do that at once.
    void write(const tw_image &image, double /*seconds*/) override {
        cv::Mat pixels = matView(image).clone();
        waitUntil(std::min<size_t>(QThread::idealThreadCount() - 1,
                                   mostBytesWaiting / (pixels.total() * pixels.elemSize())));
        writing_.push_back(std::async(std::launch::async,
                                      [pixels = std::move(pixels), shape = image.shape,
                                       overwrite = overwrite_, path = nameInSequence(pattern_, count_++)] {
                                          const std::unique_ptr<Sink> sink = Sink::open(path, overwrite);
                                          sink->write({pixels.data, pixels.step[0], shape, TW_HOST}, 0);
                                          sink->finish();
                                      }));
    }

    void finish() override { waitUntil(0); }

private:
    void waitUntil(size_t left) {
        while (writing_.size() > left) {
            std::future<void> oldest = std::move(writing_.front());
            writing_.pop_front();
            oldest.get();
        }
    }

    QString pattern_;
    Overwrite overwrite_;
    qint64 count_ = 0;
    std::deque<std::future<void>> writing_;
};

} // namespace

std::unique_ptr<Sink> openSequenceSink(const QString &pattern, Overwrite overwrite) {
    return std::make_unique<SequenceSink>(pattern, overwrite);
}

} // namespace twinframe
