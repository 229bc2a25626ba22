#include "jobs/modelled_machine.h"
#include "jobs/plot.h"
#include "jobs/presets.h"
#include "jobs/report.h"
#include "jobs/resized_job.h"
#include "jobs/scratch_folder.h"
#include "main/registry.h"
#include "media/mat_view.h"
#include "support/check.h"

#include <opencv2/core.hpp>

using namespace twinframe;

class SweepTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();

    Sweep sweep(const fake::TimeModel &time, const QString &pipeline = "gray") const {
        CompareRequest request = fake::modelledRequest(context_.get(), pipeline);
        request.measure = fake::modelledMachine(time);
        return compare(context_.get(), request).sweep.value_or(Sweep());
    }

    // The GPU's time over the CPU's, at 80x45, 160x90, 320x180, 640x360, 1280x720 and 1920x1080.
    Sweep sweepOfRatios(const std::vector<double> &ratios) const {
        return sweep([ratios](const QString &engine, double pixels) {
            const double ratio = ratios.at(size_t(std::lround(std::log2(pixels / 3600) / 2)));
            return engine == "cuda" ? 100 * ratio : engine == "cpu" ? 100 : 1000;
        });
    }

private slots:
    void findsTheBreakEven() {
        const Sweep found = sweep(fake::typicalTime);
        QVERIFY(found.complete);
        const double pixels = pixelsOf(found.breakEven.value_or(QSize()));
        QVERIFY(std::abs(pixels / 100000 - 1) < 0.05);
        QCOMPARE(found.summary, "Break-even is near 428x240: the CPU is faster from 80x45 to 320x180 and the "
                                "GPU is faster from 640x360 to 1920x1080.");
        QCOMPARE(sweepPlot(found, 0).rules.at(0).at, std::log10(pixels));
    }

    void followsWhicheverCpuEngineIsFaster() {
        const Sweep found = sweep([](const QString &engine, double pixels) {
            return engine == "opencv" ? pixels / 5000 : fake::typicalTime(engine, pixels);
        });
        VERIFY_MENTIONS(found.summary,
                        "the CPU is faster from 80x45 to 640x360, there is no clear lead at 1280x720");
    }

    void findsNoneWhereOneSideAlwaysLeads() {
        for (const double ratio : {0.5, 2.0}) {
            const Sweep found = sweepOfRatios(std::vector(6, ratio));
            QVERIFY(!found.breakEven && found.crossings.empty());
            QCOMPARE(found.summary,
                     QString("No break-even was found: the %1 is faster from 80x45 to 1920x1080.")
                         .arg(ratio < 1 ? "GPU" : "CPU"));
        }
    }

    void noiseMakesNoCrossing() {
        QVERIFY(sweepOfRatios({2, 0.95, 1.05, 0.95, 2, 2}).crossings.empty());
        const Sweep found = sweepOfRatios({2, 0.95, 1.05, 0.95, 0.5, 0.5});
        QCOMPARE(found.crossings.size(), 1U);
        const int width = found.breakEven.value_or(QSize()).width();
        QVERIFY(width > 160 && width < 640);
    }

    void reportsEveryCrossing() {
        const Sweep found = sweepOfRatios({2, 0.5, 0.5, 2, 0.5, 0.5});
        QCOMPARE(found.crossings.size(), 3U);
        QCOMPARE(found.crossings[1].fasterAbove, "cpu");
        QCOMPARE(found.breakEven.value_or(QSize()), QSize(906, 510));
        VERIFY_MENTIONS(found.summary, "The lead changes 3 times");
    }

    void aLeadThatIsLostIsNoBreakEven() {
        const Sweep found = sweepOfRatios({0.5, 0.5, 0.5, 0.5, 2, 2});
        QVERIFY(!found.breakEven);
        VERIFY_MENTIONS(found.summary, "The GPU loses its lead near 906x510");
    }

    void withoutAGpuComparesTheCpuEngines() {
        const Sweep found = sweep([](const QString &engine, double pixels) {
            return engine == "cpu"      ? fake::typicalTime("cuda", pixels)
                   : engine == "opencv" ? pixels / 1000
                                        : -1;
        });
        QVERIFY(!found.breakEven);
        QCOMPARE(found.crossings.at(0).fasterBelow, "opencv");
        VERIFY_MENTIONS(found.summary, "needs a GPU");
        QCOMPARE(found.gaps(), QStringList());
    }

    void anEngineThatFailsLeavesAGap() {
        const Sweep found = sweep([](const QString &engine, double pixels) {
            return engine == "cuda" && pixels == 1280 * 720 ? -1 : fake::typicalTime(engine, pixels);
        });
        QCOMPARE(found.gaps(), QStringList("cuda did not run at 1280x720: out of memory"));
        QCOMPARE(sweepPlot(found, 0).lines.size(), 5U);
        QCOMPARE(sweepRows(found).at(5).at(2), "-");
    }

    void aSlowEngineSitsOutTheLargeSizes() {
        const Sweep found = sweep([](const QString &engine, double pixels) {
            return engine == "opencv" ? 3 * pixels : fake::typicalTime(engine, pixels);
        });
        QCOMPARE(found.gaps(),
                 QStringList("opencv did not run at 1280x720 and 1920x1080: a frame would take over 2 s"));
    }

    void skipsSizesThatThePipelineDoesNotFit() {
        const Sweep found = sweep(fake::typicalTime, "crop x=100 y=0 width=100 height=100");
        QVERIFY(!ran(found.points[1].measurements[0]));
        QVERIFY(ran(found.points[2].measurements[0]));
        VERIFY_MENTIONS(found.gaps().value(0), "did not run at 80x45");
        VERIFY_MENTIONS(found.gaps().value(0), "crop");
    }

    void skipsSizesThatWouldCrowdTheMemory() {
        CompareRequest request = fake::modelledRequest(context_.get());
        request.sweep = std::vector<QSize>{{20000, 20000}};
        VERIFY_MENTIONS(comparisonAsText(compare(context_.get(), request)), "256 MiB");
    }

    void keepsWhatWasMeasuredWhenCancelled() {
        std::vector<QSize> announced;
        const CompareObserver observer{
            [&](const Comparison &, QSize next, int, int) { announced.push_back(next); },
            [&] { return announced.size() == 3; }};
        const Comparison comparison =
            compare(context_.get(), fake::modelledRequest(context_.get()), observer);
        QCOMPARE(announced, std::vector<QSize>({{640, 360}, {80, 45}, {160, 90}}));
        QCOMPARE(comparison.sweep.value_or(Sweep()).points.size(), 2U);
        VERIFY_MENTIONS(comparisonAsText(comparison), "The sweep was cancelled.");
    }

    void sizesKeepTheProportions() {
        const std::vector<QSize> sizes = sweepSizes({1080, 1920});
        QCOMPARE(sizes.size(), 7U);
        QCOMPARE(sizes.back(), QSize(4320, 7680));
        for (const QSize size : sweepSizes({100000, 1}))
            QVERIFY(!size.isEmpty());
    }

    void otherSizesKeepTheBayerPattern() {
        const auto pipeline = Pipeline::load(context_.get(), {"demosaic"});
        for (const cv::Size own : {cv::Size(6, 4), cv::Size(7, 5)}) {
            const cv::Mat cell = (cv::Mat_<ushort>(2, 2) << 1, 2, 3, 4), mosaic = cv::repeat(cell, 20, 20);
            for (const QSize size : {QSize(4, 4), QSize(40, 4), QSize(38, 30)}) {
                const ResizedJob job(context_.get(), *pipeline, imageView(mosaic({{0, 0}, own}), TW_GRAY),
                                     size);
                QCOMPARE(cv::norm(matView(job.frame()), mosaic({0, 0, size.width(), size.height()})), 0.0);
            }
        }
    }

    void secondImagesFollowTheFrameAndTemplatesDoNot() {
        const ScratchFolder folder;
        folder.write("dark.png", flatPicture(9, {64, 48}));
        folder.write("part.png", twoBlobs());
        const auto pipeline =
            Pipeline::load(context_.get(), {R"(gray | subtract with="dark.png" | match template="part.png")",
                                            folder.filePath("a.pipeline")});
        const ResizedJob job(context_.get(), *pipeline, firstFrame(context_.get(), "scene:64x48").image(),
                             {200, 100});
        QCOMPARE(tw_plan_shape(job.plan(), 4).width, 200);
        QCOMPARE(tw_plan_shape(job.plan(), 5).width, 40);
    }

    void everyPresetPlansAtOtherSizes() {
        for (const Preset &preset : allPresets()) {
            const Frame frame = firstFrame(context_.get(), suitedInput(preset.text, "scene:320x240"));
            const auto pipeline = Pipeline::load(context_.get(), {preset.text});
            for (const QSize size : {QSize(160, 120), QSize(640, 480)})
                QCOMPARE(
                    tw_plan_shape(ResizedJob(context_.get(), *pipeline, frame.image(), size).plan(), 0).width,
                    size.width());
        }
    }
};

TWINFRAME_TEST(SweepTest)
#include "sweep_test.moc"
