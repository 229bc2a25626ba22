// The far ends of what an engine takes: sizes, layouts, the capacity of tables, and threads.
#include "main/registry.h"
#include "parity/engine_test.h"
#include "support/depth.h"

#include <future>

namespace twinframe::test {

class CpuExtremesTest : public EngineTest {
    Q_OBJECT

private slots:
    void equalizeAt8K();
    void longKernels_data();
    void longKernels();
    void regionsAtEveryOffset_data();
    void regionsAtEveryOffset();
    void frameLargerThanTheCache_data();
    void frameLargerThanTheCache();
    void veryTallImage_data();
    void veryTallImage();
    void veryTallWarp();
    void tableThatOutgrowsItsCapacityIsAnError();
    void twoPipelinesOnTwoThreads();
};

class CudaExtremesTest : public CpuExtremesTest {
    Q_OBJECT

    const tw_engine *engine() const override { return tw_cuda_engine(); }
};

// Each level has more pixels than 16 bits count, and together more than a float does.
void CpuExtremesTest::equalizeAt8K() try {
    cv::Mat thirds(4320, 7680, CV_8U, cv::Scalar(10)), expected = cv::Mat::zeros(thirds.size(), CV_8U);
    thirds.rowRange(720, 1440) = 11;
    thirds.rowRange(1440, 4320) = 200;
    expected.rowRange(720, 1440) = 51;
    expected.rowRange(1440, 4320) = 255;
    expectPicture(run("equalize", thirds), expected);
    if (!isThin())
        expectOracle("equalize", cv::repeat(makePicture(shapeOf({1920, 1080}), Content::Mixed).mat, 4, 4));
}
OR_FAIL

void CpuExtremesTest::longKernels_data() {
    addTexts({"gaussian size=35", "gaussian size=255", "box size=65", "box size=255", "median size=35",
              "bilateral size=35", "dilate size=255", "erode size=63 shape=ellipse",
              "adaptive-threshold size=255", "unsharp sigma=12"});
}

// Over 32 taps, and larger than the image, so that a border is reflected more than once.
void CpuExtremesTest::longKernels() try {
    QFETCH(QString, text);
    for (const cv::Size size : {cv::Size(90, 70), cv::Size(5, 3), cv::Size(2, 13)})
        expectOracle(text, makePicture(shapeOf(size, TW_U8, TW_RGB), Content::Mixed));
}
OR_FAIL

void CpuExtremesTest::regionsAtEveryOffset_data() {
    addTexts({"gray", "invert", "gaussian size=5", "box size=9", "median size=3", "sobel", "canny",
              "dilate size=3", "flip", "resize width=50 height=9"});
}

void CpuExtremesTest::regionsAtEveryOffset() try {
    QFETCH(QString, text);
    for (const tw_channels channels : {TW_GRAY, TW_RGB}) {
        const Picture frame = makePicture(shapeOf({83, 12}, TW_U8, channels), Content::Noise);
        const Planned planned(text, frame.shape);
        Runner runner(planned, engine());
        Oracle oracle(planned);
        for (int offset = 0; offset <= 17; ++offset)
            for (const tw_memory memory : {TW_HOST, engine()->memory})
                oracle.check(runner.run(frame, {Placement::Region, memory, offset},
                                        {Placement::Region, memory, 17 - offset}),
                             frame);
    }
}
OR_FAIL

void CpuExtremesTest::frameLargerThanTheCache_data() {
    addTexts({"invert", "absdiff with=\"other\"", "crop x=3 y=1", "levels black=300 white=60000 gamma=2.2"});
}

// The cpu engine stores such rows past the cache where they are aligned, and makes a table of a 16-bit curve.
void CpuExtremesTest::frameLargerThanTheCache() try {
    QFETCH(QString, text);
    const Picture frame = makePicture(shapeOf({3001, 2900}, TW_U16), Content::Noise);
    expectOracle(text, frame, {Placement::Aligned});
    expectOracle(text, frame, {Placement::Dense});
}
OR_FAIL

void CpuExtremesTest::veryTallImage_data() {
    addTexts({"invert",
              "threshold mode=otsu",
              "gaussian size=5",
              "gaussian size=21",
              "box size=15",
              "median size=3",
              "median size=7",
              "bilateral size=3",
              "nlmeans patch=3 search=3",
              "convolve",
              "sobel",
              "canny",
              "open size=9",
              "adaptive-threshold",
              "equalize",
              "clahe",
              "resize width=2 height=70001",
              "resize width=4 height=99999 method=nearest",
              "flip axis=both",
              "rotate degrees=90",
              "demosaic",
              "blobs",
              R"(match template="patch-2x3")",
              "tensor"});
}

// More rows than a CUDA grid's y or a 16-bit coordinate can count.
void CpuExtremesTest::veryTallImage() try {
    QFETCH(QString, text);
    Picture frame = makePicture(shapeOf({3, 100000}), Content::Mixed);
    frame.mat.setTo(0, frame.mat < 90);
    expectOracle(text, frame, {Placement::Dense, engine()->memory});
}
OR_FAIL

void CpuExtremesTest::veryTallWarp() try {
    const auto level = [](int x, int y) { return y < 0 ? 0 : 2 * ((y * 7 + x * 31) % 120); };
    const Picture frame = drawn({3, 100000}, CV_8U, level);
    const Picture shifted =
        drawn({3, 100000}, CV_8U, [&](int x, int y) { return (level(x, y - 2) + level(x, y - 3)) / 2; });
    expectPicture(run("warp matrix=1,0,0,0,1,2.5", frame), shifted);
    expectPicture(run("warp matrix=2,0,0,0,2,5,0,0,2", frame), shifted);
    expectPicture(run("undistort", frame), frame);
}
OR_FAIL

void CpuExtremesTest::tableThatOutgrowsItsCapacityIsAnError() try {
    const cv::Mat dot = (cv::Mat1b(2, 2) << 255, 0, 0, 0);
    const Picture dots = cv::repeat(dot, 1001, 1000);
    const Planned planned("blobs", dots.shape);
    Runner runner(planned, engine());
    QCOMPARE(refusalOf([&] { runner.run(dots); }).status, TW_ERROR_LIMIT);

    dots.mat.rowRange(0, 2) = 0;
    const Table table = runner.run(dots).table;
    QCOMPARE(table.size(), size_t{TW_MAX_TABLE_ROWS});
    expectSameTable({table.back()}, {{1998, 2000, 1, 1, 1, 1998, 2000}}, "the last blob");
}
OR_FAIL

// Weights or tables in a global, such as constant memory, would leak from one into the other.
void CpuExtremesTest::twoPipelinesOnTwoThreads() try {
    const Picture frame = makePicture(shapeOf({320, 200}, TW_U8, TW_RGB), Content::Mixed);
    const auto repeat = [&](const QString &text) {
        const Planned planned(text, frame.shape);
        const Result expected = runStageByStage(planned, frame);
        Runner runner(planned, engine());
        for (int turn = 0; turn < byDepth(5, 40, 1000); ++turn)
            expectContract(planned, runner.run(frame), expected);
    };
    auto other =
        std::async(std::launch::async, repeat,
                   "gaussian size=9 sigma=3 | levels gamma=2 | bilateral color=20 | gray | clahe clip=2");
    repeat("gaussian size=9 sigma=1 | levels gamma=0.5 | bilateral color=70 | gray | clahe clip=9");
    other.get();
}
OR_FAIL

TWINFRAME_TEST(CpuExtremesTest)
TWINFRAME_TEST(CudaExtremesTest)

} // namespace twinframe::test

#include "extremes_test.moc"
