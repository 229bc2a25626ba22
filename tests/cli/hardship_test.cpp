// The command line on a machine that is short of memory, speaks German, or ends it early.
#ifdef __linux__
#include "cli/command_line.h"
#include "main/registry.h"
#include "media/loopback_server.h"

#include <QTest>

#include <algorithm>

using namespace twinframe;

namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool canCapMemory = false; // a sanitizer reserves terabytes
#else
constexpr bool canCapMemory = true;
#endif

// Processor time, which a busy machine does not use up.
QStringList capsOf(int megabytes, int seconds) {
    QStringList command{"prlimit", QString("--cpu=%1").arg(seconds)};
    return canCapMemory ? command << QString("--data=%1").arg(qint64{megabytes} << 20) : command;
}

QByteArray jpegClaiming(quint16 side, const CommandLine &cli) {
    cli.write("small.jpg", flatPicture(10));
    QByteArray bytes = cli.read("small.jpg");
    const QByteArray bigEndian = QByteArray(1, char(side >> 8)) + char(side);
    return bytes.replace(bytes.indexOf("\xFF\xC0") + 5, 4, bigEndian + bigEndian);
}

} // namespace

class HardshipTest : public QObject {
    Q_OBJECT

private slots:
    void refusesPastALimitBeforeAllocating_data() {
        QTest::addColumn<QString>("says");
        const auto row = [](const char *arguments, const char *says) { QTest::newRow(arguments) << says; };
        row("huge.jpg", "65000x65000 image is past the limit");
        row("scene:1000001x1", "past the limit of 1000000 pixels a side");
        row("-p \"resize width=30000 height=30000\" small.jpg", "and 536870912 in all");
        row("-p \"gaussian size=257\" small.jpg", "from 1 to 255");
        row("-p \"median size=65\" small.jpg", "to 63");
        row("-f many.pipeline small.jpg", "at most 256 stages");
        row("-f long.pipeline small.jpg", "may hold 1048576 bytes");
        row("-f empty.pipeline small.jpg", "the file is empty");
        if (canCapMemory) {
            row("large.jpg", "out of memory");
            row("-p \"resize width=20000 height=20000 | equalize | resize width=9\" small.jpg",
                "out of memory");
        }
    }
    void refusesPastALimitBeforeAllocating() {
        QFETCH(QString, says);
        CommandLine cli;
        cli.write("huge.jpg", jpegClaiming(65000, cli));
        cli.write("large.jpg", jpegClaiming(20000, cli));
        cli.write("many.pipeline", QByteArray("invert\n").repeated(257));
        QFile::resize(cli.write("long.pipeline", "invert\n"), qint64{1} << 32);
        cli.write("empty.pipeline", "\r\n");
        cli.wrapper = capsOf(300, 20);
        cli.environment.insert("OMP_NUM_THREADS", "2");
        const Outcome outcome = cli(QString("run --engine cpu -o out.png ") + QTest::currentDataTag());
        QVERIFY2(outcome.err.contains(says), qPrintable(outcome.err));
        QVERIFY(outcome.status == 1 || outcome.status == 2);
        QVERIFY(!cli.names().contains("out.png"));
    }

    void twoHundredMegapixelsWork() {
        if (!canCapMemory)
            QSKIP("too slow under a sanitizer");
        CommandLine cli;
        cli.write("in.png", twoBlobs());
        cli.wrapper = capsOf(2500, 120);
        EXPECT_DONE(cli(
            "run --engine cpu -p \"resize width=16400 height=12300 method=nearest\" in.png -o large.tif"));
        EXPECT_DONE(
            cli("run --engine cpu -p \"gaussian | threshold | resize width=40 height=30 method=area\" "
                "large.tif -o out.png"));
        QCOMPARE(cli.picture("out.png"), twoBlobs());
    }

    void aGermanLocaleChangesNothing() {
        CommandLine cli;
        if (QProcess::execute("localedef", {"-i", "de_DE", "-f", "ISO-8859-1", cli.filePath("de_DE")}) != 0)
            QSKIP("the German locale cannot be made: install the package locales");
        cli.write("in.png", twoBlobs());
        const auto everything = [&cli] {
            const Outcome still =
                cli("run -p \"gaussian sigma=0.7 | threshold value=99.5 | blobs | tensor scale=0.5\" "
                    "in.png -o out.npy --table out.csv --overwrite");
            const Outcome video = cli("run scene:64x48 --frames 3 --rate 12.5 -o out.mp4 --overwrite");
            return QByteArrayList{(still.err + video.err).toUtf8(),
                                  cli.read("out.npy"),
                                  cli.read("out.csv"),
                                  cli.read("out.mp4"),
                                  cli("ops --json").out.toUtf8(),
                                  cli("run -p \"levels gamma=1000.5\" in.png -o no.png").err.toUtf8(),
                                  cli("run -p \"gaussian sigma=1,4\" in.png -o no.png").err.toUtf8()};
        };
        cli.environment.insert("LC_ALL", "C");
        const QByteArrayList plain = everything();
        QVERIFY(!plain.contains({}) && plain[2].contains("20.5,10.5") &&
                plain.last().contains("not a comma"));

        cli.environment.insert("LC_ALL", "de_DE");
        cli.environment.insert("LOCPATH", cli.path());
        // glibc never frees its copy of LOCPATH.
        cli.environment.insert("ASAN_OPTIONS", "detect_leaks=0");
        QCOMPARE(everything(), plain);
        cli.wrapper = QStringList{"sh", "-c", "locale decimal_point"};
        QCOMPARE(cli("").out, ",\n");
    }

    void aHardKillLeavesTheOldFileWhole() {
        const CommandLine cli;
        cli.write("out.avi", "old");
        const LoopbackServer server(rawVideo(200), LoopbackServer::FallsSilent);
        QProcess process;
        cli.start(process, "run --overwrite -o out.avi " + server.url("tcp://"));
        const QString descriptors = QString("/proc/%1/fd").arg(process.processId());
        const auto isWriting = [&] {
            const QFileInfoList files = QDir(descriptors).entryInfoList(QDir::Files | QDir::System);
            return std::ranges::any_of(
                files, [&](const QFileInfo &file) { return file.symLinkTarget().startsWith(cli.path()); });
        };
        QTRY_VERIFY_WITH_TIMEOUT(isWriting(), 60000);
        process.kill();
        QVERIFY(process.waitForFinished(60000));
        QCOMPARE(cli.read("out.avi"), "old");
    }
};

TWINFRAME_TEST(HardshipTest)
#include "hardship_test.moc"
#endif
