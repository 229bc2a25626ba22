#include "jobs/fake_engines.h"
#include "jobs/run.h"
#include "jobs/scratch_folder.h"
#include "main/registry.h"

#include <QTest>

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
