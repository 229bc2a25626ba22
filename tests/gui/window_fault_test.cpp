#include "gui/window_driver.h"
#include "jobs/fake_engines.h"
#include "main/registry.h"
#include "media/loopback_server.h"

#include <QComboBox>
#include <QProgressBar>

using namespace twinframe;

namespace {

// The cpu engine, passing for one on a device, which fails where a test says.
struct FailingDevice {
    enum Fault { None, NoDriver, NoMemory, KernelFault };
    static inline std::atomic<Fault> fault = None;
    static inline std::atomic<int> failures = 0;

    static const tw_engine *engine() {
        static const tw_engine failing{
            "cuda", TW_DEVICE, probe, create, run, nullptr, tw_cpu_engine()->destroy, nullptr, nullptr};
        return &failing;
    }

private:
    static tw_status failIf(Fault when, tw_status status, tw_error *error) {
        if (fault != when)
            return TW_OK;
        ++failures;
        return tw_fail(error, status, "the injected fault");
    }
    static tw_status probe(tw_context *, tw_error *error) {
        return failIf(NoDriver, TW_ERROR_UNAVAILABLE, error);
    }
    static tw_status create(tw_context *context, const tw_plan *plan, const tw_runner_options *options,
                            void **state, tw_error *error) {
        TW_TRY(failIf(NoMemory, TW_ERROR_MEMORY, error));
        return tw_cpu_engine()->create(context, plan, options, state, error);
    }
    static tw_status run(void *state, const tw_image *input, const tw_image *output, tw_report *report,
                         tw_error *error) {
        TW_TRY(failIf(KernelFault, TW_ERROR_RUN, error));
        return tw_cpu_engine()->run(state, input, output, report, error);
    }
};

// The cpu engine, counting its runs, at half the scene's rate or less.
struct Slow {
    static inline std::atomic<int> runs = 0;

    static const tw_engine *engine() {
        static const tw_engine slow = [] {
            tw_engine changed = *tw_cpu_engine();
            changed.name = "slow";
            changed.run = [](void *state, const tw_image *input, const tw_image *output, tw_report *report,
                             tw_error *error) {
                QThread::msleep(35);
                ++runs;
                return tw_cpu_engine()->run(state, input, output, report, error);
            };
            return changed;
        }();
        return &slow;
    }
};

// Takes all that the pool has left, to see how many frames others hold.
int framesHeld(tw_context *context) {
    std::vector<Frame> taken;
    for (tw_frame *frame = nullptr;
         tw_frame_acquire(context, {1, 1, TW_U8, TW_GRAY, false}, &frame, nullptr) == TW_OK;)
        taken.emplace_back(frame);
    return TW_MAX_FRAMES - int(taken.size());
}

} // namespace

class WindowFaultTest : public QObject {
    Q_OBJECT

    // Each frame is quick, but there are enough to be caught at it however fast the machine.
    static QStringList longJob(const ScratchFolder &folder) {
        const QByteArray frame = "FRAME\n" + QByteArray(16 * 16, 'x');
        return {folder.write("long.y4m", "YUV4MPEG2 W16 H16 F25:1 Cmono\n" + frame.repeated(100000)),
                folder.write("p.pipeline", "resize width=256 | median size=9 | resize width=16")};
    }

    static void startLongExport(WindowDriver &ui, const QString &path) {
        EVENTUALLY(ui.find<QAction>("exportVideoAction")->isEnabled());
        ui.press("Ctrl+Shift+E");
        QVERIFY(ui.chooseFile(path) && ui.answer("Yes"));
        EVENTUALLY(!ui.find<QProgressBar>("exportProgress")->format().startsWith("Exporting: 0"));
    }

private slots:
    void withoutAGpuTheCpuStandsInUnderItsOwnName() {
        FailingDevice::fault = FailingDevice::NoDriver;
        const WindowDriver ui({"scene:64x48"}, {},
                              {tw_cpu_engine(), FailingDevice::engine(), findEngine("opencv")});
        EVENTUALLY(ui.label("rightDevice") == "on the CPU, in place of cuda" &&
                   !ui.picture("right").isNull());
        QCOMPARE(ui.find<QComboBox>("rightChooser")->currentText(), "opencv");
        QVERIFY(!ui.find("fileMessage")->isVisible());
        ui.pick("rightChooser", "cuda");
        EVENTUALLY(ui.view("right").notice().contains("the injected fault") && ui.picture("right").isNull());
    }

    void afterAGpuFailureTheCpuCarriesOn_data() {
        QTest::addColumn<int>("fault");
        QTest::newRow("no memory") << int(FailingDevice::NoMemory);
        QTest::newRow("kernel fault") << int(FailingDevice::KernelFault);
    }

    void afterAGpuFailureTheCpuCarriesOn() {
        QFETCH(int, fault);
        FailingDevice::fault = FailingDevice::None;
        const WindowDriver ui({"scene:64x48"}, {"cuda", "input"}, {tw_cpu_engine(), FailingDevice::engine()});
        ui.typePipeline("invert # mine");
        EVENTUALLY(ui.shows("RGB"));
        FailingDevice::fault = FailingDevice::Fault(fault);
        ui.typePipeline("gray # mine");
        EVENTUALLY(ui.label("leftDevice") == "on the CPU, in place of cuda" && ui.shows("gray"));
        QCOMPARE(ui.find<QComboBox>("leftChooser")->currentText(), "cpu");
        QVERIFY(ui.label("fileMessage").contains("cuda has failed: the injected fault"));
        QCOMPARE(ui.text(), "gray # mine");
        QCOMPARE(ui.label("pipelineMessage"), "");

        EVENTUALLY(ui.session().engineError(1).has_value());
        const int failures = FailingDevice::failures;
        const qint64 done = ui.session().lane(0).framesDone;
        EVENTUALLY(ui.session().lane(0).framesDone > done + 5);
        QCOMPARE(FailingDevice::failures.load(), failures);

        FailingDevice::fault = FailingDevice::None;
        ui.typePipeline("flip");
        ui.pick("leftChooser", "cuda");
        EVENTUALLY(ui.shows("RGB") && ui.session().isFresh(1));
    }

    void aSourceThatVanishesLeavesItsLastPicture() {
        const ScratchFolder folder;
        for (const char *name : {"in/shot_1.png", "in/shot_2.png", "in/shot_3.png"})
            folder.write(name, flatPicture(10));
        WindowDriver ui({"scene:64x48", folder.write("p.pipeline", "invert")});
        ui.pickFromMenu({"File", "Numbered Sequence"});
        QVERIFY(ui.chooseFile(folder.filePath("in/shot_2.png")));
        EVENTUALLY(ui.shows("40x30") && ui.playback().playing);
        QVERIFY(QDir(folder.filePath("in")).removeRecursively());
        EVENTUALLY(ui.label("fileMessage").contains("shot_") && !ui.playback().playing);
        ui.press("Ctrl+/");
        EVENTUALLY(ui.showsLevel(10));
        ui.press("Esc");
        QVERIFY(!ui.find("fileMessage")->isVisible());
    }

    void aSilentStreamHoldsUpNeitherTheNextSourceNorQuitting() {
        const LoopbackServer server({}, LoopbackServer::FallsSilent);
        WindowDriver ui({server.url("http://", "/first")});
        EVENTUALLY(server.connections() == 1 && ui.view().notice() == "Opening...");
        ui.press("Ctrl+L");
        QVERIFY(ui.typeIntoDialog("scene:64x48"));
        EVENTUALLY(ui.shows("64x48"));
        QCOMPARE(ui.label("fileMessage"), "");
        ui.press("Ctrl+L");
        QVERIFY(ui.typeIntoDialog(server.url("http://", "/second")));
        EVENTUALLY(server.connections() == 2);
    }

    void aSlowEngineDropsFramesAndSaysSo() {
        const WindowDriver ui({"scene:64x48"}, {}, {tw_cpu_engine(), Slow::engine()});
        EVENTUALLY(ui.label("rightRate").contains(QRegularExpression(R"([1-9]\d* dropped)")));
    }

    void aStalledWindowHoldsOnlyAFewFrames() {
        WindowDriver ui({"scene:64x48"}, {}, {tw_cpu_engine(), Slow::engine()});
        EVENTUALLY(ui.shows());
        // No event is handled while a hundred frames or so play.
        for (const int enough = Slow::runs + 50; Slow::runs < enough;)
            QThread::msleep(5);
        const_cast<Session &>(ui.session()).player().stop();
        QVERIFY(framesHeld(ui.context.get()) < 40);
    }

    void aCancelledExportLeavesTheOldFile() {
        const ScratchFolder folder, output;
        WindowDriver ui(longJob(folder));
        startLongExport(ui, output.write("clip.mp4", "old"));
        ui.click("cancelExportButton");
        EVENTUALLY(!ui.find("exportProgress")->isVisible());
        QCOMPARE(output.names(), QStringList{"clip.mp4"});
        QCOMPARE(output.read("clip.mp4"), "old");
        QCOMPARE(ui.label("fileMessage"), "");
    }

    void quittingDuringAnExportAsksAndLeavesTheOldFile() {
        const ScratchFolder folder, output;
        {
            WindowDriver ui(longJob(folder));
            startLongExport(ui, output.write("clip.mp4", "old"));
            ui.press("Ctrl+Q");
            QVERIFY(ui.answer("Cancel"));
            QVERIFY(ui.find("exportProgress")->isVisible());
            ui.press("Ctrl+Q");
            QVERIFY(ui.answer("Stop"));
            EVENTUALLY(!ui.window.isVisible());
        }
        QCOMPARE(output.names(), QStringList{"clip.mp4"});
        QCOMPARE(output.read("clip.mp4"), "old");
    }
};

TWINFRAME_TEST(WindowFaultTest)
#include "window_fault_test.moc"
