// Engines that misbehave on purpose, for the paths that real ones take only on some machines.
#pragma once

#include <twinframe/engine.h>

#include <QThread>

#include <atomic>

namespace twinframe::fake {

inline const tw_engine *absentEngine() {
    static const tw_engine engine = [] {
        tw_engine changed = *tw_cpu_engine();
        changed.name = "absent";
        changed.probe = [](tw_context *, tw_error *error) {
            return tw_fail(error, TW_ERROR_UNAVAILABLE, "it was left at home");
        };
        return changed;
    }();
    return &engine;
}

inline const tw_engine *lackingEngine() {
    static const tw_engine engine = [] {
        tw_engine changed = *tw_cpu_engine();
        changed.name = "lacking";
        changed.create = [](tw_context *, const tw_plan *, const tw_runner_options *, void **,
                            tw_error *error) {
            return tw_fail(error, TW_ERROR_UNSUPPORTED, "it has no stage at all");
        };
        return changed;
    }();
    return &engine;
}

// The cpu engine, with 7 added to the first sample of a u8 result.
inline const tw_engine *skewedEngine() {
    static const tw_engine engine = [] {
        tw_engine changed = *tw_cpu_engine();
        changed.name = "skewed";
        changed.run = [](void *state, const tw_image *input, const tw_image *output, tw_report *report,
                         tw_error *error) {
            const tw_status status = tw_cpu_engine()->run(state, input, output, report, error);
            *static_cast<uchar *>(output->data) += 7;
            return status;
        };
        return changed;
    }();
    return &engine;
}

// Each of its runs lasts until it is cancelled.
struct Endless {
    static inline std::atomic<int> begun = 0, cancelled = 0;
    static inline std::atomic<QThread *> thread = nullptr;

    static const tw_engine *engine() {
        static const tw_engine endless{
            "endless", TW_HOST, tw_cpu_engine()->probe, create, run, nullptr, destroy, nullptr, nullptr};
        begun = cancelled = 0;
        return &endless;
    }

private:
    static tw_status create(tw_context *, const tw_plan *, const tw_runner_options *options, void **state,
                            tw_error *) {
        *state = new tw_runner_options(*options);
        return TW_OK;
    }
    static tw_status run(void *state, const tw_image *, const tw_image *, tw_report *, tw_error *error) {
        const auto *options = static_cast<tw_runner_options *>(state);
        thread = QThread::currentThread();
        ++begun;
        while (!options->cancelled(options->user))
            QThread::msleep(1);
        ++cancelled;
        return tw_fail(error, TW_CANCELLED, "cancelled");
    }
    static void destroy(void *state) { delete static_cast<tw_runner_options *>(state); }
};

} // namespace twinframe::fake
