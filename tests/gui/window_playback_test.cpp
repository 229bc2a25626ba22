#include "gui/window_driver.h"
#include "jobs/fake_engines.h"
#include "jobs/run.h"
#include "main/registry.h"
#include "peers/peers.h"
#include "support/require_engine.h"

#include <QSlider>

using namespace twinframe;

class WindowPlaybackTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();

    static bool hasDigit(const QString &text) { return text.contains(QRegularExpression("\\d")); }

    QString makeVideo(const ScratchFolder &folder) const {
        RunRequest request;
        request.pipeline = Pipeline::load(context_.get(), {});
        request.engines = {tw_cpu_engine()};
        request.inputs << "scene:160x120";
        request.output = folder.filePath("clip.mp4");
        run(context_.get(), request);
        return request.output;
    }

private slots:
    void opensOnTheScenePlayingEdges() {
        const WindowDriver ui(QStringList{});
        QCOMPARE(ui.find<QComboBox>("presetBox")->currentText(), "edges");
        EVENTUALLY(ui.shows("1280x720 gray u8"));
        const QImage first = ui.picture();
        EVENTUALLY(ui.picture() != first && ui.label("cpuPane/conditions").startsWith("Live"));
        QVERIFY(hasDigit(ui.label("cpuPane/endToEndMedian")));
        QVERIFY(!hasDigit(ui.label("cpuPane/uploadMedian")));
        QVERIFY(ui.window.minimumSizeHint().width() <= 1280 && ui.window.minimumSizeHint().height() <= 680);
    }

    void anAbsentEngineSaysWhyAndShowsNoNumber() {
        const WindowDriver ui({"scene:320x240"}, {tw_cpu_engine(), fake::absentEngine()});
        EVENTUALLY(ui.notice("gpuPane").contains("left at home") &&
                   hasDigit(ui.label("cpuPane/computeMedian")));
        for (const QLabel *label : ui.find("gpuPane")->findChildren<QLabel *>())
            QVERIFY2(!hasDigit(label->text()) || label->text() == "p99", qPrintable(label->text()));
        QCOMPARE(ui.label("speedUp"), "");
        QCOMPARE(ui.label("difference"), "");
    }

    void anEngineThatLacksAStageSaysSoAlone() {
        const WindowDriver ui({"scene:320x240"}, {tw_cpu_engine(), fake::lackingEngine()});
        EVENTUALLY(ui.notice("gpuPane").contains("no stage at all") && ui.hasResult());
        QCOMPARE(ui.label("pipelineMessage"), "");
    }

    // The scene moves, so only equal frame numbers can agree.
    void enginesAgreeOnEqualFrames() {
        const WindowDriver ui({"scene:320x240"}, {tw_cpu_engine(), tw_opencv_engine()});
        EVENTUALLY(ui.window.session().agreement().value_or(Agreement()).frames >= 10);
        QVERIFY(ui.label("difference").startsWith("Largest difference: 0 "));
        EVENTUALLY(ui.label("speedUp").contains("as fast"));
    }

    void aDifferenceIsReported() {
        const ScratchFolder folder;
        const WindowDriver ui({folder.write("flat.png", flatPicture(10))},
                              {tw_cpu_engine(), fake::skewedEngine()});
        EVENTUALLY(ui.label("difference") == "Largest difference: 7 (1 frame compared)");
    }

    void pausesSeeksAndResumesAVideo() {
        const ScratchFolder folder;
        WindowDriver ui({makeVideo(folder)});
        EVENTUALLY(ui.playback().playing);
        ui.click("playButton");
        EVENTUALLY(!ui.playback().playing);
        QTest::keyClick(ui.find("seekSlider"), Qt::Key_End);
        EVENTUALLY(ui.shows("frame 299"));
        QTest::keyClick(ui.find("seekSlider"), Qt::Key_Left);
        EVENTUALLY(ui.shows("frame 298"));
        QCOMPARE(ui.label("position"), "Frame 298 of 300");
        ui.press("Space");
        EVENTUALLY(ui.playback().playing && ui.playback().current.number < 298);
    }

    void aStillGetsTimingsToo() {
        const ScratchFolder folder;
        const WindowDriver ui({folder.write("flat.png", flatPicture(10))});
        EVENTUALLY(ui.window.session().lane(0).timings.endToEnd.count >= 3);
        QVERIFY(!ui.find("playButton")->isEnabled());
    }

    void aSlowEngineHoldsNothingBackAndIsCancelled() {
        {
            const WindowDriver ui({"scene:320x240"}, {tw_cpu_engine(), fake::Endless::engine()});
            EVENTUALLY(fake::Endless::begun == 1 && ui.window.session().lane(0).timings.endToEnd.count > 10);
            QVERIFY(fake::Endless::thread != QThread::currentThread());
            EVENTUALLY(ui.notice("gpuPane") == "Working...");
            ui.pickPreset("document");
            EVENTUALLY(fake::Endless::begun == 2 && ui.hasResult());
            QCOMPARE(fake::Endless::cancelled.load(), 1);
        }
        QCOMPARE(fake::Endless::cancelled.load(), 2);
    }

    void cameraRawSwitchesTheSceneAndBack() {
        const WindowDriver ui;
        ui.pickPreset("camera-raw");
        EVENTUALLY(ui.shows("320x240 RGB u16, shown from"));
        QCOMPARE(ui.playback().source.name, "scene:320x240:bayer");
        ui.pickPreset("denoise");
        EVENTUALLY(ui.shows("320x240 RGB u8"));
        QCOMPARE(ui.playback().source.name, "scene:320x240");
    }

    void theGpuPlaysAVideoBesideTheCpu() {
        REQUIRE_GPU(context_.get());
        const ScratchFolder folder;
        const WindowDriver ui({makeVideo(folder)});
        EVENTUALLY(ui.window.session().agreement().value_or(Agreement()).frames >= 30);
        QVERIFY(ui.label("difference").startsWith("Largest difference: 0 "));
        EVENTUALLY(ui.label("gpuPane/conditions").endsWith("pinned") &&
                   ui.label("speedUp").contains("as fast"));
        for (const char *figure : {"uploadMedian", "computeMedian", "downloadP99", "endToEndP99"})
            QVERIFY(hasDigit(ui.label(QString("gpuPane/") + figure)));
    }

    void aStillIsPinnedOnceTheGpuHasStarted() {
        REQUIRE_GPU(context_.get());
        const ScratchFolder folder;
        const WindowDriver ui({folder.write("blobs.png", twoBlobs())});
        EVENTUALLY(ui.label("gpuPane/conditions").endsWith("pinned"));
    }
};

TWINFRAME_TEST(WindowPlaybackTest)
#include "window_playback_test.moc"
