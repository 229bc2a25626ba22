#include "gui/timings/benchmarker.h"

#include <utility>

namespace twinframe {

Benchmarker::Benchmarker() {
    idlePoll_.setInterval(20);
    connect(&idlePoll_, &QTimer::timeout, this, &Benchmarker::startWhenIdle);
}

Benchmarker::~Benchmarker() {
    cancelled_ = true;
    worker_.stop();
}

void Benchmarker::attach(tw_context *context, std::function<bool()> isIdle) {
    context_ = context;
    isIdle_ = std::move(isIdle);
}

void Benchmarker::start(CompareRequest request) {
    if (busy_ || !context_)
        return;
    waiting_ = std::move(request);
    progress_ = {};
    cancelled_ = false;
    busy_ = true;
    idlePoll_.start();
    emit busyChanged(true);
    emit changed();
}

void Benchmarker::cancel() {
    cancelled_ = true;
    if (idlePoll_.isActive())
        finish();
    else
        emit changed();
}

void Benchmarker::startWhenIdle() {
    if (!isIdle_())
        return;
    idlePoll_.stop();
    worker_.post([this, request = std::exchange(waiting_, {})] { measure(request); });
}

void Benchmarker::measure(const CompareRequest &request) {
    CompareObserver observer;
    observer.cancelled = [this] { return cancelled_.load(); };
    observer.progress = [this](const Comparison &soFar, QSize next, int done, int total) {
        inbox_.post([=, this] {
            progress_ = {next, done, total};
            if (done > 0)
                keep(soFar);
            emit changed();
        });
    };
    try {
        inbox_.post([this, comparison = compare(context_, request, observer)] {
            keep(comparison);
            if (!cancelled_)
                emit succeeded();
            finish();
        });
    } catch (const std::exception &exception) {
        inbox_.post([this, message = Error::from(exception).message()] {
            if (!cancelled_)
                emit failed(message);
            finish();
        });
    }
}

void Benchmarker::keep(const Comparison &result) {
    result_ = result;
    isOutdated_ = false;
}

void Benchmarker::finish() {
    idlePoll_.stop();
    waiting_ = {};
    busy_ = false;
    emit busyChanged(false);
    emit changed();
}

} // namespace twinframe
