// Cases that image libraries are known to get wrong, each with its right value.
#include "main/registry.h"
#include "parity/engine_test.h"
#include "support/depth.h"

#include <opencv2/imgproc.hpp>

namespace twinframe::test {
namespace {

/// A faint band that winds from the top-left corner to the middle.
cv::Mat faintSpiral(cv::Size size) {
    constexpr int pitch = 12;
    cv::Mat image(size, CV_8U, cv::Scalar(100));
    cv::Point at(pitch / 2, pitch / 2), direction(1, 0);
    int length = size.width - pitch, next = size.height - pitch;
    for (int leg = 0; length > pitch; ++leg) {
        const cv::Point end = at + direction * length;
        cv::rectangle(image, cv::Rect(at, end) + cv::Size(5, 5) - cv::Point(2, 2), 120, cv::FILLED);
        at = end;
        direction = {-direction.y, direction.x};
        length = std::exchange(next, leg == 0 ? length : length - pitch);
    }
    return image;
}

} // namespace

class CpuHardCaseTest : public EngineTest {
    Q_OBJECT

private slots:
    void resizeUsesHalfPixelCentres();
    void halvingRoundsTiesToEven();
    void nearestTakesTheFlooredPosition();
    void cannyKeepsEdgesThatTouchTheBorder();
    void cannyFollowsASpiralFromOneStrongPixel();
    void claheWhereOneAxisDividesByTheTiles();
    void equalizeConstantAndTwoLevels();
    void medianOfAConstantImage();
    void boxRoundsToNearest();
    void smallBoxRoundsEverySum();
    void convolveWithWeightsOfAnyMagnitude();
    void floatAdaptiveThresholdIsExactAtTies();
    void iterationsEqualSinglePasses();
    void warpWhollyOutsideIsBlack();
    void lensRoundsTiesAsTheCpuEngineDoes();
    void singularWarpIsRefused();
    void nonFiniteSamplesStayInTheirWindow_data();
    void nonFiniteSamplesStayInTheirWindow();
    void nonFiniteSamplesHaveDefinedResults();
    void matchOnFlatImages();
};

class CudaHardCaseTest : public CpuHardCaseTest {
    Q_OBJECT

    const tw_engine *engine() const override { return tw_cuda_engine(); }
};

void CpuHardCaseTest::resizeUsesHalfPixelCentres() try {
    for (const int depth : {CV_8U, CV_16U, CV_32F}) {
        const Picture ramp = drawn({10, 5}, depth, [](int x, int y) { return 20 * x + 8 * y; });
        expectPicture(run("resize width=4 height=2", ramp),
                      drawn({4, 2}, depth, [](int x, int y) { return 21 + 50 * x + 20 * y; }), 1e-3);
        const Picture pair = drawn({2, 1}, depth, [](int x, int) { return 100 * x; });
        const double stretched[] = {0, 10, 50, 90, 100};
        expectPicture(run("resize width=5 height=1", pair),
                      drawn({5, 1}, depth, [&](int x, int) { return stretched[x]; }), 1e-3);
    }
}
OR_FAIL

// The cpu engine has a loop of its own for this, in integers.
void CpuHardCaseTest::halvingRoundsTiesToEven() try {
    for (const tw_type type : {TW_U8, TW_U16})
        for (const tw_channels channels : {TW_GRAY, TW_RGB, TW_RGBA}) {
            const Picture frame = makePicture(shapeOf({1178, 10}, type, channels), Content::Noise);
            cv::Mat exact, rounded;
            frame.mat.convertTo(exact, CV_64F);
            cv::resize(exact, exact, {589, 5}, 0, 0, cv::INTER_AREA);
            exact.convertTo(rounded, frame.mat.depth());
            for (const QString method : {"linear", "area"})
                expectPicture(run("resize width=589 method=" + method, frame), {rounded, channels});
        }
}
OR_FAIL

void CpuHardCaseTest::nearestTakesTheFlooredPosition() try {
    const Picture numbered = drawn({500, 500}, CV_32F, [](int x, int y) { return 1000 * y + x; });
    for (const int side : {480, 100}) {
        const auto source = [side](int at) { return std::floor(at * (1 / (side / 500.0))); };
        const QString text = QString("resize width=%1 height=%1 method=nearest").arg(side);
        expectPicture(run(text, numbered), drawn({side, side}, CV_32F,
                                                 [&](int x, int y) { return 1000 * source(y) + source(x); }));
        expectOracle(text, makePicture(shapeOf({500, 500}, TW_U8, TW_RGB), Content::Noise));
    }
}
OR_FAIL

void CpuHardCaseTest::cannyKeepsEdgesThatTouchTheBorder() try {
    const cv::Size size(300, 70);
    for (const int edge : {0, 33, 68}) {
        expectPicture(run("canny", drawn(size, CV_8U, [=](int, int y) { return y > edge ? 200 : 0; })),
                      drawn(size, CV_8U, [=](int, int y) { return y == edge ? 255 : 0; }));
    }
    for (const int edge : {0, 127, 298}) {
        expectPicture(run("canny", drawn(size, CV_8U, [=](int x, int) { return x > edge ? 200 : 0; })),
                      drawn(size, CV_8U, [=](int x, int) { return x == edge ? 255 : 0; }));
    }
}
OR_FAIL

void CpuHardCaseTest::cannyFollowsASpiralFromOneStrongPixel() try {
    Picture spiral = faintSpiral(byDepth(cv::Size(300, 140), {1100, 600}, {3840, 2160}));
    QCOMPARE(cv::countNonZero(run("canny low=50 high=150", spiral).picture.mat), 0);

    spiral.mat.at<uchar>(4, 20) = 160;
    const Result everyRidge = run("canny low=50 high=50", spiral);
    QVERIFY(cv::countNonZero(everyRidge.picture.mat) > static_cast<int>(spiral.mat.total()) / 8);
    expectPicture(run("canny low=50 high=150", spiral), everyRidge.picture);
    expectOracle("canny low=50 high=150", spiral);
}
OR_FAIL

void CpuHardCaseTest::claheWhereOneAxisDividesByTheTiles() try {
    for (const cv::Size size : {cv::Size(640, 481), cv::Size(641, 480)})
        for (const tw_type type : {TW_U8, TW_U16})
            expectOracle("clahe clip=2 tiles=8", makePicture(shapeOf(size, type), Content::Mixed));
}
OR_FAIL

void CpuHardCaseTest::equalizeConstantAndTwoLevels() try {
    for (const auto &[depth, full] : {std::pair(CV_8U, 255), std::pair(CV_16U, 65535)}) {
        const Picture constant = drawn({70, 30}, depth, [](int, int) { return 77; });
        expectPicture(run("equalize", constant), constant);
        expectPicture(run("equalize", drawn({70, 30}, depth, [](int x, int) { return x < 9 ? 90 : 91; })),
                      drawn({70, 30}, depth, [white = full](int x, int) { return x < 9 ? 0 : white; }));
    }
}
OR_FAIL

// Where a sample equals its window's mean, the last bit of a float sum decides between 0 and full scale.
void CpuHardCaseTest::floatAdaptiveThresholdIsExactAtTies() try {
    const cv::Size size(300, 200);
    const Picture none = drawn(size, CV_32F, [](int, int) { return 0; });
    const Picture steps =
        drawn(size, CV_32F, [](int x, int y) { return ((x * x + 3 * y * y) % 7 < 5 ? 100 : 101) / 255.0; });
    for (const int side : {3, 5, 15, 101}) {
        const QString text = QString("adaptive-threshold size=%1 offset=0").arg(side);
        for (const double level : {0.1, 0.3, 0.7, 101 / 255.0})
            expectPicture(run(text, drawn(size, CV_32F, [level](int, int) { return level; })), none);
        const QString box = QString("box size=%1").arg(side);
        expectPicture(run(box, steps), runOnce(tw_cpu_engine(), box, steps).picture);
    }
}
OR_FAIL

void CpuHardCaseTest::medianOfAConstantImage() try {
    for (const tw_type type : allTypes())
        for (const int size : {3, 5, 9, 17, 63})
            for (const double share : {0.0, 0.4, 1.0}) {
                Picture constant(shapeOf({37, 11}, type));
                constant.mat = share * tw_type_full_scale(type);
                expectPicture(run(QString("median size=%1").arg(size), constant), constant);
            }
}
OR_FAIL

void CpuHardCaseTest::boxRoundsToNearest() try {
    for (const int depth : {CV_8U, CV_16U})
        // Past 163, u8 follows OpenCV's single precision, which cannot tell these two means apart.
        for (const int size : {3, 5, 7, 15, 17, 51, depth == CV_8U ? 163 : 255}) {
            // One window, in which just under and then just over half of the pixels are a level brighter.
            const int area = size * size, base = depth == CV_8U ? 254 : 65534;
            for (const int brighter : {area / 2, area / 2 + 1}) {
                const Picture window = drawn({size, size}, depth,
                                             [=](int x, int y) { return base + (y * size + x < brighter); });
                const Result centre = run(
                    QString("box size=%1 | crop x=%2 y=%2 width=1 height=1").arg(size).arg(size / 2), window);
                expectPicture(centre,
                              drawn({1, 1}, depth, [=](int, int) { return base + (2 * brighter > area); }));
            }
        }
}
OR_FAIL

// Along the middle row, a window's sum grows by one a pixel, from nothing to full.
void CpuHardCaseTest::smallBoxRoundsEverySum() try {
    for (const int size : {3, 5}) {
        const int area = size * size, sums = 255 * area + 1, radius = size / 2;
        const Picture ramp =
            drawn({sums + size - 1, size}, CV_8U, [=](int x, int y) { return (x + y * size) / area; });
        const cv::Mat means =
            run(QString("box size=%1").arg(size), ramp).picture.mat(cv::Rect(radius, radius, sums, 1));
        expectSame(means.clone(), drawn({sums, 1}, CV_8U, [=](int sum, int) { return double(sum) / area; }),
                   {0}, "box");
    }
}
OR_FAIL

// The GPU scales small kernels by a power of two, which these would not survive.
void CpuHardCaseTest::convolveWithWeightsOfAnyMagnitude() try {
    for (const int depth : {CV_8U, CV_16U}) {
        const Picture flat = drawn({40, 9}, depth, [](int, int) { return 3; });
        const auto level = [=](int value) { return drawn({40, 9}, depth, [=](int, int) { return value; }); };
        for (const char *large : {"67108864", "134217728", "1e9"})
            expectPicture(run(QString("convolve kernel=%1,-%1,0,0,7,0,0,0,0").arg(large), flat), level(21));
        // Three times the second weight is a tie between 2.5 and the float above, which the first one breaks.
        expectPicture(run("convolve kernel=0,0.8333333730697632,0,0,0,0,0,0,0", flat), level(2));
        expectPicture(run("convolve kernel=1e-35,0.8333333730697632,0,0,0,0,0,0,0", flat), level(3));
    }
}
OR_FAIL

void CpuHardCaseTest::iterationsEqualSinglePasses() try {
    const Picture frame = makePicture(shapeOf({131, 77}), Content::Mixed);
    for (const QString shape : {"rect", "ellipse", "cross"}) {
        const auto passes = [&](const QString &name, Picture picture) {
            for (int pass = 0; pass < 4; ++pass)
                picture = run(name + " size=5 shape=" + shape, picture).picture;
            return picture;
        };
        const QString arguments = " size=5 iterations=4 shape=" + shape;
        expectPicture(run("erode" + arguments, frame), passes("erode", frame));
        expectPicture(run("dilate" + arguments, frame), passes("dilate", frame));
        expectPicture(run("open" + arguments, frame), passes("dilate", passes("erode", frame)));
    }
}
OR_FAIL

void CpuHardCaseTest::warpWhollyOutsideIsBlack() try {
    for (const tw_type type : allTypes()) {
        const Picture frame = makePicture(shapeOf({70, 40}, type, TW_RGB), Content::Noise);
        // The larger shifts wrap around to the picture in 16-bit coordinates, or in 32-bit ones with a
        // fraction.
        for (const QString matrix :
             {"1,0,71,0,1,0", "1,0,0,0,1,-65536", "1,0,4194304,0,1,0", "1,0,-134217728,0,1,0,0,0,1"})
            expectPicture(run("warp matrix=" + matrix, frame),
                          {cv::Mat::zeros(frame.mat.size(), frame.mat.type()), TW_RGB});
    }
}
OR_FAIL

// The GPU estimates positions.
void CpuHardCaseTest::lensRoundsTiesAsTheCpuEngineDoes() try {
    const Picture frame = makePicture(shapeOf({201, 151}), Content::Noise);
    const QStringList lenses = {
        // Exact ties and near ones, and the same again as ratios with a common factor.
        "64,64,100,75 distortion=0.25,0,0,0", "80,80,100,75 distortion=-0.1,0,0.02,0.01",
        "64,64,100,75 distortion=0.5,0.0625,0,0,0,0.25,0,0",
        "80,80,100,75 distortion=0.2,-0.03,0.02,0.01,0,0.3,0,0",
        // As far as an estimate may reach, and past that.
        "64,64,100,75 distortion=40.301,0,0,0", "64,64,100,75 distortion=64,0,0,0",
        "64,64,100,75 distortion=-1e6,0,0,0",
        // A divisor that dips, one that crosses 0, and one that only touches it.
        "100,100,100,75 distortion=0.5,-2.6,0.001,0,1.5,0.4,-2.4,1.45",
        "64,64,100,75 distortion=0.1,0,0,0,0,-1,0,0", "64,64,100,75 distortion=-2,1,0,0,0,-2,1,0"};
    for (const QString &lens : lenses) {
        const QString text = "undistort camera=" + lens;
        expectPicture(run(text, frame), runOnce(tw_cpu_engine(), text, frame).picture);
    }
}
OR_FAIL

void CpuHardCaseTest::singularWarpIsRefused() try {
    for (const QString matrix :
         {"1,2,0,2,4,0", "0,0,0,0,0,0", "1,2,3,4,5,6,7,8,9", "0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9"}) {
        const tw_error error =
            refusalOf([&] { run("warp matrix=" + matrix, makePicture(shapeOf({8, 8}), Content::Noise)); });
        QVERIFY2(error.status == TW_ERROR_PIPELINE, qPrintable(matrix));
        VERIFY_MENTIONS(error.message, "singular");
    }
}
OR_FAIL

void CpuHardCaseTest::nonFiniteSamplesStayInTheirWindow_data() {
    addTexts({"box size=3", "box size=15", "gaussian size=15", "median size=3", "median size=15",
              "bilateral size=5 color=0.2", "nlmeans strength=0.1 patch=3 search=7", "unsharp", "convolve",
              "sobel", "laplacian", "open size=7", "tophat size=5", "close size=3",
              "adaptive-threshold size=15 offset=0.01", "warp matrix=1,0,0.5,0,1,0.5", "levels gamma=2"});
}

// A running sum or a histogram would carry them along the row.
void CpuHardCaseTest::nonFiniteSamplesStayInTheirWindow() try {
    QFETCH(QString, text);
    const Picture clean = makePicture(shapeOf({150, 90}, TW_F32), Content::Noise), spoilt = clean.mat.clone();
    const Picture expected = run(text, clean).picture;
    for (const float value : {NAN, INFINITY, -INFINITY}) {
        cv::Mat1f(spoilt.mat)(20, 30) = value;
        const Result result = run(text, spoilt);
        const cv::Rect window(30 - 7, 20 - 7, 15, 15);
        expected.mat(window).copyTo(result.picture.mat(window));
        expectPicture(result, expected, 1e-5);
    }
}
OR_FAIL

void CpuHardCaseTest::nonFiniteSamplesHaveDefinedResults() try {
    const auto floats = [](std::initializer_list<float> row) {
        return Picture(cv::Mat1f(row).reshape(1, 1));
    };
    const auto bytes = [](std::initializer_list<uchar> row) { return Picture(cv::Mat1b(row).reshape(1, 1)); };
    const float inf = INFINITY;
    const Picture row = floats({0.25F, NAN, 0.75F, 0.5F, inf, 0.5F, 0.5F, -inf});
    expectPicture(run("convert type=u8 scale=100", row), bytes({25, 0, 75, 50, 255, 50, 50, 0}));
    expectPicture(run("in-range low=0.3 high=1", row), bytes({0, 0, 255, 255, 0, 255, 255, 0}));
    expectPicture(run("threshold value=0.6", row), floats({0, 0, 1, 0, 1, 0, 0, 0}));
    expectPicture(run("dilate", row), floats({0.25F, 0.75F, 0.75F, inf, inf, inf, 0.5F, 0.5F}));
    expectPicture(run("erode", row), floats({0.25F, 0.25F, 0.5F, 0.5F, 0.5F, 0.5F, -inf, -inf}));
    expectPicture(run("box size=3", row), floats({NAN, NAN, NAN, inf, inf, inf, -inf, -inf}));

    const Files files = {{"t", floats({0, 1, 0.5F})}};
    expectPicture(
        run(R"(match template="t")", row, files),
        run(R"(match template="t")", floats({0.25F, 0, 0.75F, 0.5F, 0, 0.5F, 0.5F, 0}), files).picture, 1e-3);
}
OR_FAIL

void CpuHardCaseTest::matchOnFlatImages() try {
    for (const tw_type type : allTypes()) {
        const Picture flat = makePicture(shapeOf({40, 30}, type), Content::Constant),
                      part = makePicture(shapeOf({9, 6}, type), Content::Noise);
        expectPicture(run(R"(match template="t")", flat, {{"t", part}}),
                      cv::Mat(cv::Mat::zeros(25, 32, CV_32F)));
        const tw_error error =
            refusalOf([&] { run(R"(match template="t")", flat, {{"t", flat.mat(cv::Rect(0, 0, 9, 6))}}); });
        QCOMPARE(error.status, TW_ERROR_RUN);
        VERIFY_MENTIONS(error.message, "flat");

        part.mat.copyTo(flat.mat(cv::Rect(21, 13, 9, 6)));
        const Table found = run(R"(match template="t" threshold=0.99)", flat, {{"t", part}}).table;
        QCOMPARE(found.size(), size_t{1});
        expectSameTable({{found[0].begin(), found[0].begin() + 4}}, {{21, 13, 9, 6}}, "the part's place");
    }
}
OR_FAIL

TWINFRAME_TEST(CpuHardCaseTest)
TWINFRAME_TEST(CudaHardCaseTest)

} // namespace twinframe::test

#include "hard_case_test.moc"
