#include "cli/command_line.h"
#include "jobs/handles.h"
#include "main/registry.h"
#include "support/require_engine.h"

using namespace twinframe;

class RunCommandTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();

private slots:
    void writesTheResultAndNamesTheEngine() {
        const CommandLine cli;
        cli.write("in é.png", flatPicture(10));
        const Outcome outcome = cli("run -p invert --engine cpu \"in é.png\" -o out.png");
        EXPECT_DONE(outcome);
        QCOMPARE(outcome.out, "");
        QVERIFY(outcome.err.contains("on cpu"));
        QCOMPARE(cli.picture("out.png"), flatPicture(245));
    }

    void noPipelineConverts() {
        const CommandLine cli;
        cli.write("in.png", twoBlobs());
        EXPECT_DONE(cli("run in.png -o between.tif"));
        EXPECT_DONE(cli("run between.tif -o out.png"));
        QCOMPARE(cli.picture("out.png"), twoBlobs());
    }

    void findsQuotedFilesBesideThePipeline() {
        const CommandLine cli;
        cli.write("in.png", flatPicture(10));
        cli.write("job/offset.png", flatPicture(5));
        cli.write("job/add.pipeline", "\xef\xbb\xbf# from Windows\r\nADD with=\"offset.png\"\r\n");
        EXPECT_DONE(cli("run -f job/add.pipeline in.png -o out.png"));
        QCOMPARE(cli.picture("out.png"), flatPicture(15));
        QCOMPARE(cli("run -f job/add.pipeline in.png -o job/offset.png --overwrite").status, 2);
    }

    void refusesAndWritesNothing_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("says");
        const auto row = [](const char *arguments, int status, const char *says) {
            QTest::newRow(arguments) << status << says;
        };
        row("missing.png -o out.png", 1, "missing.png");
        row("notes.png -o out.png", 1, "notes.png");
        row("a.png -o b.png", 1, "--overwrite");
        row("a.png -o no/folder/out.png", 1, "no/folder/out.png");
        row("--frame 300 scene:64x48 -o out.png", 1, "300");
        row("-p \"add with=\"\"\"gone.png\"\"\"\" a.png -o out.png", 1, "gone.png");
        row("a.png", 2, "-o");
        row("a.png -o out.xyz", 2, "out.xyz");
        row("a.png -o sub/../a.png --overwrite", 2, "never replaced");
        row("a.png b.png -o . --overwrite", 2, "never replaced");
        row("a.png sub/a.png -o out", 2, "share the name out/a.png: those of a.png and sub/a.png");
        row("a.png b.png -o out.png", 2, "folder");
        row("-p blobs a.png -o out.png --table out.png", 2, "share");
        row("-p blobs a.png -o out.png --table a.png --overwrite", 2, "never replaced");
        row("-p gray a.png -o out.png --table t.csv", 2, "blobs");
        row("-p tensor a.png -o out.png", 2, ".npy");
        row("-p \"gray | gausian\" a.png -o out.png", 2, "line 1, column 8");
        row("-p \"resize scale=2\" a.png -o out.png", 2, "it takes width, height or method");
        row("-p demosaic scene:64x48 -o out.png", 2, "line 1");
        row("-p gray -p invert a.png -o out.png", 2, "more than once");
        row("-p gray --preset edges a.png -o out.png", 2, "only one");
        row("-f gone.pipeline a.png -o out.png", 2, "gone.pipeline");
        row("--preset edgy a.png -o out.png", 2, "edges");
        row("--engine gpu a.png -o out.png", 2, "cuda");
        row("--frame 1.5 a.png -o out.png", 2, "whole number");
        row("-p blobs --table= a.png -o out.png", 2, "empty");
        row("--fast a.png -o out.png", 2, "fast");
    }
    void refusesAndWritesNothing() {
        QFETCH(int, status);
        QFETCH(QString, says);
        const CommandLine cli;
        for (const char *name : {"a.png", "b.png", "sub/a.png"})
            cli.write(name, twoBlobs());
        cli.write("notes.png", "no picture");
        const Outcome outcome = cli(QString("run ") + QTest::currentDataTag());
        QVERIFY2(outcome.err.contains(says), qPrintable(outcome.err));
        QCOMPARE(outcome.status, status);
        QCOMPARE(outcome.out, "");
        QCOMPARE(cli.names(), QStringList({"a.png", "b.png", "notes.png", "sub"}));
        QCOMPARE(cli.picture("a.png"), twoBlobs());
    }

    void pipelineFilesMayEndTheirLinesAnyWay() {
        const CommandLine cli;
        cli.write("in.png", flatPicture(10));
        cli.write("old-mac.pipeline", "# one\rinvert\r");
        EXPECT_DONE(cli("run -f old-mac.pipeline in.png -o out.png"));
        QCOMPARE(cli.picture("out.png"), flatPicture(245));
    }

    void overwritesWhenAsked() {
        const CommandLine cli;
        cli.write("in.png", flatPicture(10));
        cli.write("out.png", "old");
        EXPECT_DONE(cli("run in.png -o out.png --overwrite"));
        QCOMPARE(cli.picture("out.png"), flatPicture(10));
    }

    void savesTheTable() {
        const CommandLine cli;
        cli.write("in.png", twoBlobs());
        EXPECT_DONE(cli("run -p blobs in.png -o out.png --table out.csv"));
        QCOMPARE(cli.read("out.csv"), twoBlobsCsv);
    }

    void severalInputsGoIntoAFolderPastABadOne() {
        const CommandLine cli;
        cli.write("=a.png", twoBlobs());
        cli.write("bad.png", "no picture");
        cli.write("c.png", twoBlobs());
        const Outcome outcome = cli("run -p \"blobs min-area=5\" =a.png bad.png c.png -o out --table t.csv");
        QCOMPARE(outcome.status, 1);
        QVERIFY(outcome.err.contains("bad.png"));
        QCOMPARE(cli.names("out"), QStringList({"=a.png", "c.png"}));
        QCOMPARE(cli.read("t.csv"),
                 "file,x,y,width,height,area,cx,cy\n'=a.png,4,5,3,2,6,5,5.5\nc.png,4,5,3,2,6,5,5.5\n");
    }

    void tensorsInAFolderAreArrays() {
        const CommandLine cli;
        cli.write("a.png", twoBlobs());
        EXPECT_DONE(cli("run --preset network-input a.png scene:64x48 -o out"));
        QCOMPARE(cli.names("out"), QStringList({"a.npy", "scene-64x48.npy"}));
        QVERIFY(cli.read("out/a.npy").contains("(1, 3, 640, 640)"));
    }

    void videoKeepsEveryFrameAndNumbersItsRows() {
        const CommandLine cli;
        EXPECT_DONE(cli("run -p \"gray | in-range | blobs\" scene:64x48 -o out.mp4 --table t.csv"));
        const QByteArrayList lines = cli.read("t.csv").trimmed().split('\n');
        QCOMPARE(lines.size(), 301);
        QCOMPARE(lines.first(), "frame,x,y,width,height,area,cx,cy");
        QCOMPARE(lines.last(), "299,0,0,64,48,3072,31.5,23.5");
        EXPECT_DONE(cli("run --frame 299 out.mp4 -o last.png"));
        QCOMPARE(cli("run --frame 300 out.mp4 -o beyond.png").status, 1);
    }

    void aVideoGoesToAPictureAtFrameZero() {
        const CommandLine cli;
        EXPECT_DONE(cli("run scene:320x240 -o plain.png"));
        EXPECT_DONE(cli("run --frame 0 scene:320x240 -o first.png"));
        EXPECT_DONE(cli("run --frame 40 scene:320x240 -o later.png"));
        QCOMPARE(cli.picture("plain.png"), cli.picture("first.png"));
        QVERIFY(cli.picture("plain.png") != cli.picture("later.png"));
    }

    void aKillLeavesNothingHalfWritten() {
#ifdef Q_OS_WIN
        QSKIP("Windows has no polite kill for a console program");
#endif
        const CommandLine cli;
        QProcess process;
        cli.write("first.png", flatPicture(10));
        cli.start(process, "run --engine cpu --preset denoise first.png scene:1920x1080 -o out");
        process.setReadChannel(QProcess::StandardError);
        QVERIFY(process.waitForReadyRead(60000)); // the first input is done, and the long one begins
        process.terminate();
        QVERIFY(process.waitForFinished(60000));
        QCOMPARE(process.exitStatus(), QProcess::CrashExit);
        QCOMPARE(cli.names("out"), QStringList{"first.png"});
    }

    void cudaWithoutAGpuIsStatusThree() {
        CommandLine cli;
        cli.hidesGpu = true;
        const Outcome outcome = cli("run --engine cuda -p gray scene:64x48 -o out.png");
        QCOMPARE(outcome.status, 3);
        QVERIFY(outcome.err.contains("cuda engine is unavailable"));
        QCOMPARE(cli.names(), QStringList());
    }

    void autoTakesTheGpuAndAgreesWithTheCpu() {
        REQUIRE_GPU(context_.get());
        const CommandLine cli;
        QVERIFY(cli("run --preset edges scene:640x480 -o gpu.png").err.contains("on cuda"));
        EXPECT_DONE(cli("run --preset edges --engine cpu scene:640x480 -o cpu.png"));
        QCOMPARE(cli.picture("gpu.png"), cli.picture("cpu.png"));
    }
};

TWINFRAME_TEST(RunCommandTest)
#include "run_command_test.moc"
