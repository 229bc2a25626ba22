// Networks on each engine, against results worked out here.
#include "main/registry.h"
#include "networks/network_rig.h"
#include "support/require_engine.h"

#include <opencv2/imgproc.hpp>

#include <deque>
#include <future>

namespace twinframe::test {
namespace {

Picture noise(cv::Size size, tw_type type = TW_U8, int seed = 1) {
    return makePicture(shapeOf(size, type, TW_RGB), Content::Noise, seed);
}

Picture asFloats(const Picture &picture, double scale = 1) {
    cv::Mat floats;
    picture.mat.convertTo(floats, CV_32F, scale);
    return {floats, picture.shape.channels};
}

void expectClose(const Table &actual, const Table &expected, double allowed, const QString &subject) {
    Table snapped = actual;
    for (size_t row = 0; row < std::min(actual.size(), expected.size()); ++row)
        for (size_t column = 0; column < std::min(actual[row].size(), expected[row].size()); ++column)
            if (std::abs(actual[row][column] - expected[row][column]) <= allowed)
                snapped[row][column] = expected[row][column];
    expectSameTable(snapped, expected, subject);
}

// Its output is the numbers of a gray f32 frame, under other axes.
QByteArray echo(cv::Size size, const QByteArray &axes) {
    return OnnxModel(QString("1x1x%1x%2").arg(size.height).arg(size.width).toUtf8())
        .node("Neg")
        .reshape(axes)
        .node("Neg")
        .output(axes)
        .bytes();
}

QByteArray smallConvolutional() {
    return OnnxModel("Nx3xHxW")
        .convolve(3, 32, 3)
        .node("Relu")
        .convolve(32, 32, 3)
        .node("Relu")
        .convolve(32, 3, 1)
        .output("Nx3xHxW")
        .bytes();
}

} // namespace

class NetworkTest : public QObject {
    Q_OBJECT

protected:
    virtual const tw_engine *engine() const { return tw_cpu_engine(); }
    bool isOpencv() const { return engine() == tw_opencv_engine(); }

    Result run(const QByteArray &model, const QString &text, const Picture &frame) const {
        const Planned planned = planWith(model, text, frame.shape);
        return Runner(planned, engine()).run(frame);
    }

private slots:
    void initTestCase();
    void aPictureComesBackAsOneAndFlowsOn();
    void eachFrameGetsItsOwnResultWhereverItLies();
    void convolutionsAgreeWithOpencv();
    void outputPicksOne();
    void openSizesAreFoundByARun();
    void classesAreRanked();
    void boxesAreInTheFramesCoordinates();
    void eachLayoutIsRead();
    void crowdsAgreeWithOpencv();
    void tooManyBoxesAreAnError();
    void aMaskReturnsToTheFrame();
    void segmentFindsEachPixelsClass();
    void anUnknownOperatorIsNamed();
    void anOutputOfOtherAxesThanDeclaredIsAnError();
    void otherElementTypesAreConverted();
    void anOutputThatChangesSizeIsAnError();
    void threadsShareAModel();
    void framesInFlightKeepTheirOwnResults();
};

void NetworkTest::initTestCase() {
    REQUIRE_ENGINE(context(), engine());
    if (!isOpencv())
        REQUIRE_ONNX_RUNTIME();
    if (tw_error missing; engine()->memory == TW_DEVICE && tw_onnx_runtime_check_cuda(&missing) != TW_OK) {
        QVERIFY2(qEnvironmentVariableIntValue("TWINFRAME_REQUIRE_ONNXRUNTIME") != 1, missing.message);
        QSKIP(missing.message);
    }
}

void NetworkTest::aPictureComesBackAsOneAndFlowsOn() try {
    for (const char *axes : {"1x3x21x37", "Nx3xHxW", "1x21x37x3"})
        for (const char *order : {"rgb", "bgr"}) {
            const Picture frame = noise({37, 21});
            const QString text =
                QString("tensor order=%1 | infer | convert type=u8 scale=-1 | color to=rgb").arg(order);
            const Result result = run(OnnxModel(axes).node("Neg").output(axes).bytes(), text, frame);
            expectSame(result.picture, frame, {}, result.subject + axes);
        }
}
OR_FAIL

void NetworkTest::eachFrameGetsItsOwnResultWhereverItLies() try {
    const Planned planned = planWith(OnnxModel("1x3x21x37").node("Neg").output("1x3x21x37").bytes(),
                                     "tensor | infer", noise({37, 21}).shape);
    Runner runner(planned, engine());
    int seed = 0;
    for (const tw_memory memory : {TW_HOST, engine()->memory})
        for (const Placement::Kind kind : {Placement::Dense, Placement::Aligned, Placement::Region}) {
            const Picture frame = noise({37, 21}, TW_U8, ++seed);
            const Result result = runner.run(frame, {kind, memory, 4});
            expectSame(result.picture, asFloats(frame, -1), {}, result.subject);
            QCOMPARE(result.report.note, nullptr);
        }
}
OR_FAIL

void NetworkTest::convolutionsAgreeWithOpencv() try {
    const Picture frame = noise({50, 34});
    const Planned planned = planWith(smallConvolutional(), "tensor scale=0 | infer", frame.shape);
    const Picture expected = Runner(planned, tw_opencv_engine()).run(frame).picture;
    QVERIFY(cv::norm(expected.mat, cv::NORM_INF) > 0.1);
    expectSame(run(smallConvolutional(), "tensor scale=0 | infer precision=f32", frame).picture, expected,
               {1e-3}, "f32");
    expectSame(Runner(planned, engine()).run(frame).picture, expected,
               {engine()->memory == TW_DEVICE ? 1e-2 : 1e-3}, "tf32");
}
OR_FAIL

void NetworkTest::outputPicksOne() try {
    const QByteArray model = OnnxModel("1x3x6x8")
                                 .node("Neg")
                                 .output("1x3x6x8", "first")
                                 .node("Abs")
                                 .output("1x3x6x8", "/a b:0")
                                 .bytes();
    const Picture frame = noise({8, 6});
    expectSame(run(model, "tensor | infer", frame).picture, asFloats(frame, -1), {}, "the first");
    expectSame(run(model, R"(tensor | infer output="/a b:0")", frame).picture, asFloats(frame), {},
               "the second");
}
OR_FAIL

void NetworkTest::openSizesAreFoundByARun() try {
    const QByteArray model = OnnxModel("Nx3xHxW")
                                 .node("MaxPool", {}, {{"kernel_shape", {2, 2}}, {"strides", {2, 2}}})
                                 .output("Nx3xHxW")
                                 .bytes();
    const Picture small = noise({9, 5});
    cv::Mat doubled;
    cv::resize(small.mat, doubled, {}, 2, 2, cv::INTER_NEAREST);
    expectSame(run(model, "tensor | infer", {doubled, TW_RGB}).picture, asFloats(small), {}, "halved");
}
OR_FAIL

void NetworkTest::classesAreRanked() try {
    const auto top = [&](const std::vector<float> &scores, const QString &arguments) {
        const cv::Mat row = cv::Mat(scores, true).t();
        const Result result = run(echo(row.size(), "1x" + QByteArray::number(row.cols)),
                                  "tensor | infer | classify " + arguments, row);
        expectSame(Picture(result.picture.mat), row, {}, "the scores");
        return result.table;
    };
    const float third = std::log(3.0F);
    expectClose(top({100, 100 + third, -50, 100}, ""), {{1, 1, 0.6}, {2, 0, 0.2}, {3, 3, 0.2}, {4, 2, 0}},
                1e-5, "logits");
    expectClose(top({0.25F, 0.75F}, ""), {{1, 1, 0.75}, {2, 0, 0.25}}, 0, "probabilities");
    expectClose(top({0.5F, 0.5F, 0}, "softmax=yes top=1"), {{1, 0, 1 / (2 + std::exp(-0.5))}}, 1e-6,
                "forced");
    expectClose(top({-3, NAN, -2}, "softmax=no top=2"), {{1, 2, -2}, {2, 0, -3}}, 0, "as they are");
    std::vector<float> many(3001);
    many[3000] = 9;
    many[1030] = 8;
    expectClose(top(many, "softmax=no"), {{1, 3000, 9}, {2, 1030, 8}, {3, 0, 0}, {4, 1, 0}, {5, 2, 0}}, 0,
                "many");
}
OR_FAIL

void NetworkTest::boxesAreInTheFramesCoordinates() try {
    // 256x128 is scaled by a quarter, and lies 16 rows down.
    const Result whole =
        run(oneBoxDetector(), "letterbox width=64 height=64 | tensor | infer | detect", noise({256, 128}));
    expectSameTable(whole.table, {{64, 32, 128, 64, 0.75, 1}}, whole.subject);
    cv::Mat1b outline(128, 256, uchar(0));
    outline({64, 32, 128, 64}) = 255;
    outline({66, 34, 124, 60}) = 0;
    expectSame(whole.picture, cv::Mat(outline), {}, whole.subject);

    const Result part = run(oneBoxDetector(),
                            "crop x=10 y=20 width=128 height=16 | letterbox width=64 height=64 | tensor "
                            "| infer | detect | overlay",
                            noise({256, 128}));
    expectSameTable(part.table, {{42, 20, 64, 16, 0.75, 1}}, part.subject);
    const Result stretched =
        run(oneBoxDetector(), "resize width=64 height=64 | tensor | infer | detect overlap=0.99",
            noise({256, 128}));
    expectSameTable(stretched.table, {{64, 48, 128, 32, 0.75, 1}, {68, 48, 128, 32, 0.5, 1}},
                    stretched.subject);
    QVERIFY(run(oneBoxDetector(), "resize width=64 height=64 | tensor | infer | detect threshold=0.75",
                noise({256, 128}))
                .table.empty());
}
OR_FAIL

void NetworkTest::eachLayoutIsRead() try {
    const auto found = [&](const QByteArray &axes, std::vector<float> numbers, size_t count,
                           const QString &layout) {
        numbers.resize(count);
        return run(constantModel("1x3x32x32", axes, numbers),
                   "tensor | infer precision=f32 | detect " + layout, noise({32, 32}))
            .table;
    };
    // The third box is the first one's twin, but of another class.
    expectSameTable(found("1x63x7",
                          {8, 8, 4, 6, 0.5F, 0.25F, 1, 20, 20, 4, 4, 0.25F, 1, 1, 8, 8, 4, 6, 1, 0.375F, 0},
                          441, ""),
                    {{6, 5, 4, 6, 0.5, 1}, {6, 5, 4, 6, 0.375, 0}}, "yolov5");
    expectSameTable(found("1x9x6", {8, 8, 4, 6, 0.25F, 0.5F}, 54, "layout=yolov8"), {{6, 5, 4, 6, 0.5, 1}},
                    "yolov8 in rows");
    expectSameTable(found("1x3x6", {-4, 2, 9, 40, 0.5F, 7, 40, 40, 50, 50, 1, 0, 1, 1, 5, 5, 1, -1}, 18,
                          "layout=yolov10"),
                    {{0, 2, 9, 30, 0.5, 7}}, "yolov10");
}
OR_FAIL

void NetworkTest::crowdsAgreeWithOpencv() try {
    const cv::Size size(3000, 40);
    const Planned planned =
        planWith(echo(size, "1x40x3000"), "tensor | infer | detect", shapeOf(size, TW_F32));
    QCOMPARE(planned.output().planar, false);
    Runner runner(planned, engine()), peer(planned, tw_opencv_engine());
    for (int seed = 1; seed <= 3; ++seed) {
        // Whole numbers, so that no rounding decides an overlap.
        cv::Mat1i whole(size);
        cv::RNG random(seed);
        for (int row = 0; row < size.height; ++row)
            random.fill(whole.row(row), cv::RNG::UNIFORM, 0,
                        row == 0  ? 600
                        : row < 4 ? 50
                        : row < 8 ? 1024
                                  : 1);
        cv::Mat1f numbers = whole;
        numbers.rowRange(4, 8) /= 1024;
        numbers(0, 5) = NAN;
        numbers(2, 9) = INFINITY;
        const Result expected = peer.run(cv::Mat(numbers)), result = runner.run(cv::Mat(numbers));
        QVERIFY(expected.table.size() > 1024 && expected.table.size() < 2500);
        expectSameTable(result.table, expected.table, result.subject);
        expectSame(result.picture, expected.picture, {}, result.subject);
    }
}
OR_FAIL

void NetworkTest::tooManyBoxesAreAnError() try {
    cv::Mat1f numbers(5, TW_MAX_DETECTIONS + 1, 0.5F);
    for (int box = 0; box < numbers.cols; ++box)
        numbers(0, box) = float(box) + 0.5F;
    const Planned planned = planWith(echo(numbers.size(), "1x5x10001"), "tensor | infer | detect",
                                     shapeOf(numbers.size(), TW_F32));
    Runner runner(planned, engine());
    QCOMPARE(refusalOf([&] { runner.run(cv::Mat(numbers)); }).status, TW_ERROR_LIMIT);
    numbers.row(4).colRange(3, numbers.cols) = 0;
    QCOMPARE(runner.run(cv::Mat(numbers)).table.size(), 3U);
}
OR_FAIL

void NetworkTest::aMaskReturnsToTheFrame() try {
    cv::Mat1b frame(40, 80, uchar(0));
    frame({20, 8, 32, 16}) = 200;
    cv::Mat3b painted;
    cv::cvtColor(frame, painted, cv::COLOR_GRAY2RGB);
    painted.setTo(cv::Scalar(0, 255, 0), frame);
    const QByteArray model = OnnxModel("1x1xHxW")
                                 .node("MaxPool", {}, {{"kernel_shape", {2, 2}}, {"strides", {2, 2}}})
                                 .output("1x1xhxw")
                                 .bytes();
    for (const QString crop : {"", "crop x=12 y=4 width=48 height=24 | letterbox width=24 height=24 |"}) {
        const Result result =
            run(model,
                (crop.isEmpty() ? "letterbox width=40 height=40 |" : crop) +
                    "tensor | infer | threshold value=100 | convert type=u8 | to-frame | overlay",
                cv::Mat(frame));
        expectSame(result.picture, {painted, TW_RGB}, {}, result.subject);
    }
}
OR_FAIL

void NetworkTest::segmentFindsEachPixelsClass() try {
    for (const auto &[axes, channels] :
         {std::pair("1x3x21x37", TW_RGB), {"1x4x21x37", TW_RGBA}, {"1x21x37x4", TW_RGBA}}) {
        const Picture frame = makePicture(shapeOf({37, 21}, TW_U8, channels), Content::Noise);
        cv::Mat1b best(21, 37);
        best.forEach([&](uchar &kind, const int *at) {
            const uchar *pixel = frame.mat.ptr(at[0], at[1]);
            kind = uchar(std::max_element(pixel, pixel + frame.mat.channels()) - pixel);
        });
        const QByteArray model = OnnxModel(axes).node("Relu").output(axes).bytes();
        expectSame(run(model, "tensor | infer | segment", frame).picture, cv::Mat(best), {}, axes);
        expectSame(run(model, "tensor | infer | segment class=2", frame).picture, cv::Mat(best == 2), {},
                   axes);
    }
}
OR_FAIL

void NetworkTest::anUnknownOperatorIsNamed() {
    const tw_error error = refusalOf([&] {
        run(OnnxModel("1x3x6x8").node("Frobnicate").output("1x3x6x8").bytes(), "tensor | infer",
            noise({8, 6}));
    });
    QCOMPARE(error.status, TW_ERROR_UNSUPPORTED);
    QCOMPARE(error.stage, 1);
    VERIFY_MENTIONS(error.message, "Frobnicate");
}

void NetworkTest::anOutputOfOtherAxesThanDeclaredIsAnError() {
    const tw_error error = refusalOf([&] {
        run(OnnxModel("1x3x6x8").node("Relu").output("1x3x60x80").bytes(), "tensor | infer", noise({8, 6}));
    });
    QVERIFY2(error.status == TW_ERROR_RUN || error.status == TW_ERROR_UNSUPPORTED, error.message);
}

void NetworkTest::otherElementTypesAreConverted() try {
    if (isOpencv())
        QSKIP("dnn computes in f32 only");
    const Picture frame = noise({37, 21});
    for (const tw_element to :
         {TW_ELEMENT_U8, TW_ELEMENT_I32, TW_ELEMENT_I64, TW_ELEMENT_F16, TW_ELEMENT_F64})
        expectSame(run(OnnxModel("1x3x21x37").cast(to).output("1x3x21x37", "out", to).bytes(),
                       "tensor | infer", frame)
                       .picture,
                   asFloats(frame), {}, QString("to %1").arg(to));
    expectSame(run(OnnxModel("1x21x37x3", TW_ELEMENT_U8).cast(TW_ELEMENT_F32).output("1x21x37x3").bytes(),
                   "tensor | infer", frame)
                   .picture,
               asFloats(frame), {}, "from u8");

    cv::Mat1f numbers(64, 64);
    cv::RNG(1).fill(numbers, cv::RNG::UNIFORM, -20, 12);
    cv::exp(numbers, numbers);
    numbers.row(1) *= -1;
    std::copy_n(std::array{0.0F, 2049.0F, 2051.0F, 65519.0F, 65520.0F, NAN}.begin(), 6, numbers.begin());
    cv::Mat rounded;
    numbers.convertTo(rounded, CV_16F);
    rounded.convertTo(rounded, CV_32F);
    const QByteArray halves = OnnxModel("1x1x64x64", TW_ELEMENT_F16)
                                  .node("Identity")
                                  .output("1x1x64x64", "out", TW_ELEMENT_F16)
                                  .bytes();
    expectSame(run(halves, "tensor | infer", cv::Mat(numbers)).picture, rounded, {}, "f16");
}
OR_FAIL

void NetworkTest::anOutputThatChangesSizeIsAnError() try {
    if (isOpencv())
        QSKIP("dnn has no such operator");
    OnnxModel model("1x1x6x8");
    model.node("Sub", {model.weights({1}, {1})}).node("NonZero").output("4xK", "out", TW_ELEMENT_I64);
    const Planned planned = planWith(model.bytes(), "tensor | infer", shapeOf({8, 6}));
    Runner runner(planned, engine());
    QCOMPARE(runner.run(cv::Mat(cv::Mat1b(6, 8, 5))).picture.mat.at<float>(3, 47), 7.0F);
    VERIFY_MENTIONS(refusalOf([&] { runner.run(cv::Mat(cv::Mat1b::eye(6, 8))); }).message,
                    "must keep one size");
}
OR_FAIL

// As a batch's workers do. Each takes a session that another has left, or on a GPU shares one.
void NetworkTest::threadsShareAModel() try {
    const ModelHandle model = makeModel(colourClassifier());
    std::vector<std::future<void>> workers(3);
    for (int kind = 0; kind < 3; ++kind)
        workers[kind] = std::async(std::launch::async, [&, kind] {
            cv::Scalar colour;
            colour[kind] = 255;
            for (int side = 8; side < 14; ++side) {
                const Picture frame(cv::Mat(side, side, CV_8UC3, colour), TW_RGB);
                const Planned planned =
                    planWith(model.get(), "resize width=8 height=8 | tensor scale=0 | infer | classify top=1",
                             frame.shape);
                Runner runner(planned, engine(), withThreads(1));
                for (int repeat = 0; repeat < 20; ++repeat)
                    expectClose(runner.run(frame).table, {{1, double(kind), 1 / (1 + 2 * std::exp(-4))}},
                                1e-3, "a worker");
            }
        });
    for (std::future<void> &worker : workers)
        worker.get();
}
OR_FAIL

void NetworkTest::framesInFlightKeepTheirOwnResults() try {
    const tw_shape shape = shapeOf({160, 120}, TW_U8, TW_RGB);
    const Planned planned = planWith(smallConvolutional(), "tensor scale=0 | infer", shape);
    std::deque<Runner> runners;
    std::deque<Placed> inputs, outputs;
    std::vector<Picture> expected;
    for (int seed = 1; seed <= 3; ++seed) {
        const Picture frame = makePicture(shape, Content::Noise, seed);
        expected.push_back(runners.emplace_back(planned, engine()).run(frame).picture);
        inputs.emplace_back(shape, Placement{Placement::Pool}).write(frame);
        outputs.emplace_back(planned.output(), Placement{Placement::Pool});
    }
    for (size_t i = 0; i < runners.size(); ++i)
        must("start", tw_runner_start, runners[i].handle(), inputs[i].view(), outputs[i].view());
    for (size_t i = 0; i < runners.size(); ++i) {
        must("finish", tw_runner_finish, runners[i].handle(), nullptr);
        expectSame(outputs[i].read("in flight"), expected[i], {1e-5}, "in flight");
    }
}
OR_FAIL

class OpencvNetworkTest : public NetworkTest {
    Q_OBJECT
    const tw_engine *engine() const override { return tw_opencv_engine(); }
};

class CudaNetworkTest : public NetworkTest {
    Q_OBJECT
    const tw_engine *engine() const override { return tw_cuda_engine(); }

private slots:
    void nodesOnTheCpuAreReported();
    void aModelThatWouldRunOnTheCpuIsRefused();
};

// The CUDA provider has no Sinh. Each frame must reach that node, wherever it stands.
void CudaNetworkTest::nodesOnTheCpuAreReported() try {
    for (const QByteArrayList &types :
         {QByteArrayList{"Sinh", "Neg"}, {"Neg", "Sinh"}, {"Abs", "Sinh", "Neg"}}) {
        OnnxModel model("1x3x21x37");
        for (const QByteArray &type : types)
            model.node(type);
        const Planned planned =
            planWith(model.output("1x3x21x37").bytes(), "tensor scale=0 | infer", noise({37, 21}).shape);
        Runner runner(planned, engine()), reference(planned, tw_cpu_engine());
        for (int seed = 1; seed <= 3; ++seed) {
            const Picture frame = noise({37, 21}, TW_U8, seed);
            const Result result = runner.run(frame);
            expectSame(result.picture, reference.run(frame).picture, {1e-5}, types.join(' '));
            QCOMPARE(QString(result.report.note),
                     QString("1 of the model's %1 nodes fell back to the CPU (Sinh)").arg(types.size()));
        }
    }
}
OR_FAIL

void CudaNetworkTest::aModelThatWouldRunOnTheCpuIsRefused() {
    const tw_error error = refusalOf([&] {
        run(OnnxModel("1x3x6x8").node("Sinh").output("1x3x6x8").bytes(), "tensor | infer", noise({8, 6}));
    });
    QCOMPARE(error.status, TW_ERROR_UNSUPPORTED);
    VERIFY_MENTIONS(error.message, "none of the model's nodes on the GPU (Sinh)");
}

TWINFRAME_TEST(NetworkTest)
TWINFRAME_TEST(OpencvNetworkTest)
TWINFRAME_TEST(CudaNetworkTest)

} // namespace twinframe::test

#include "network_test.moc"
