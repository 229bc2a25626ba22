#include "gui/live_timings.h"
#include "jobs/first_frame.h"
#include "jobs/processor.h"
#include "main/registry.h"

#include <QTest>

using namespace twinframe;

class LiveTimingsTest : public QObject {
    Q_OBJECT

    // A run that times its one stage takes ten times as long.
    static void run(LiveTimings &timings, double microseconds, bool pinned = false) {
        const tw_stage_time stage{0, microseconds / 2};
        tw_report report{};
        report.stages = timings.wantsStages() ? &stage : nullptr;
        report.end_to_end_us = report.stages ? 10 * microseconds : microseconds;
        timings.add(report, pinned, 1);
    }

private slots:
    void firstAndStageTimedRunsStayOutOfEndToEnd() {
        LiveTimings timings;
        run(timings, 7000);
        for (int count = 0; count < 100; ++count)
            run(timings, 100);
        const Timings summary = timings.summary();
        QCOMPARE(summary.firstRunUs, 7000.0);
        QCOMPARE(summary.endToEnd.p99, 100.0);
        QCOMPARE(summary.endToEnd.count, 86);
        QCOMPARE(summary.history.size(), 86);
        QCOMPARE(summary.stages.at(0).compute_us.median, 50.0);
    }

    void oldRunsRollOff() {
        LiveTimings timings;
        for (int count = 0; count < 1000; ++count)
            run(timings, count < 600 ? 900 : 100);
        QCOMPARE(timings.summary().endToEnd.count, int(LiveTimings::capacity));
        QCOMPARE(timings.summary().endToEnd.p99, 100.0);
        QCOMPARE(timings.summary().stages.at(0).compute_us.p99, 50.0);
        run(timings, 100, true);
        QCOMPARE(timings.summary().endToEnd.count, 0);
    }

    void aSlowStillSettlesOnlyOnceItsStagesAreTimed() {
        LiveTimings timings;
        int runs = 0;
        for (; !timings.isSettled(); ++runs)
            run(timings, 5e6);
        QCOMPARE(runs, 3);
        QCOMPARE(timings.summary().stages.size(), 1);
    }

    void aStageTimedRunGivesTheSamePicture() {
        const ContextHandle context = makeContext();
        Processor processor(context.get(), Pipeline::load(context.get(), {"gray | canny"}), {tw_cpu_engine()},
                            {});
        for (const char *input : {"scene:64x48", "scene:96x64"}) {
            const Frame frame = firstFrame(context.get(), input);
            const Result plain = processor.run(frame), timed = processor.run(frame, true);
            QVERIFY(!plain.report.stages && timed.report.stages);
            QCOMPARE(tw_image_difference(&plain.frame.image(), &timed.frame.image(), 0).largest, 0.0);
        }
    }
};

TWINFRAME_TEST(LiveTimingsTest)
#include "live_timings_test.moc"
