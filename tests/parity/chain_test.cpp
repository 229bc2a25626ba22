// Whole pipelines against their stages run one at a time, which checks fusing, bands and buffer reuse.
#include "main/registry.h"
#include "parity/agreement.h"
#include "parity/cases.h"
#include "parity/engine_test.h"
#include "parity/random_pipeline.h"
#include "support/depth.h"

namespace twinframe::test {

class CpuChainTest : public EngineTest {
    Q_OBJECT

private slots:
    void chains_data();
    void chains();
    void pairsAtTileEdges_data();
    void pairsAtTileEdges();
    void randomPipelines_data();
    void randomPipelines();
};

class CudaChainTest : public CpuChainTest {
    Q_OBJECT

    const tw_engine *engine() const override { return tw_cuda_engine(); }
};

void CpuChainTest::chains_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<int>("type");
    QTest::addColumn<int>("channels");
    const auto add = [](const char *name, const char *text, tw_type type = TW_U8,
                        tw_channels channels = TW_RGB) {
        QTest::newRow(name) << inUnitsOf(type, text) << static_cast<int>(type) << static_cast<int>(channels);
    };
    add("copy", "");
    add("points",
        "invert | levels black=9 gamma=1.8 | color to=hsv | in-range low=20,40,40 high=120,255,255");
    add("tables", "gray | invert | levels gamma=0.7 | convert type=u16 scale=200 | threshold value=30000",
        TW_U8, TW_BGRA);
    add("blur", "gaussian size=5");
    add("edges", "gray | gaussian size=5 | canny low=50 high=150");
    add("gradient", "gray | gaussian size=5 | sobel direction=x | threshold value=40", TW_U8, TW_BGR);
    add("defects", "gray | median size=5 | blackhat size=43 | threshold value=30 | open size=3");
    add("blobs", "gray | threshold mode=otsu | close size=5 shape=ellipse | blobs min-area=20");
    add("text", "gray | gaussian size=3 | adaptive-threshold size=51 offset=10", TW_U8, TW_RGBA);
    add("raw",
        "demosaic | color-matrix m=1.5,-0.3,-0.2,-0.2,1.4,-0.2,0,-0.5,1.5 | levels gamma=2.2 | unsharp",
        TW_U16, TW_GRAY);
    add("shrink", "gaussian size=9 | resize width=1280 height=720 | gray | equalize");
    add("halos",
        "box size=31 | erode size=9 iterations=2 | laplacian | dilate size=7 shape=cross | box size=255",
        TW_U8, TW_GRAY);
    add("wide blurs",
        "gaussian size=101 | absdiff with=input | unsharp sigma=9 | gray | gaussian size=111 sigma=40");
    add("ring", "invert | box size=33 | invert | box size=17 | median size=17", TW_U8, TW_GRAY);
    add("branches", "gaussian size=3 as=fine | box size=9 | absdiff with=fine | gray | threshold value=9 | "
                    "overlay on=fine");
    add("file",
        R"(blend with="reordered" alpha=0.4 | gaussian size=7 | subtract with=input | mask with="mask-u8")");
    add("moves", "crop x=3 y=5 | flip axis=vertical | median size=3 | rotate degrees=90 | invert", TW_U8,
        TW_GRAY);
    add("mirror", "crop x=7 y=1 | flip axis=both | letterbox width=1203 height=811 fill=1,2,3");
    add("deep mirror", "flip | letterbox width=2001 height=601 | crop x=3", TW_U16, TW_RGBA);
    add("float mirror", "crop x=1 | flip | letterbox width=1801 height=701", TW_F32, TW_GRAY);
    add("floats", "gray | gaussian size=7 | sobel | close size=3 | convert type=u8 scale=200", TW_F32);
    add("hats", "tophat size=5 | close size=3");
    // Only the rows that these read go to the GPU, unless another stage wants the rest.
    add("few rows", "color to=hsv | letterbox width=224 height=224 | tensor", TW_U8, TW_BGR);
    add("cubic rows", "convert type=u16 scale=<200> | resize height=23 method=cubic", TW_U8, TW_GRAY);
    add("nearest rows", "resize width=333 height=31 method=nearest", TW_F32, TW_GRAY);
    add("a strip", "invert | crop y=101 height=40 | box size=9", TW_U16);
    add("turned", "rotate degrees=90 | crop height=20");
    add("two strips", "crop height=30 as=top | crop in=input y=99 height=30 | absdiff with=top");
    add("window first", "median size=3 | resize height=20");
    add("network", "letterbox | tensor scale=0.00392 mean=0.4,0.5,0.6 order=bgr");
}

// From 1920x1080 up, a frame in host memory goes through the GPU in bands, by one path when pinned and
// another when not. Three different frames pass through each runner.
void CpuChainTest::chains() try {
    QFETCH(QString, text);
    QFETCH(int, type);
    QFETCH(int, channels);
    std::vector<cv::Size> sizes = {{1100, 150}};
    if (onGpu() || !isThin())
        sizes.emplace_back(1920, 1080);
    if (byDepth(false, onGpu(), true))
        sizes.insert(sizes.end(), {{2447, 2051}, {3840, 2160}});
    std::vector<std::pair<Placement, Placement>> places = {
        {{Placement::Pool}, {Placement::Pool}}, {{Placement::Region, TW_HOST, 5}, {Placement::Dense}}};
    if (onGpu())
        places.insert(places.end(), {{{Placement::Aligned, TW_DEVICE}, {Placement::Aligned, TW_DEVICE}},
                                     {{Placement::Dense}, {Placement::Pool}},
                                     {{Placement::Pool}, {Placement::Region, TW_HOST, 9}}});

    for (const cv::Size size : sizes) {
        const tw_shape shape = shapeOf(size, static_cast<tw_type>(type), static_cast<tw_channels>(channels));
        const Files files = filesFor(text, shape);
        const Planned fused(text, shape, files), unfused(text, shape, files, true);
        tw_runner_options timed = withThreads(1);
        timed.time_stages = true;
        Runner runner(fused, engine(), withThreads(5)), apart(unfused, engine(), timed);
        const bool exhaustive = size.area() < 200000 || (onGpu() && size.width == 1920 && !isThin());
        for (size_t seed = 0; seed < (exhaustive ? 3 : 2); ++seed) {
            const Picture frame = makePicture(shape, Content::Mixed, static_cast<int>(seed));
            const Result expected = runStageByStage(fused, frame);
            for (size_t place = 0; place < places.size(); ++place)
                if (exhaustive || place % 2 == seed)
                    expectContract(fused, runner.run(frame, places[place].first, places[place].second),
                                   expected);
            if (exhaustive)
                expectContract(fused, apart.run(frame, places[seed % 2].first), expected);
        }
    }
}
OR_FAIL

void CpuChainTest::pairsAtTileEdges_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<int>("type");
    QTest::addColumn<int>("channels");
    const auto add = [](const QString &text, tw_type type, tw_channels channels) {
        QTest::addRow("%s, %s %s", qPrintable(text), tw_channels_name(channels), tw_type_name(type))
            << inUnitsOf(type, text) << int(type) << int(channels);
    };
    for (const char *text :
         {"gaussian size=3 | sobel", "gaussian size=15 sigma=5 | laplacian | invert",
          "gaussian size=5 | canny low=10 high=30", "gaussian size=15 sigma=5 | canny low=2 high=6",
          "open size=3", "close size=5", "blackhat size=5"}) {
        add(text, TW_U8, TW_GRAY);
        add(QString("gray | ") + text, TW_U8, TW_BGR);
    }
    for (const tw_type type : allTypes()) {
        add("tophat size=5", type, TW_RGB);
        add("close size=5", type, TW_RGBA);
        add("blackhat size=3 | threshold value={40}", type, TW_GRAY);
        // Subtractions that make no hat: the wrong way round, and of another image.
        add("open size=3 | subtract with=input", type, TW_RGB);
        add("invert | close size=3 | subtract with=input", type, TW_GRAY);
    }
}

// The GPU runs these pairs as one kernel, on tiles up to 240 bytes wide, and each step keeps its own border.
void CpuChainTest::pairsAtTileEdges() try {
    QFETCH(QString, text);
    QFETCH(int, type);
    QFETCH(int, channels);
    std::vector<cv::Size> sizes = {{1, 1}, {2, 9}, {241, 17}, {482, 33}};
    if (!isThin())
        sizes.insert(sizes.end(),
                     {{3, 2}, {5, 1}, {80, 14}, {239, 15}, {240, 16}, {242, 10}, {249, 73}, {721, 145}});
    for (const cv::Size size : sizes) {
        const Planned planned(text,
                              shapeOf(size, static_cast<tw_type>(type), static_cast<tw_channels>(channels)));
        const Picture frame = makePicture(planned.shape(0), Content::Noise);
        expectContract(planned, Runner(planned, engine()).run(frame), runStageByStage(planned, frame));
    }
}
OR_FAIL

constexpr int seedsInRow = 20;

void CpuChainTest::randomPipelines_data() {
    QTest::addColumn<int>("firstSeed");
    for (int seed = 0; seed < byDepth(60, 400, 20000); seed += seedsInRow)
        QTest::addRow("%d", seed) << seed;
}

void CpuChainTest::randomPipelines() try {
    QFETCH(int, firstSeed);
    Failures failures;
    for (int seed = firstSeed; seed < firstSeed + seedsInRow; ++seed)
        failures.collect([&] {
            const RandomPipeline random = randomPipeline(seed);
            const Planned fused(random.text, random.input, random.files),
                unfused(random.text, random.input, random.files, true);
            Runner runner(fused, engine(), withThreads(1 + seed % 4));
            const Setting cap("TWINFRAME_CPU", seed % 2 ? "baseline" : "avx2");
            Runner apart(unfused, engine(), withThreads(4 - seed % 4));
            const Placement region = {Placement::Region, engine()->memory, seed % 18},
                            aligned = {Placement::Aligned, engine()->memory};
            for (const Content content : {Content::Mixed, Content::Smooth}) {
                const Picture frame = makePicture(random.input, content, seed);
                const Result expected = runStageByStage(fused, frame);
                const bool first = content == Content::Mixed;
                expectContract(fused, runner.run(frame, first ? aligned : region), expected);
                expectContract(fused, (first ? apart : runner).run(frame), expected);
            }
        });
    failures.raise();
}
OR_FAIL

TWINFRAME_TEST(CpuChainTest)
TWINFRAME_TEST(CudaChainTest)

} // namespace twinframe::test

#include "chain_test.moc"
