#include "cli/command_line.h"
#include "main/registry.h"

#include <QStandardPaths>
#include <QTest>

#include <algorithm>

using namespace twinframe;

class BatchTest : public QObject {
    Q_OBJECT

    // in/1.png to in/N.png, each of its own number's level.
    static QStringList fill(const CommandLine &cli, int count) {
        QStringList names;
        for (int number = 1; number <= count; ++number) {
            names << QString("%1.png").arg(number);
            cli.write("in/" + names.last(), flatPicture(number, {40 + number % 3 * 2, 30}));
        }
        names.sort();
        return names;
    }

    static bool holdsInverses(const CommandLine &cli, const QStringList &names) {
        return cli.names("out") == names && std::ranges::all_of(names, [&](const QString &name) {
                   QImage inverse = cli.picture("in/" + name);
                   inverse.invertPixels();
                   return cli.picture("out/" + name) == inverse;
               });
    }

private slots:
    void aFolderGoesIntoAFolderAndListsWhatFailed() {
        const CommandLine cli;
        const QStringList names = fill(cli, 150);
        cli.write("in/20 cut.png", cli.read("in/1.png").left(50));
        cli.write("in/phone.heic", "not taken");
        cli.write("in/deeper/1.png", flatPicture(0));
        const Outcome outcome = cli("run -p invert in -o out");
        QCOMPARE(outcome.status, 1);
        QVERIFY(holdsInverses(cli, names));
        QVERIFY2(
            outcome.err.startsWith("in: passing over 1 file with other extensions, such as phone.heic\n"),
            qPrintable(outcome.err));
        QVERIFY2(outcome.err.contains("\n150 done on "), qPrintable(outcome.err));
        QVERIFY2(outcome.err.endsWith(", 1 failed:\n  in/20 cut.png\n"), qPrintable(outcome.err));
    }

    void aMaskFromAJpegIsNotSavedAsOne() {
        const CommandLine cli;
        cli.write("in/photo.jpg", flatPicture(90));
        EXPECT_DONE(cli("run -p \"gray | canny | close\" in -o masks"));
        EXPECT_DONE(cli("run -p \"gray | canny | gaussian\" in -o blurs"));
        EXPECT_DONE(cli("run -p \"gray | canny\" --format jpg in -o asked"));
        QCOMPARE(cli.names("masks"), QStringList{"photo.png"});
        QCOMPARE(cli.names("blurs"), QStringList{"photo.jpg"});
        QCOMPARE(cli.names("asked"), QStringList{"photo.jpg"});
    }

    void rowsComeInTheOrderOfTheInputs() {
        const CommandLine cli;
        fill(cli, 100);
        EXPECT_DONE(cli("run -p blobs in -o out --table t.csv"));
        const QByteArrayList lines = cli.read("t.csv").trimmed().split('\n');
        QCOMPARE(lines.size(), 101);
        for (int number = 1; number <= 100; ++number)
            QVERIFY(lines[number].startsWith("in/" + QByteArray::number(number) + ".png,0,0,"));
    }

    void picturesAndVideosMix() {
        const CommandLine cli;
        fill(cli, 3);
        EXPECT_DONE(cli("run scene:64x48 --frames 7 -o in/2b.mkv"));
        const Outcome outcome = cli("run in -o out");
        EXPECT_DONE(outcome);
        QCOMPARE(cli.names("out"), cli.names("in"));
        QVERIFY2(outcome.err.contains(QRegExp("2.png on [^\n]*\n.*2b.mkv on \\w+, 7 frames\n.*3.png")),
                 qPrintable(outcome.err));
    }

    void picturesBecomeAVideo() {
        const CommandLine cli;
        fill(cli, 12);
        QVERIFY(
            cli("run in -o a.avi").err.startsWith("twinframe-cli: in/2.png: a.avi: frame 1 is 44x30, but"));
        EXPECT_DONE(cli("run -p \"crop width=40\" --rate 2.5 in/%d.png -o a.avi"));
        EXPECT_DONE(cli("run a.avi --frame 9 -o tenth.png"));
        QCOMPARE(cli.picture("tenth.png"), flatPicture(10));
        constexpr int microsecondsPerFrameAt = 32;
        QCOMPARE(cli.read("a.avi").mid(microsecondsPerFrameAt, 4),
                 QByteArray::fromHex("801a0600")); // 400,000
        QCOMPARE(cli("run --rate 5 a.avi -o b.avi").status, 2);
    }

    void skipsWhatExistsButKeepsItsRows() {
        const CommandLine cli;
        fill(cli, 3);
        cli.write("out/2.png", "done before");
        const QString command = "run -p blobs in -o out --table t.csv --skip-existing";
        QVERIFY(cli(command).err.endsWith(", 1 skipped\n"));
        QCOMPARE(cli.read("out/2.png"), "done before");
        QCOMPARE(cli.read("t.csv").count(".png"), 3);
        QCOMPARE(cli(command).err, "0 done, 3 skipped\n");

        fill(cli, 4);
        QCOMPARE(cli(command).status, 1);
        QCOMPARE(cli.read("t.csv").count(".png"), 3);
        EXPECT_DONE(cli("run -p blobs in -o out --skip-existing"));
        QCOMPARE(cli.names("out").size(), 4);
    }

    void shardsDoNotDependOnTheOrderOfTheInputs() {
        const CommandLine cli;
        fill(cli, 10);
        EXPECT_DONE(cli("run --shard 1/2 in/1.png in/10.png in/9.png -o one"));
        EXPECT_DONE(cli("run --shard 2/2 in/9.png in/1.png in/10.png -o two"));
        QCOMPARE(cli.names("one"), QStringList({"1.png", "10.png"}));
        QCOMPARE(cli.names("two"), QStringList{"9.png"});
        EXPECT_DONE(cli("run --shard 11/11 in -o none"));
        QCOMPARE(cli.names("none"), QStringList());
    }

    void gnuParallelSpreadsShards() {
        if (QStandardPaths::findExecutable("parallel").isEmpty())
            QSKIP("GNU parallel is not installed");
        const CommandLine cli;
        const QStringList names = fill(cli, 23);
        QProcess parallel;
        parallel.setWorkingDirectory(cli.path());
        parallel.setEnvironment(QProcess::systemEnvironment() << "PARALLEL_HOME=" + cli.path());
        // Without --overwrite, an input that two shards took would fail one of them.
        parallel.start("parallel",
                       {"--quote", "--jobs", "4", QCoreApplication::applicationDirPath() + "/twinframe-cli",
                        "run", "-p", "blobs | invert in=input", "in", "-o", "out", "--table", "t{}.csv",
                        "--shard", "{}/4", ":::", "1", "2", "3", "4"});
        QVERIFY(parallel.waitForFinished(-1));
        QVERIFY2(parallel.exitCode() == 0, parallel.readAllStandardError());
        QVERIFY(holdsInverses(cli, names));
        for (int shard = 1; shard <= 4; ++shard)
            QCOMPARE(cli.read(QString("t%1.csv").arg(shard)).count(".png"), shard < 4 ? 6 : 5);
    }

    void refusesAndWritesNothing_data() {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("says");
        const auto row = [](const char *arguments, int status, const char *says) {
            QTest::newRow(arguments) << status << says;
        };
        row("in -o out --shard 0/4", 2, "from 1");
        row("in -o out --shard 5/4", 2, "from 1");
        row("in -o out --shard 2", 2, "K/N");
        row("-p blobs in -o out --shard 1/2 --table t.csv", 2, "its own");
        row("in -o out --skip-existing --overwrite", 2, "only one");
        row("in -o in --skip-existing", 2, "never replaced");
        row("in -o in/2.png --frame 0 --overwrite", 2, "never replaced");
        row("in in/1.png -o out --shard 2/3", 2, "share");
        row("in -o out.png", 2, "folder");
        row("in -o out.mp4 --rate 2,5", 2, "decimal point");
        row("in -o out --show", 2, "display");
        row(". -o out", 1, "no pictures");
    }
    void refusesAndWritesNothing() {
        QFETCH(int, status);
        QFETCH(QString, says);
        const CommandLine cli;
        const QStringList names = fill(cli, 2);
        const Outcome outcome = cli(QString("run ") + QTest::currentDataTag());
        QVERIFY2(outcome.err.contains(says), qPrintable(outcome.err));
        QCOMPARE(outcome.status, status);
        QCOMPARE(cli.names(), QStringList{"in"});
        QCOMPARE(cli.names("in"), names);
    }

    void aPreviewThatFailsDoesNotStopTheRun() {
        CommandLine cli;
        const QStringList names = fill(cli, 5);
        cli.environment.insert("QT_QPA_PLATFORM", "none-such");
        const Outcome outcome = cli("run -p invert in -o out --show");
        EXPECT_DONE(outcome);
        QVERIFY2(outcome.err.contains("The preview has ended"), qPrintable(outcome.err));
        QVERIFY(holdsInverses(cli, names));
    }
};

TWINFRAME_TEST(BatchTest)
#include "batch_test.moc"
