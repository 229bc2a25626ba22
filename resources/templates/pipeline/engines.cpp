#include "engines.h"

#include "exported.h"
#include "pixels.h"

#include <twinframe/twinframe.h>

#include <QFile>

namespace {

QByteArray resource(const QString &name) {
    QFile file(":/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

// The library opens no files. Each of these is a line "width height type channels", and then the rows.
tw_status attachFiles(tw_pipeline *pipeline, tw_error *error) {
    for (int file = 0; file < tw_pipeline_file_count(pipeline); ++file) {
        const QByteArray bytes = resource(QString("files/%1.pixels").arg(file));
        const int lineEnd = bytes.indexOf('\n');
        if (lineEnd < 0)
            return tw_fail(error, TW_ERROR_ARGUMENT, "\"%s\" was not exported with this project",
                           tw_pipeline_file_path(pipeline, file));
        const QList<QByteArray> words = bytes.left(lineEnd).split(' ');
        const tw_shape shape{words[0].toInt(), words[1].toInt(), tw_type(words[2].toInt()),
                             tw_channels(words[3].toInt()), false};
        QByteArray rows = bytes.mid(lineEnd + 1);
        const tw_image image{rows.data(), tw_shape_row_bytes(shape), shape, TW_HOST, false};
        TW_TRY(tw_pipeline_attach(pipeline, file, &image, error));
    }
    return TW_OK;
}

// In a real program, prepare once and keep this for all frames of one shape.
class Job {
public:
    Job() = default;
    Q_DISABLE_COPY(Job)
    ~Job() {
        tw_frame_release(output_);
        tw_frame_release(input_);
        tw_runner_destroy(runner_);
        tw_plan_destroy(plan_);
        tw_pipeline_destroy(pipeline_);
        tw_context_destroy(context_);
    }

    tw_status prepare(const tw_engine *engine, tw_shape input, tw_error *error) {
        if (!context_)
            return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
        const QByteArray text = resource("main.pipeline");
        TW_TRY(tw_pipeline_parse(context_, text.constData(), size_t(text.size()), &pipeline_, error));
        TW_TRY(attachFiles(pipeline_, error));
        TW_TRY(tw_plan_create(pipeline_, input, nullptr, &plan_, error));
        TW_TRY(tw_runner_create(context_, engine, plan_, nullptr, &runner_, error));
        // Once the GPU has started, these frames are pinned: the fastest way across the bus.
        TW_TRY(tw_frame_acquire(context_, input, &input_, error));
        return tw_frame_acquire(context_, tw_plan_output(plan_), &output_, error);
    }

    // The report also holds the pipeline's table, if it yields one.
    tw_status run(tw_report *report, tw_error *error) {
        return tw_runner_run(runner_, &input(), &output(), report, error);
    }

    const tw_image &input() const { return *tw_frame_image(input_); }
    const tw_image &output() const { return *tw_frame_image(output_); }

private:
    tw_context *context_ = tw_context_create();
    tw_pipeline *pipeline_ = nullptr;
    tw_plan *plan_ = nullptr;
    tw_runner *runner_ = nullptr;
    tw_frame *input_ = nullptr, *output_ = nullptr;
};

// A pipeline's numbers are in its image's own units, so a 16-bit picture keeps its depth.
tw_shape shapeFor(const QImage &picture) {
    const tw_type type = exportedInput.type == TW_U8 && hasSixteenBits(picture) ? TW_U16 : exportedInput.type;
    return {picture.width(), picture.height(), type, exportedInput.channels, false};
}

tw_status measure(const tw_engine *engine, const QImage &input, Result &result, tw_error *error) {
    Job job;
    TW_TRY(job.prepare(engine, shapeFor(input), error));
    copyPixels(input, job.input(), widening);
    std::vector<double> times, computeTimes;
    for (int run = 0; run < timedRuns; ++run) {
        tw_report report;
        TW_TRY(job.run(&report, error));
        times.push_back(report.end_to_end_us * 1e-3);
        computeTimes.push_back(report.compute_us * 1e-3);
    }
    result.picture = asPicture(job.output());
    result.totalMs = median(times);
    result.computeMs = median(computeTimes);
    return TW_OK;
}

Result runOn(const tw_engine *engine, const QImage &input) {
    Result result;
    tw_error error;
    if (measure(engine, input, result, &error) != TW_OK) {
        result.failure = error.message;
        result.hasDevice = error.status != TW_ERROR_UNAVAILABLE;
    }
    return result;
}

} // namespace

QSize sampleSize() {
    return {exportedInput.width, exportedInput.height};
}

Result runOnCpu(const QImage &input) {
    return runOn(tw_cpu_engine(), input);
}

Result runOnGpu(const QImage &input) {
    return runOn(tw_cuda_engine(), input);
}
