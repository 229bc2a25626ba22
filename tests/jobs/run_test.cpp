#include "jobs/fake_engines.h"
#include "jobs/run.h"
#include "jobs/run_tasks.h"
#include "jobs/scratch_folder.h"
#include "main/registry.h"
#ifdef __linux__
#include "media/loopback_server.h"
#endif

#include <QTest>

#include <thread>

using namespace twinframe;

class RunTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();

    RunRequest request(const QString &text, const QString &output) const {
        RunRequest made;
        made.pipeline = Pipeline::load(context_.get(), {text, {}});
        made.engines = {tw_cpu_engine()};
        made.inputs << "scene:64x48";
        made.output = output;
        return made;
    }

private slots:
    void takesTheFirstEngineThatCan() {
        const ScratchFolder folder;
        RunRequest asked = request("invert", folder.filePath("out.png"));
        asked.engines = {fake::absentEngine(), fake::lackingEngine(), tw_cpu_engine(), fake::skewedEngine()};
        const tw_engine *taken = nullptr;
        RunObserver observer;
        observer.finished = [&taken](const RunStatus &status) { taken = status.engine; };
        QCOMPARE(run(context_.get(), asked, observer), ExitStatus::Done);
        QCOMPARE(taken, tw_cpu_engine());
    }

    void neverStandsInForAChosenEngine() {
        const ScratchFolder folder;
        RunRequest asked = request("invert", folder.filePath("out.png"));
        asked.engines = {fake::lackingEngine()};
        QCOMPARE(run(context_.get(), asked), ExitStatus::EngineUnavailable);
        QCOMPARE(folder.names(), QStringList());
    }

    void anotherShardMayMakeTheFolderAtAnyMoment() {
        const ScratchFolder folder;
        RunRequest asked = request("invert", {});
        asked.format = "png";
        for (int round = 0; round < 1000; ++round) {
            asked.output = folder.filePath(QString::number(round));
            const std::jthread anotherShard([path = asked.output, round] {
                std::this_thread::sleep_for(std::chrono::microseconds(round % 100));
                QDir().mkdir(path);
            });
            try {
                while (!QFileInfo::exists(asked.output))
                    QVERIFY(planTasks(asked).intoFolder);
            } catch (const Error &error) {
                QFAIL(error.what());
            }
        }
    }

    void anOpaquePictureStaysVisible_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("alpha");
        QTest::addColumn<int>("savedAlpha");
        QTest::newRow("gradient") << "sobel" << 255 << 255;
        QTest::newRow("difference") << "flip | absdiff" << 255 << 255;
        QTest::newRow("inverse") << "threshold mode=inverse" << 255 << 255;
        QTest::newRow("masked") << "in-range low=7 high=7 as=none | mask in=input with=none" << 255 << 0;
        QTest::newRow("clear already") << "" << 0 << 0;
    }
    void anOpaquePictureStaysVisible() {
        QFETCH(QString, text);
        QFETCH(int, alpha);
        QFETCH(int, savedAlpha);
        const ScratchFolder folder;
        QImage picture(9, 5, QImage::Format_ARGB32);
        picture.fill(qRgba(10, 20, 30, alpha));
        picture.setPixel(2, 2, qRgba(200, 100, 50, alpha));
        RunRequest asked = request(text, folder.filePath("out.png"));
        asked.inputs = QStringList{folder.write("in.png", picture)};
        QCOMPARE(run(context_.get(), asked), ExitStatus::Done);
        QCOMPARE(qAlpha(QImage(asked.output).pixel(8, 4)), savedAlpha);
    }

    void cancellingABatchLeavesOnlyWholePictures() {
        const ScratchFolder folder;
        for (int number = 0; number < 400; ++number)
            folder.write(QString("in/%1.png").arg(number), flatPicture(10, {40 + number % 5, 30}));
        RunRequest asked = request("invert", folder.filePath("out"));
        asked.inputs = QStringList{folder.filePath("in")};
        std::atomic<int> made = 0;
        RunObserver observer;
        observer.made = [&made](const Frame &, const QString &) { ++made; };
        observer.cancelled = [&made] { return made >= 200; };
        QVERIFY_EXCEPTION_THROWN(run(context_.get(), asked, observer), Error);
        const QStringList written = folder.names("out");
        QVERIFY(written.size() > 100 && written.size() < 200);
        for (const QString &name : written)
            QCOMPARE(folder.picture("out/" + name), flatPicture(245, folder.picture("in/" + name).size()));
    }

    void countsDownTheTimeLeft() {
        const ScratchFolder folder;
        RunRequest asked = request("gaussian | sobel", folder.filePath("out"));
        // Large enough for the engine's own threads to take part.
        asked.inputs = QStringList{"scene:480x270", folder.write("in.png", twoBlobs())};
        asked.frameLimit = 12;
        std::vector<RunStatus> told;
        RunObserver observer;
        observer.progressed =
            observer.finished = [&told](const RunStatus &status) { told.push_back(status); };
        QCOMPARE(run(context_.get(), asked, observer), ExitStatus::Done);
        QCOMPARE(told.size(), size_t{14});
        QCOMPARE(std::tuple(told[5].framesDone, told[5].frameCount, told[5].inputsDone, told[5].inputCount),
                 std::tuple(6, std::optional<qint64>(12), 0, 2));
        QVERIFY(told[12].secondsLeft > 0);
        QVERIFY(told[13].inputsDone == 2 && told[13].secondsLeft == 0.0);
    }

    void aSourceThatVanishesMidwayLeavesTheOldVideo_data() {
        QTest::addColumn<bool>("isFolder");
        QTest::newRow("a folder's picture is removed") << true;
        QTest::newRow("a video is emptied") << false;
    }
    void aSourceThatVanishesMidwayLeavesTheOldVideo() {
        QFETCH(bool, isFolder);
        const ScratchFolder folder;
        for (int number = 0; number < 30; ++number)
            folder.write(QString("in/%1.png").arg(number), twoBlobs());
        QCOMPARE(run(context_.get(), request("", folder.filePath("in.avi"))), ExitStatus::Done);
        RunRequest asked = request("invert", folder.write("out.mp4", "old video"));
        asked.inputs = QStringList{folder.filePath(isFolder ? "in" : "in.avi")};
        asked.overwrite = Overwrite::Allow;
        QString failure;
        RunObserver observer;
        observer.progressed = [&folder](const RunStatus &status) {
            if (status.framesDone != 10)
                return;
            QFile::remove(folder.filePath("in/29.png"));
            QFile::resize(folder.filePath("in.avi"), 0);
        };
        observer.failed = [&failure](const RunStatus &, const Error &error) { failure = error.message(); };
        QCOMPARE(run(context_.get(), asked, observer), ExitStatus::Failed);
        QVERIFY2(failure.endsWith(isFolder ? "29.png: there is no such file" : "in.avi: the file is cut off"),
                 qPrintable(failure));
        QCOMPARE(folder.names(), QStringList({"in", "in.avi", "out.mp4"}));
        QCOMPARE(folder.read("out.mp4"), "old video");
    }

#ifdef __linux__
    void aLiveRecordingIsSavedHoweverItEnds_data() {
        QTest::addColumn<QString>("ending");
        for (const char *ending : {"cancelled", "limit", "damage"})
            QTest::newRow(ending) << ending;
    }
    void aLiveRecordingIsSavedHoweverItEnds() {
        QFETCH(QString, ending);
        const ScratchFolder folder;
        const LoopbackServer server(rawVideo(40) + (ending == "damage" ? "not a frame\n" : ""),
                                    LoopbackServer::FallsSilent);
        RunRequest asked = request("blobs", folder.filePath("out.mkv"));
        asked.inputs = QStringList{server.url("tcp://")};
        asked.table = folder.filePath("out.csv");
        if (ending == "limit")
            asked.frameLimit = 40;
        std::atomic<qint64> done = 0;
        RunObserver observer;
        observer.progressed = [&done](const RunStatus &status) { done = status.framesDone; };
        observer.cancelled = [&] { return ending == "cancelled" && done == 40; };
        QCOMPARE(run(context_.get(), asked, observer),
                 ending == "damage" ? ExitStatus::Failed : ExitStatus::Done);
        QCOMPARE(Source::open(context_.get(), asked.output)->info().frameCount, std::optional<qint64>(40));
        QCOMPARE(folder.read("out.csv").count('\n'), 41);
    }
#endif

    void cancellingLeavesTheOldFilesWhole() {
        const ScratchFolder folder;
        RunRequest asked = request("gray | threshold | blobs", folder.write("out.mp4", "old video"));
        asked.table = folder.write("out.csv", "old table");
        asked.overwrite = Overwrite::Allow;
        std::atomic<qint64> done = 0;
        RunObserver observer;
        observer.progressed = [&done](const RunStatus &status) { done = status.framesDone; };
        observer.cancelled = [&done] { return done >= 20; };
        QVERIFY_EXCEPTION_THROWN(run(context_.get(), asked, observer), Error);
        QCOMPARE(done.load(), 20);
        QCOMPARE(folder.names(), QStringList({"out.csv", "out.mp4"}));
        QCOMPARE(folder.read("out.mp4"), "old video");
        QCOMPARE(folder.read("out.csv"), "old table");
    }
};

TWINFRAME_TEST(RunTest)
#include "run_test.moc"
