#include "jobs/bench.h"

#include "jobs/bench_cases.h"
#include "jobs/formatting.h"
#include "peers/peers.h"

#include <QThread>

#include <algorithm>
#include <array>
#include <map>

namespace twinframe {
namespace {

const QStringList measures = {"gpu", "pinned", "pageable", "stream", "cpu"};

size_t bytesOf(tw_shape shape) {
    return tw_shape_row_bytes(shape) * size_t(tw_shape_rows(shape));
}

QStringList wantedMeasures(const BenchCase &benchCase, const BenchRequest &request, bool hasGpu) {
    // The bus treats all operators alike, so one of them stands for the rest.
    const bool crossesBus = benchCase.kind != BenchCase::Operator || benchCase.label == "gaussian size=5";
    QStringList wanted;
    for (const QString &measure : measures)
        if ((measure == "cpu" || (hasGpu && (measure == "gpu" || crossesBus))) &&
            request.only.match(benchCase.name() + ", " + measure).hasMatch())
            wanted << measure;
    return wanted;
}

// By the results contract: the same bytes while every image is integer.
bool cudaAgrees(const tw_plan *plan, tw_difference difference) {
    const tw_pipeline *pipeline = tw_plan_pipeline(plan);
    const tw_operator *last = tw_pipeline_stage(pipeline, tw_pipeline_stage_count(pipeline) - 1)->op;
    const double allowed = tw_plan_output(plan).type != TW_F32 ? 0
                           : last->columns                     ? last->tolerance.levels
                                                               : 1e-5;
    return difference.largest <= allowed;
}

// Agreement with OpenCV is promised for one stage on u8.
bool opencvAgrees(const tw_plan *plan, const tw_measurement &opencv) {
    const tw_pipeline *pipeline = tw_plan_pipeline(plan);
    const tw_operator *op = tw_pipeline_stage(pipeline, 0)->op;
    const bool isPromised = tw_pipeline_stage_count(pipeline) == 1 && tw_plan_shape(plan, 0).type == TW_U8 &&
                            op->tolerance.outliers == 0 && !op->columns;
    return !isPromised || opencv.difference.largest <= op->tolerance.levels;
}

QString wrongBy(tw_difference difference) {
    return "WRONG: off by " + formatNumber(difference.largest);
}

QString nppNotes(const tw_pipeline *pipeline) {
    QStringList notes;
    for (int i = 0; i < tw_pipeline_stage_count(pipeline); ++i)
        if (const char *note = tw_npp_note(tw_pipeline_stage(pipeline, i)))
            notes << note;
    notes.removeDuplicates();
    return notes.join("; ");
}

class Bencher {
public:
    Bencher(tw_context *context, const BenchRequest &request)
        : context_(context), request_(request), material_(context, request.input) {}

    // None where the pipeline has no meaning in this format.
    std::vector<BenchRow> rows(const BenchCase &benchCase, const QStringList &wanted) {
        const Frame frame = material_.frame(benchCase);
        const PipelineHandle pipeline = material_.pipeline(benchCase);
        tw_plan *planned = nullptr;
        if (tw_plan_create(pipeline.get(), frame.shape(), nullptr, &planned, nullptr) == TW_ERROR_PIPELINE)
            return {};
        if (!planned)
            throw std::bad_alloc();
        const PlanHandle plan(planned);
        std::vector<BenchRow> all;
        for (const QString &measure : wanted) {
            all.push_back(measure == "stream" ? streamRow(planned, frame) : row(planned, frame, measure));
            all.back().name = benchCase.name() + ", " + measure;
        }
        return all;
    }

private:
    BenchRow row(const tw_plan *plan, const Frame &frame, const QString &measure) {
        const bool onCpu = measure == "cpu", isResident = measure == "gpu";
        tw_measure_options options{request_.threads, request_.seconds};
        options.pageable = measure == "pageable";
        options.skip_end_to_end = isResident;
        options.skip_stages = true;
        std::vector<tw_measurement> pair(2);
        tw_measurement &ours = pair[0], &peer = pair[1];
        ours.engine = onCpu ? tw_cpu_engine() : tw_cuda_engine();
        peer.engine = onCpu ? tw_opencv_engine() : tw_npp_engine();
        call(tw_measure, context_, plan, &frame.image(), &options, pair.data(), 2);

        BenchRow made{measure, {}, peer.engine->name};
        const bool peerRan = peer.failure.status == TW_OK;
        made.failed = ours.failure.status != TW_OK ||
                      !(onCpu ? opencvAgrees(plan, peer) : cudaAgrees(plan, ours.difference));
        if (made.failed) {
            made.note = ours.failure.status != TW_OK ? ours.failure.message
                                                     : wrongBy((onCpu ? peer : ours).difference);
            return made;
        }
        made.ours = isResident ? ours.compute_us : ours.end_to_end_us;
        made.peer = isResident ? peer.compute_us : peer.end_to_end_us;
        made.note = !peerRan ? peer.failure.message : onCpu ? QString() : nppNotes(tw_plan_pipeline(plan));
        if (!onCpu)
            made.floor = floor(plan, isResident ? TW_DEVICE : TW_HOST);
        return made;
    }

    // It has no peer: the npp engine cannot keep frames in flight.
    BenchRow streamRow(const tw_plan *plan, const Frame &frame) {
        BenchRow made{"stream", {}, tw_npp_engine()->name};
        tw_stream_measurement stream{};
        tw_error failure{};
        if (tw_measure_stream(context_, plan, &frame.image(), request_.seconds, &stream, &failure) != TW_OK)
            made.note = failure.message;
        else if (!cudaAgrees(plan, stream.difference))
            made.note = wrongBy(stream.difference);
        made.failed = !made.note.isEmpty();
        if (!made.failed) {
            made.ours = stream.frame_us;
            made.floor = stream.bus_us;
        }
        return made;
    }

    tw_summary floor(const tw_plan *plan, tw_memory memory) {
        const tw_pipeline *pipeline = tw_plan_pipeline(plan);
        size_t read = bytesOf(tw_plan_shape(plan, 0));
        for (int file = 0; memory == TW_DEVICE && file < tw_pipeline_file_count(pipeline); ++file)
            read += bytesOf(tw_pipeline_file_image(pipeline, file)->shape);
        const size_t written = bytesOf(tw_plan_output(plan));
        tw_summary &known = floors_[{size_t(memory), read, written}];
        if (known.count == 0)
            call(tw_measure_floor, context_, memory, read, written, &known);
        return known;
    }

    tw_context *context_;
    const BenchRequest &request_;
    BenchMaterial material_;
    std::map<std::array<size_t, 3>, tw_summary> floors_;
};

} // namespace

Bench bench(tw_context *context, const BenchRequest &request,
            const std::function<void(const QString &, int, int)> &starting) {
    tw_gpu gpu{};
    tw_error noGpu{};
    const bool hasGpu = tw_context_gpu(context, &gpu, &noGpu) == TW_OK;
    Bench result{request.input.isEmpty() ? "the test scene" : request.input,
                 hasGpu ? gpu.name : "",
                 noGpu.message,
                 request.threads ? request.threads : QThread::idealThreadCount(),
                 {}};
    std::vector<BenchCase> cases = benchCases(context);
    std::erase_if(cases,
                  [&](const BenchCase &each) { return wantedMeasures(each, request, hasGpu).isEmpty(); });
    if (cases.empty())
        throw usageError(
            QString("no row matches; rows are named like \"gaussian size=5, RGB u8, 3840x2160, cpu\"%1")
                .arg(hasGpu ? QString() : ", and the GPU's rows cannot run: " + result.withoutGpu));
    Bencher bencher(context, request);
    for (size_t i = 0; i < cases.size(); ++i) {
        starting(cases[i].name(), int(i) + 1, int(cases.size()));
        for (BenchRow &row : bencher.rows(cases[i], wantedMeasures(cases[i], request, hasGpu)))
            result.rows.push_back(std::move(row));
    }
    const auto order = [](const BenchRow &row) {
        return std::tuple(measures.indexOf(row.measure), !row.failed, row.ratio() == 0, row.ratio(),
                          row.floorShare());
    };
    std::ranges::stable_sort(result.rows,
                             [&](const BenchRow &a, const BenchRow &b) { return order(a) < order(b); });
    return result;
}

} // namespace twinframe
