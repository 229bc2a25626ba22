// From a frame in host memory to a classifier's scores in host memory: Twinframe against OpenCV's
// pre-processing followed by an ONNX Runtime session. docs/networks.md has the method.
#include "deployed_network.h"

#include "jobs/error.h"
#include "jobs/first_frame.h"
#include "jobs/formatting.h"
#include "jobs/machine.h"
#include "jobs/pipeline_edit.h"
#include "jobs/processor.h"
#include "media/mat_view.h"
#include "peers/peers.h"

#include <twinframe/measure.h>

#include <QCommandLineParser>
#include <QTextStream>
#include <QThread>

#include <opencv2/imgproc.hpp>

#include <map>

namespace twinframe {
namespace {

using Work = std::function<void(const tw_image &frame)>;

struct Contestant {
    QString name;
    Work preprocess, whole;
    bool takesPageable = false;
    std::vector<double> preprocessUs, wholeUs;
};

class Benchmark {
public:
    Benchmark(tw_context *context, const QString &model, const QString &input, int side)
        : context_(context), hasGpu_(tw_context_gpu(context, nullptr, nullptr) == TW_OK),
          head_(QString("letterbox width=%1 height=%1 | tensor scale=0 mean=0.485,0.456,0.406 "
                        "std=0.229,0.224,0.225")
                    .arg(side)),
          whole_(head_ + " | infer model=" + quotedPath(model)) {
        // More than the caches hold, as frames from a decoder would be.
        constexpr int frameCount = 24;
        const Frame picture = firstFrame(context, input);
        shape_ = {1920, 1080, picture.shape().type, picture.shape().channels};
        for (int i = 0; i < frameCount; ++i) {
            const cv::Mat frame =
                matView(frames_.emplace_back(Frame::acquire(context, shape_, "a frame")).image());
            cv::resize(matView(picture.image()), frame, frame.size());
            pageable_.push_back(frame.clone());
        }
        network_ = *tw_plan_network(plan(whole_), 2);
        tensor_ = Frame::acquire(context, tw_plan_output(plan(head_)), "the tensor");
        scores_ = Frame::acquire(context, tw_plan_output(plan(whole_)), "the scores");
        if (!matView(tensor_.image()).isContinuous() || scores_.shape().height != 1 ||
            network_.input.channels_last || network_.input.element != TW_ELEMENT_F32 ||
            network_.output.element != TW_ELEMENT_F32)
            throw Error("this takes a classifier of f32 1x3xSxS, where S is a multiple of 16");
    }

    ~Benchmark() { tw_image_free(&deviceTensor_); }
    Q_DISABLE_COPY_MOVE(Benchmark)

    void enter(const QStringList &tunings) {
        auto *tensor = static_cast<float *>(tensor_.image().data),
             *scores = static_cast<float *>(scores_.image().data);
        addOurs("Twinframe cpu", tw_cpu_engine(), whole_, tensor_.image());
        addOurs("Twinframe opencv", tw_opencv_engine(), whole_, tensor_.image());
        const Work preprocess = fastestOpencv();
        const auto addPeer = [&](const QString &name, const DeployedNetwork &network) {
            contestants_.push_back({"OpenCV + " + name, preprocess, [=](const tw_image &frame) {
                                        preprocess(frame);
                                        network();
                                    }});
        };
        addPeer("default CPU session", plainSession(network_, false, tensor, scores));
        if (!hasGpu_)
            return;
        call(tw_image_allocate, tensor_.shape(), TW_DEVICE, &deviceTensor_);
        addOurs("Twinframe cuda", tw_cuda_engine(), whole_, deviceTensor_);
        addOurs("Twinframe cuda, pageable frame", tw_cuda_engine(), whole_, deviceTensor_);
        contestants_.back().takesPageable = true;
        addOurs("Twinframe cuda, precision=f32", tw_cuda_engine(), whole_ + " precision=f32", deviceTensor_);
        addPeer("default CUDA session", plainSession(network_, true, tensor, scores));
        for (const QString &tuning : QStringList("") + tunings) {
            QMap<QByteArray, QByteArray> options{{"enable_cuda_graph", "1"}, {"prefer_nhwc", "1"}};
            for (const QString &option : tuning.split(',', Qt::SkipEmptyParts))
                options[option.section('=', 0, 0).toUtf8()] = option.section('=', 1).toUtf8();
            addPeer(("tuned CUDA session " + tuning).trimmed(),
                    tunedSession(network_, options, tensor, scores));
        }
    }

    QString run(double seconds) {
        constexpr int turns = 5;
        std::vector<QStringList> rows{
            {"", "median", "p99", "samples", "pre-processing", "top class", "difference"}};
        for (int turn = 0; turn < turns; ++turn)
            for (Contestant &c : contestants_) {
                sample(c.whole, c.takesPageable, seconds / turns, c.wholeUs);
                sample(c.preprocess, c.takesPageable, seconds / turns / 4, c.preprocessUs);
                // The threads of a default session spin for a while.
                QThread::msleep(50);
            }
        cv::Mat reference;
        for (Contestant &c : contestants_) {
            cv::Mat scores = matView(scores_.image());
            scores = 0;
            c.whole(frames_.front().image());
            if (reference.empty())
                reference = scores.clone();
            cv::Point best;
            cv::minMaxLoc(scores, nullptr, nullptr, nullptr, &best);
            const tw_summary whole = summary(c.wholeUs);
            rows.push_back({c.name, formatDuration(whole.median), formatDuration(whole.p99),
                            QString::number(whole.count), formatDuration(summary(c.preprocessUs).median),
                            QString::number(best.x),
                            QString::number(cv::norm(scores, reference, cv::NORM_INF), 'g', 2)});
        }
        return alignColumns(rows);
    }

private:
    static tw_summary summary(std::vector<double> &samples) {
        return tw_summarize(samples.data(), int(samples.size()));
    }

    const tw_plan *plan(const QString &text) {
        return plans_.emplace_back(pipelines_.emplace_back(Pipeline::load(context_, {text}))->plan(shape_))
            .get();
    }

    Work runner(const tw_engine *engine, const QString &text, const tw_image &output, int threads = 0) {
        const tw_runner_options options{threads};
        tw_runner *made = nullptr;
        call(tw_runner_create, context_, engine, plan(text), &options, &made);
        runners_.emplace_back(made);
        return [made, output](const tw_image &frame) { call(tw_runner_run, made, &frame, &output, nullptr); };
    }

    void addOurs(const QString &name, const tw_engine *engine, const QString &text, const tw_image &tensor) {
        contestants_.push_back({name, runner(engine, head_, tensor), runner(engine, text, scores_.image())});
    }

    // So small a result may be made sooner by fewer threads.
    Work fastestOpencv() {
        std::map<double, Work> byTime;
        for (const int threads : {1, std::min(4, QThread::idealThreadCount()), 0}) {
            const Work work = runner(tw_opencv_engine(), head_, tensor_.image(), threads);
            std::vector<double> samples;
            sample(work, false, 0.1, samples);
            byTime[summary(samples).median] = work;
        }
        return byTime.begin()->second;
    }

    // The first runs wake threads and clocks, and are dropped.
    void sample(const Work &work, bool pageable, double seconds, std::vector<double> &samples) {
        double end = 0;
        for (int i = -3; i < 3 || tw_now_us() < end; ++i) {
            next_ = (next_ + 1) % frames_.size();
            const tw_image frame =
                pageable ? imageView(pageable_[next_], shape_.channels) : frames_[next_].image();
            const double start = tw_now_us();
            work(frame);
            if (i >= 0)
                samples.push_back(tw_now_us() - start);
            else
                end = tw_now_us() + seconds * 1e6;
        }
    }

    tw_context *context_;
    const bool hasGpu_;
    const QString head_, whole_;
    tw_shape shape_{};
    std::vector<Frame> frames_;
    std::vector<cv::Mat> pageable_;
    size_t next_ = 0;
    Frame tensor_, scores_;
    tw_image deviceTensor_{};
    tw_network network_{};
    std::vector<std::shared_ptr<const Pipeline>> pipelines_;
    std::vector<PlanHandle> plans_;
    std::vector<RunnerHandle> runners_;
    std::vector<Contestant> contestants_;
};

} // namespace
} // namespace twinframe

int main(int argc, char **argv) try {
    using namespace twinframe;
    const QCoreApplication application(argc, argv);
    QCommandLineParser arguments;
    arguments.addHelpOption();
    arguments.addPositionalArgument("MODEL", "An ImageNet classifier, as an ONNX file.");
    arguments.addPositionalArgument("INPUT", "A picture, which is scaled to 1920x1080.", "[INPUT]");
    arguments.addOptions({{"side", "Of the model's input.", "N", "224"},
                          {"seconds", "To sample each row for.", "N", "1"},
                          {"tune", "Adds a tuned session with other provider options.", "KEY=VALUE,..."}});
    arguments.process(application);
    const QStringList files = arguments.positionalArguments();
    if (files.isEmpty())
        arguments.showHelp(int(ExitStatus::Usage));
    const ContextHandle context = makeContext();
    tw_onnx_runtime runtime{};
    call(tw_onnx_runtime_describe, &runtime);
    const Machine machine = describeMachine(context.get(), true);
    Benchmark benchmark(context.get(), files[0], files.value(1, "scene:1920x1080"),
                        arguments.value("side").toInt());
    benchmark.enter(arguments.values("tune"));
    QTextStream(stdout) << machine.cpu << ", " << machine.cores << " cores; "
                        << (machine.gpu.isEmpty() ? "no GPU" : machine.gpu) << "; OpenCV " << CV_VERSION
                        << ", ONNX Runtime " << runtime.version << '\n'
                        << benchmark.run(arguments.value("seconds").toDouble()).toUtf8();
    return 0;
} catch (const std::exception &exception) {
    QTextStream(stderr) << exception.what() << '\n';
    return 1;
}
