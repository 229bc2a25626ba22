#include "peers/peers.h"

#include "media/mat_view.h"
#include "peers/blame.h"
#include "stage.h"

#include <twinframe/measure.h>

#include <mutex>
#include <shared_mutex>

namespace twinframe::opencv {
namespace {

/// OpenCV has one thread count for the whole process, which must not change under a run.
std::shared_lock<std::shared_mutex> holdThreadCount(int threads) {
    static std::shared_mutex mutex;
    static int current = 0;
    std::shared_lock reading(mutex);
    while (current != threads) {
        reading.unlock();
        {
            const std::unique_lock writing(mutex);
            cv::setNumThreads(threads > 0 ? threads : -1);
            current = threads;
        }
        reading.lock();
    }
    return reading;
}

Step makeStep(const char *name, const Stage &stage) {
    for (const Operators &family : {pointOperators(), filterOperators(), transformOperators(),
                                    analysisOperators(), networkOperators(), readerOperators()})
        if (const auto found = family.find(name); found != family.end())
            return found->second(stage);
    throw Failure(TW_ERROR_UNSUPPORTED, std::string("OpenCV has no ") + name);
}

class Runner {
public:
    Runner(const tw_plan *plan, const tw_runner_options &options, bool networksOnGpu)
        : m_plan(plan), m_pipeline(tw_plan_pipeline(plan)), m_options(options), m_target{networksOnGpu},
          m_count(tw_pipeline_stage_count(m_pipeline)), m_images(1 + m_count), m_cells(m_count),
          m_times(m_count) {}

    void prepare() {
        for (int file = 0; file < tw_pipeline_file_count(m_pipeline); ++file)
            m_images.push_back(matView(*tw_pipeline_file_image(m_pipeline, file)));
        for (m_current = 0; m_current < m_count; ++m_current) {
            const Stage stage(m_plan, m_current, m_images, m_cells[m_current], m_target);
            m_steps.push_back(makeStep(tw_pipeline_stage(m_pipeline, m_current)->op->name, stage));
            if (m_current + 1 < m_count)
                m_images[1 + m_current].create(tw_shape_rows(stage.output), stage.output.width,
                                               matType(stage.output));
        }
    }

    void run(const tw_image &input, const tw_image &output, tw_report &report) {
        const auto threads = holdThreadCount(m_options.threads);
        const double start = tw_now_us();
        const cv::Mat target = matView(output);
        m_images[m_count] = target;
        m_images[0] = matView(input);
        for (m_current = 0; m_current < m_count; ++m_current) {
            if (m_options.cancelled && m_options.cancelled(m_options.user))
                throw Failure(TW_CANCELLED, "cancelled");
            const double stageStart = tw_now_us();
            m_steps[m_current](m_images[tw_pipeline_stage(m_pipeline, m_current)->input],
                               m_images[1 + m_current]);
            if (m_current + 1 == m_count)
                deliver(target);
            m_times[m_current] = {m_current, tw_now_us() - stageStart};
        }
        if (m_count == 0)
            deliver(target);
        report.compute_us = tw_now_us() - start;
        report.stages = m_options.time_stages ? m_times.data() : nullptr;
        report.table = table();
        report.note = m_target.note.empty() ? nullptr : m_target.note.c_str();
    }

    /// Turns what `work` throws into a status that points at the stage.
    template <typename Work>
    tw_status guard(tw_error *error, Work work) {
        try {
            work();
            return TW_OK;
        } catch (const Failure &failure) {
            return fail(error, failure.status, failure.what());
        } catch (const cv::Exception &exception) {
            return fail(error, exception.code == cv::Error::StsNoMem ? TW_ERROR_MEMORY : TW_ERROR_RUN,
                        ("OpenCV failed in " + exception.func + ": " + exception.err).c_str());
        } catch (const std::bad_alloc &) {
            return fail(error, TW_ERROR_MEMORY, "not enough memory");
        } catch (const std::exception &exception) {
            return fail(error, TW_ERROR_RUN, exception.what());
        }
    }

private:
    void deliver(const cv::Mat &target) const {
        if (m_images[m_count].data != target.data)
            m_images[m_count].copyTo(target);
    }

    tw_table table() const {
        const int stage = tw_plan_table_stage(m_plan);
        if (stage < 0)
            return {};
        tw_table table = {tw_pipeline_stage(m_pipeline, stage)->op->columns, 1, 0, m_cells[stage].data(),
                          tw_pipeline_labels(m_pipeline, stage)};
        while (table.columns[table.column_count])
            ++table.column_count;
        table.row_count = static_cast<int>(m_cells[stage].size()) / table.column_count;
        return table;
    }

    tw_status fail(tw_error *error, tw_status status, const char *message) const {
        tw_fail(error, status, "%s", message);
        if (status != TW_CANCELLED)
            tw_peer_blame(m_pipeline, m_current, error);
        return status;
    }

    const tw_plan *m_plan;
    const tw_pipeline *m_pipeline;
    tw_runner_options m_options;
    NetworkTarget m_target;
    int m_count, m_current = 0;
    std::vector<cv::Mat> m_images; // by the pipeline's numbering
    std::vector<std::vector<double>> m_cells;
    std::vector<tw_stage_time> m_times;
    std::vector<Step> m_steps;
};

tw_status probe(tw_context *, tw_error *) {
    return TW_OK;
}

tw_status create(tw_context *, const tw_plan *plan, const tw_runner_options *options, void **state,
                 tw_error *error) {
    return createRunner(plan, *options, false, state, error);
}

tw_status run(void *state, const tw_image *input, const tw_image *output, tw_report *report,
              tw_error *error) {
    auto *runner = static_cast<Runner *>(state);
    return runner->guard(error, [&] { runner->run(*input, *output, *report); });
}

void destroy(void *state) {
    delete static_cast<Runner *>(state);
}

} // namespace

tw_status createRunner(const tw_plan *plan, const tw_runner_options &options, bool networksOnGpu,
                       void **state, tw_error *error) try {
    auto *runner = new Runner(plan, options, networksOnGpu);
    *state = runner;
    return runner->guard(error, [runner] { runner->prepare(); });
} catch (const std::bad_alloc &) {
    return tw_fail(error, TW_ERROR_MEMORY, "not enough memory");
}

} // namespace twinframe::opencv

const tw_engine *tw_opencv_engine(void) {
    namespace peer = twinframe::opencv;
    static const tw_engine engine = {"opencv", TW_HOST,       peer::probe, peer::create, peer::run,
                                     nullptr,  peer::destroy, nullptr,     nullptr};
    return &engine;
}
