// The engine interface, on every engine.
#include "main/registry.h"
#include "peers/peers.h"
#include "support/require_engine.h"
#include "support/rig.h"

#include <atomic>
#include <deque>

namespace twinframe::test {
namespace {

void addEngineRows() {
    QTest::addColumn<void *>("engine");
    for (const tw_engine *engine : {tw_cpu_engine(), tw_opencv_engine(), tw_cuda_engine(), tw_npp_engine()})
        QTest::newRow(engine->name) << static_cast<void *>(const_cast<tw_engine *>(engine));
}

const tw_engine *rowEngine() {
    QFETCH(void *, engine);
    return static_cast<const tw_engine *>(engine);
}

Picture frame() {
    return makePicture(shapeOf({300, 200}, TW_U8, TW_RGB), Content::Mixed);
}

} // namespace

class RunnerTest : public QObject {
    Q_OBJECT

private slots:
    void refusesViewsThatDoNotFit();
    void takesRegionsThatLieSideBySide();
    void refusesANegativeThreadCount();
    void anUnavailableEngineSaysWhy();
    void aPeerNamesTheStageThatItLacks();
    void noStageIsACopy_data() { addEngineRows(); }
    void noStageIsACopy();
    void cancelsAndRunsAgain_data() { addEngineRows(); }
    void cancelsAndRunsAgain();
    void keepsFramesInFlight_data() { addEngineRows(); }
    void keepsFramesInFlight();
    void takesOneFrameAtATime_data() { addEngineRows(); }
    void takesOneFrameAtATime();
    void reportsStages_data() { addEngineRows(); }
    void reportsStages();
    void fusesPointOperatorsUnlessToldNotTo();
};

void RunnerTest::refusesViewsThatDoNotFit() try {
    const Picture source = makePicture(shapeOf({8, 6}, TW_U16), Content::Noise), target(source.shape);
    const Planned planned("invert", source.shape);
    const Runner runner(planned, tw_cpu_engine());
    const auto statusAfter = [&](void (*spoil)(tw_image &input, tw_image &output)) {
        tw_image input = source.view(), output = target.view();
        spoil(input, output);
        return tw_runner_run(runner.handle(), &input, &output, nullptr, nullptr);
    };
    QCOMPARE(statusAfter([](tw_image &, tw_image &) {}), TW_OK);
    QCOMPARE(statusAfter([](tw_image &in, tw_image &) { in.data = nullptr; }), TW_ERROR_ARGUMENT);
    QCOMPARE(statusAfter([](tw_image &in, tw_image &) { --in.shape.height; }), TW_ERROR_ARGUMENT);
    QCOMPARE(statusAfter([](tw_image &, tw_image &out) { out.shape.type = TW_U8; }), TW_ERROR_ARGUMENT);
    QCOMPARE(statusAfter([](tw_image &, tw_image &out) { out.stride -= 2; }), TW_ERROR_ARGUMENT);
    QCOMPARE(statusAfter([](tw_image &in, tw_image &) { ++in.stride; }), TW_ERROR_ARGUMENT);
    QCOMPARE(statusAfter([](tw_image &in, tw_image &) { in.data = static_cast<char *>(in.data) + 1; }),
             TW_ERROR_ARGUMENT);
    QCOMPARE(statusAfter([](tw_image &in, tw_image &) { in.memory = TW_DEVICE; }), TW_ERROR_ARGUMENT);
    QCOMPARE(statusAfter([](tw_image &in, tw_image &out) { out = in; }), TW_ERROR_ARGUMENT);
    QCOMPARE(statusAfter([](tw_image &in, tw_image &out) { out.data = tw_image_row(&in, 5); }),
             TW_ERROR_ARGUMENT);
}
OR_FAIL

void RunnerTest::takesRegionsThatLieSideBySide() try {
    const Picture both = frame();
    const tw_image whole = both.view(), left = tw_image_region(&whole, 0, 0, 150, 200),
                   right = tw_image_region(&whole, 150, 0, 150, 200);
    const Planned planned("invert", left.shape);
    must("side by side", tw_runner_run, Runner(planned, tw_cpu_engine()).handle(), &left, &right, nullptr);
    expectSame({both.mat.colRange(150, 300), TW_RGB}, {~frame().mat.colRange(0, 150), TW_RGB}, {},
               "the right half");
}
OR_FAIL

void RunnerTest::refusesANegativeThreadCount() try {
    const Planned planned("gray", frame().shape);
    QCOMPARE(refusalOf([&] { Runner(planned, tw_cpu_engine(), withThreads(-1)); }).status, TW_ERROR_ARGUMENT);
}
OR_FAIL

void RunnerTest::anUnavailableEngineSaysWhy() try {
    tw_engine absent{};
    absent.name = "absent";
    absent.probe = [](tw_context *, tw_error *error) {
        return tw_fail(error, TW_ERROR_UNAVAILABLE, "no card");
    };
    const Planned planned("gray", frame().shape);
    const tw_error error = refusalOf([&] { Runner(planned, &absent); });
    QCOMPARE(error.status, TW_ERROR_UNAVAILABLE);
    QCOMPARE(error.message, "no card");
}
OR_FAIL

void RunnerTest::aPeerNamesTheStageThatItLacks() {
    const tw_error error =
        refusalOf([] { runOnce(tw_opencv_engine(), "convert\n  median size=9", frame()); });
    QCOMPARE(error.status, TW_ERROR_UNSUPPORTED);
    QCOMPARE(error.stage, 1);
    QCOMPARE(QPoint(error.column, error.line), QPoint(3, 2));
    VERIFY_MENTIONS(error.message, "median");
}

void RunnerTest::noStageIsACopy() try {
    REQUIRE_ENGINE(context(), rowEngine());
    for (const char *text : {"", "crop", "color to=rgb | rotate degrees=0", "gray | crop in=input"}) {
        const Result result = runOnce(rowEngine(), text, frame());
        expectSame(result.picture, frame(), {}, result.subject);
    }
}
OR_FAIL

void RunnerTest::cancelsAndRunsAgain() try {
    REQUIRE_ENGINE(context(), rowEngine());
    std::atomic_bool cancelled = true;
    tw_runner_options options{};
    options.cancelled = [](void *flag) { return static_cast<std::atomic_bool *>(flag)->load(); };
    options.user = &cancelled;
    const Planned planned("gray | dilate size=5 | flip", frame().shape);
    Runner runner(planned, rowEngine(), options);
    QCOMPARE(refusalOf([&] { runner.run(frame()); }).status, TW_CANCELLED);

    cancelled = false;
    tw_runner_rest(runner.handle());
    const Result result = runner.run(frame());
    expectSame(result.picture, runOnce(rowEngine(), planned.text(), frame()).picture, {}, result.subject);
}
OR_FAIL

void RunnerTest::keepsFramesInFlight() try {
    REQUIRE_ENGINE(context(), rowEngine());
    constexpr int runnerCount = 3, frameCount = 7;
    for (const cv::Size size : {cv::Size(300, 200), cv::Size(1280, 720)}) {
        const Planned planned("gray | dilate size=5", shapeOf(size, TW_U8, TW_RGB));
        std::deque<Runner> runners;
        std::deque<Placed> inputs, outputs;
        for (int number = 0; number < frameCount + runnerCount; ++number) {
            if (number < runnerCount) {
                runners.emplace_back(planned, rowEngine());
            } else {
                tw_report report{};
                must("finish", tw_runner_finish, runners[number % runnerCount].handle(), &report);
                QVERIFY(report.compute_us > 0 && report.end_to_end_us > 0);
                const Picture input = inputs[number - runnerCount].read("input");
                expectSame(outputs[number - runnerCount].read("output"),
                           runOnce(rowEngine(), planned.text(), input).picture, {}, planned.subject());
            }
            if (number >= frameCount)
                continue;
            const Placement place{number % 2 ? Placement::Pool : Placement::Dense};
            inputs.emplace_back(planned.shape(0), place)
                .write(makePicture(planned.shape(0), Content::Mixed, number));
            must("start", tw_runner_start, runners[number % runnerCount].handle(), inputs.back().view(),
                 outputs.emplace_back(planned.output(), place).view());
        }
    }
}
OR_FAIL

void RunnerTest::takesOneFrameAtATime() try {
    REQUIRE_ENGINE(context(), rowEngine());
    const Picture source = frame(), target(source.shape);
    const tw_image input = source.view(), output = target.view();
    const Planned planned("invert", source.shape);
    {
        const Runner runner(planned, rowEngine());
        QCOMPARE(tw_runner_finish(runner.handle(), nullptr, nullptr), TW_ERROR_ARGUMENT);
        QCOMPARE(tw_runner_start(runner.handle(), &input, &input, nullptr), TW_ERROR_ARGUMENT);
        QCOMPARE(tw_runner_start(runner.handle(), &input, &output, nullptr), TW_OK);
        QCOMPARE(tw_runner_start(runner.handle(), &input, &output, nullptr), TW_ERROR_ARGUMENT);
        QCOMPARE(tw_runner_run(runner.handle(), &input, &output, nullptr, nullptr), TW_ERROR_ARGUMENT);
    }
    expectSame(target, {~source.mat, TW_RGB}, {}, "the frame that was in flight at the runner's end");
}
OR_FAIL

void RunnerTest::reportsStages() try {
    REQUIRE_ENGINE(context(), rowEngine());
    const Planned planned("gray | gaussian | threshold mode=otsu | flip", frame().shape, {}, true);
    const tw_report plain = Runner(planned, rowEngine()).run(frame()).report;
    QVERIFY(plain.compute_us > 0 && plain.end_to_end_us > 0);
    QVERIFY(!plain.stages && !plain.table.columns);
    QCOMPARE(plain.upload_us > 0, rowEngine()->memory == TW_DEVICE);
    QCOMPARE(plain.download_us > 0, rowEngine()->memory == TW_DEVICE);

    tw_runner_options options{};
    options.time_stages = true;
    Runner runner(planned, rowEngine(), options);
    const tw_stage_time *stages = runner.run(frame()).report.stages;
    QVERIFY(stages);
    for (int index = 0; index < planned.stageCount(); ++index) {
        QCOMPARE(stages[index].fused_group, index);
        QVERIFY(stages[index].compute_us > 0);
    }
}
OR_FAIL

void RunnerTest::fusesPointOperatorsUnlessToldNotTo() try {
    tw_runner_options options{};
    options.time_stages = true;
    for (const bool unfused : {false, true}) {
        const Planned planned("invert | levels gamma=2 | threshold", frame().shape, {}, unfused);
        Runner runner(planned, tw_cpu_engine(), options);
        QCOMPARE(runner.run(frame()).report.stages[2].fused_group, unfused ? 2 : 0);
    }
}
OR_FAIL

TWINFRAME_TEST(RunnerTest)

} // namespace twinframe::test

#include "runner_test.moc"
