#include "jobs/compare.h"

#include "jobs/resized_job.h"
#include "media/source.h"

#include <algorithm>
#include <array>

namespace twinframe {
namespace {

class Comparer {
public:
    Comparer(tw_context *context, const CompareRequest &request, const CompareObserver &observer)
        : context_(context), request_(request), observer_(observer),
          ownSize_(request.frame.shape().width, request.frame.shape().height) {}

    Comparison run() {
        std::vector<QSize> sizes = request_.sweep.value_or(std::vector<QSize>());
        const auto order = [](QSize size) { return std::pair(pixelsOf(size), size.width()); };
        std::ranges::sort(sizes, [&](QSize a, QSize b) { return order(a) < order(b); });
        sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
        sizes.erase(std::remove(sizes.begin(), sizes.end(), ownSize_), sizes.end());
        total_ = int(sizes.size()) + 1;

        measureOwnSize();
        if (!request_.sweep)
            return result_;
        result_.sweep.emplace().add({ownSize_, result_.measurements});
        for (const QSize size : sizes) {
            announce(size);
            std::optional<Measurements> measurements = measureAt(size);
            if (!measurements)
                return result_;
            result_.sweep->add({size, std::move(*measurements)});
        }
        result_.sweep->complete = true;
        return result_;
    }

private:
    void announce(QSize size) {
        if (observer_.progress)
            observer_.progress(result_, size, done_++, total_);
    }

    bool isCancelled() const { return observer_.cancelled && observer_.cancelled(); }

    Measurements measure(const tw_plan *plan, const tw_image &frame, const Engines &engines, bool inDetail) {
        constexpr double secondsInSweep = 0.3;
        tw_measure_options options{};
        options.threads = request_.threads;
        options.pageable = request_.pageable;
        options.seconds = request_.seconds > 0 || inDetail ? request_.seconds : secondsInSweep;
        options.skip_stages = options.skip_difference = !inDetail;
        options.cancelled = [](void *self) { return static_cast<Comparer *>(self)->isCancelled(); };
        options.user = this;
        Measurements measurements;
        for (const tw_engine *engine : engines)
            measurements.emplace_back().engine = engine;
        const LoadMeter meter;
        if (!engines.empty())
            call(request_.measure, context_, plan, &frame, &options, measurements.data(),
                 int(engines.size()));
        result_.otherLoad = std::max(result_.otherLoad, meter.othersShare());
        return measurements;
    }

    void measureOwnSize() {
        const Pipeline &pipeline = *request_.pipeline;
        const PlanHandle plan = pipeline.plan(request_.frame.shape());
        announce(ownSize_);
        result_.input = Source::shownName(request_.input);
        result_.shape = request_.frame.shape();
        result_.frameRate = request_.frameRate;
        result_.pipeline = pipeline.text();
        result_.stages = stageNames(pipeline);
        result_.filesRead = pipeline.inputs() << request_.input;
        result_.threads = request_.threads;
        result_.date = QDateTime::currentDateTimeUtc();
        result_.measurements = measure(plan.get(), request_.frame.image(), request_.engines, true);
        result_.verdict = verdictOf(&pipeline, result_.measurements);
        // Only now, so that the engine's first call is the one to pay for the start of CUDA.
        result_.machine = describeMachine(context_, std::ranges::any_of(request_.engines, [](auto *engine) {
                                              return engine->memory == TW_DEVICE;
                                          }));
    }

    // Judges by the nearest smaller size at which the engine ran.
    bool wouldBeTooSlow(size_t engine, QSize size) const {
        double expectedUs = 0;
        for (const SweepPoint &point : result_.sweep->points)
            if (pixelsOf(point.size) <= pixelsOf(size) && ran(point.measurements[engine]))
                expectedUs =
                    point.measurements[engine].end_to_end_us.median * pixelsOf(size) / pixelsOf(point.size);
        return expectedUs > mostSecondsAFrame * 1e6;
    }

    // Nothing when it is cancelled.
    std::optional<Measurements> measureAt(QSize size) {
        Measurements all(request_.engines.size());
        Engines entrants;
        for (size_t index = 0; index < all.size(); ++index) {
            all[index].engine = request_.engines[index];
            if (result_.measurements[index].failure.status == TW_ERROR_UNAVAILABLE)
                all[index].failure = result_.measurements[index].failure;
            else if (wouldBeTooSlow(index, size))
                tw_fail(&all[index].failure, TW_ERROR_LIMIT, "a frame would take over %d s",
                        mostSecondsAFrame);
            else
                entrants.push_back(all[index].engine);
        }
        try {
            const ResizedJob job(context_, *request_.pipeline, request_.frame.image(), size);
            const Measurements measured = measure(job.plan(), job.frame(), entrants, false);
            auto next = measured.begin();
            for (tw_measurement &measurement : all)
                if (ran(measurement))
                    measurement = *next++;
        } catch (const std::exception &exception) {
            if (isCancelled())
                return std::nullopt;
            for (tw_measurement &measurement : all)
                if (ran(measurement))
                    tw_fail(&measurement.failure, TW_ERROR_RUN, "%s", Error::from(exception).what());
        }
        return all;
    }

    static constexpr int mostSecondsAFrame = 2;

    tw_context *context_;
    const CompareRequest &request_;
    const CompareObserver &observer_;
    const QSize ownSize_;
    int done_ = 0, total_ = 0;
    Comparison result_;
};

} // namespace

ExitStatus Comparison::exitStatus() const {
    for (const tw_measurement &measurement : measurements)
        if (!ran(measurement) && exitStatusOf(measurement.failure.status) == ExitStatus::Failed)
            return ExitStatus::Failed;
    return ExitStatus::Done;
}

Comparison compare(tw_context *context, const CompareRequest &request, const CompareObserver &observer) {
    return Comparer(context, request, observer).run();
}

QString verdictOf(const Pipeline *pipeline, const Measurements &measurements) {
    std::array<char, 1024> text{};
    tw_verdict(pipeline ? pipeline->get() : nullptr, measurements.data(), int(measurements.size()),
               text.data(), text.size());
    QString verdict = QString::fromUtf8(text.data());
    for (const tw_measurement &measurement : measurements)
        if (measurement.note[0] != 0)
            verdict += QString(" On %1, %2.").arg(measurement.engine->name, measurement.note);
    return verdict;
}

QStringList stageNames(const Pipeline &pipeline) {
    QStringList names;
    for (int stage = 0; stage < pipeline.stageCount(); ++stage)
        names << pipeline.stage(stage).op->name;
    return names;
}

std::pair<int, int> fusedGroup(const tw_measurement &measurement, int stage, int stageCount) {
    const auto shares = [&](int other) {
        return measurement.stages[other].fused_group == measurement.stages[stage].fused_group;
    };
    int first = stage, end = stage + 1;
    while (first > 0 && shares(first - 1))
        --first;
    while (end < stageCount && shares(end))
        ++end;
    return {first, end - first};
}

} // namespace twinframe
