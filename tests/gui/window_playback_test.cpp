#include "gui/window_driver.h"
#include "jobs/fake_engines.h"
#include "jobs/run.h"
#include "main/registry.h"
#include "support/require_engine.h"

#include <QComboBox>
#include <QTableView>

using namespace twinframe;

class WindowPlaybackTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();

    QString makeVideo(const ScratchFolder &folder) const {
        RunRequest request;
        request.pipeline = Pipeline::load(context_.get(), {});
        request.engines = {tw_cpu_engine()};
        request.inputs << "scene:160x120";
        request.frameLimit = 30;
        request.output = folder.filePath("clip.mp4");
        run(context_.get(), request);
        return request.output;
    }

    static QString timing(const WindowDriver &ui, int row, int column) {
        return ui.find<QTableView>("timings/table")->model()->index(row, column).data().toString();
    }

private slots:
    void opensOnTheScenePlayingEdges() {
        const WindowDriver ui({}, {});
        QCOMPARE(ui.find<QComboBox>("presetBox")->currentText(), "edges");
        EVENTUALLY(ui.shows("1280x720 gray u8"));
        const QImage first = ui.picture();
        EVENTUALLY(ui.picture() != first && timing(ui, 0, 0).endsWith('s'));
        EVENTUALLY(ui.label("leftRate").contains(QRegularExpression(R"(\d fps, \d+ dropped)")));
        QVERIFY(ui.label("sourceRate").endsWith("60 fps"));
    }

    void anEngineThatLacksAStageSaysSoAlone() {
        const WindowDriver ui({"scene:320x240"}, {}, {tw_cpu_engine(), fake::lackingEngine()});
        EVENTUALLY(ui.view("right").notice().contains("no stage at all") && ui.shows());
        QVERIFY(ui.picture("right").isNull());
        QCOMPARE(ui.label("pipelineMessage"), "");
    }

    // The scene moves, so only equal frame numbers can agree.
    void enginesAgreeOnEqualFramesAndAreSwitchedOff() {
        const WindowDriver ui({"scene:320x240"}, {"cpu", "opencv"});
        const int opencv = ui.session().laneNamed("opencv");
        EVENTUALLY(ui.session().agreement(opencv).frames >= 10 && timing(ui, 2, 1) == "identical");
        ui.click("opencvSwitch");
        EVENTUALLY(ui.view("right").notice() == "opencv is switched off" && !ui.session().lane(opencv).shown);
        ui.pick("rightChooser", "opencv");
        EVENTUALLY(!ui.picture("right").isNull() && ui.view("right").notice().isEmpty());
    }

    void aDifferenceIsReported() {
        const ScratchFolder folder;
        const WindowDriver ui({folder.write("flat.png", flatPicture(10))}, {},
                              {tw_cpu_engine(), fake::skewedEngine()});
        EVENTUALLY(timing(ui, 2, 1).contains("7"));
        QCOMPARE(ui.session().agreement(1).frames, 1);
    }

    void pausesSeeksStepsAndLoopsAVideo() {
        const ScratchFolder folder;
        WindowDriver ui({makeVideo(folder)});
        EVENTUALLY(ui.playback().playing);
        ui.click("playButton");
        EVENTUALLY(!ui.playback().playing);
        ui.press("Ctrl+G");
        QVERIFY(ui.typeIntoDialog("17"));
        EVENTUALLY(ui.shows("frame 17"));
        const QImage sought = ui.picture();
        ui.click("previousButton");
        EVENTUALLY(ui.shows("frame 16"));
        ui.press(".");
        EVENTUALLY(ui.shows("frame 17"));
        QCOMPARE(ui.picture(), sought);
        QTest::keyClick(ui.find("seekSlider"), Qt::Key_End);
        EVENTUALLY(ui.shows("frame 29"));
        QCOMPARE(ui.label("position"), "Frame 29 of 30");

        const qint64 played = ui.playback().played;
        ui.press("Space");
        EVENTUALLY(ui.playback().played > played + 2);
        ui.click("loopButton");
        EVENTUALLY(!ui.playback().playing && ui.shows("frame 29"));
        const qint64 ended = ui.playback().played;
        ui.press("Space");
        EVENTUALLY(!ui.playback().playing && ui.playback().played == ended + 29);
    }

    void aFolderIsSteppedThroughPastBadPicturesAndNewSizes() {
        const ScratchFolder folder;
        folder.write("1.png", "no picture");
        folder.write("2.png", flatPicture(10));
        folder.write("3.png", "no picture");
        folder.write("10.png", flatPicture(10, {64, 20}));
        WindowDriver ui;
        ui.press("Ctrl+Alt+O");
        QVERIFY(ui.chooseFile(folder.path()));
        EVENTUALLY(ui.shows("40x30") && ui.label("sourceLabel").startsWith("2.png"));
        EVENTUALLY(ui.label("fileMessage").contains("1.png"));
        QVERIFY(!ui.playback().playing);
        ui.press(".");
        EVENTUALLY(ui.label("fileMessage").contains("3.png"));
        ui.press(".");
        EVENTUALLY(ui.shows("64x20") && ui.label("sourceLabel") == "10.png: 64x20 gray u8");
    }

    void aStillGetsTimingsToo() {
        const ScratchFolder folder;
        const WindowDriver ui({folder.write("flat.png", flatPicture(10))});
        EVENTUALLY(ui.session().lane(0).timings.endToEnd.count >= 3);
        QVERIFY(!ui.find("playButton")->isVisible());
    }

    void aSlowEngineHoldsNothingBackAndIsCancelled() {
        {
            const WindowDriver ui({"scene:320x240"}, {}, {tw_cpu_engine(), fake::Endless::engine()});
            EVENTUALLY(fake::Endless::begun == 1 && ui.session().lane(0).timings.endToEnd.count > 10);
            QVERIFY(fake::Endless::thread != QThread::currentThread());
            EVENTUALLY(ui.view("right").notice() == "Working..." &&
                       ui.label("rightCaption").startsWith("The input"));
            ui.pickPreset("document");
            EVENTUALLY(fake::Endless::begun >= 2 && ui.shows());
        }
        QCOMPARE(fake::Endless::cancelled.load(), fake::Endless::begun.load());
        // One run for each pipeline, and one more if a frame was already waiting with the old one.
        QVERIFY(fake::Endless::begun <= 3);
    }

    void aBenchmarkHasTheMachineToItself() {
        WindowDriver ui({"scene:64x48"}, {"cpu"}, {tw_cpu_engine(), fake::absentEngine()});
        EVENTUALLY(ui.shows() && ui.find<QAction>("benchmarkAction")->isEnabled());
        ui.press("Ctrl+B");
        QVERIFY(ui.session().isHeld() && ui.view().notice().contains("measured"));
        EVENTUALLY(!ui.session().isHeld());
        const qint64 played = ui.playback().played;
        EVENTUALLY(ui.shows() && ui.playback().played > played);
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
        const WindowDriver ui({makeVideo(folder)}, {});
        EVENTUALLY(ui.session().agreement(1).frames >= 30 && !ui.picture("right").isNull());
        QCOMPARE(ui.session().agreement(1).difference.largest, 0);
        QCOMPARE(ui.find<QComboBox>("rightChooser")->currentText(), "cuda");
        const Timings &timings = ui.session().lane(1).timings;
        EVENTUALLY(timings.pinned && timings.upload.median > 0 && timings.stages.size() == 3);
    }

    void aStillIsPinnedOnceTheGpuHasStarted() {
        REQUIRE_GPU(context_.get());
        const ScratchFolder folder;
        const WindowDriver ui({folder.write("blobs.png", twoBlobs())}, {});
        EVENTUALLY(ui.session().lane(1).timings.pinned);
    }
};

TWINFRAME_TEST(WindowPlaybackTest)
#include "window_playback_test.moc"
