#include "cli/command_line.h"
#include "jobs/handles.h"
#include "main/registry.h"
#include "support/check.h"
#include "support/require_engine.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace twinframe;

class CompareSweepTest : public QObject {
    Q_OBJECT

private slots:
    void withoutAGpuTimesTheCpuEnginesAndSaysSo() {
        CommandLine cli;
        cli.hidesGpu = true;
        const Outcome outcome = cli(
            "compare --preset edges --sizes 96X64,32x24 --milliseconds 1 --json -o report.html scene:64x48");
        EXPECT_DONE(outcome);
        VERIFY_MENTIONS(outcome.err, "measuring 96x64 (3 of 3)");
        const QJsonDocument json = QJsonDocument::fromJson(outcome.out.toUtf8());
        QVERIFY(json["verdict"].toString().startsWith("No GPU was measured ("));
        QVERIFY(json["sweep"]["break_even"].isNull());
        for (const int index : {0, 1, 2}) {
            const QJsonValue size = json["sweep"]["sizes"][index];
            QCOMPARE(size["width"], 32 * (index + 1));
            QVERIFY(size["engines"][0]["end_to_end_us"]["median"].toDouble() > 0);
            QVERIFY(size["engines"][1]["end_to_end_us"].isNull());
        }
        QCOMPARE(cli.read("report.html").count("<polyline"), 2);
    }

    void sweepsOnTheGpu() {
        REQUIRE_GPU(makeContext().get());
        const Outcome outcome = CommandLine()("compare --preset edges --sweep --pageable --engines cpu,cuda "
                                              "--milliseconds 10 --json scene:640x360");
        EXPECT_DONE(outcome);
        const QJsonArray sizes = QJsonDocument::fromJson(outcome.out.toUtf8())["sweep"]["sizes"].toArray();
        QCOMPARE(sizes.size(), 8);
        for (const QJsonValue &size : sizes) {
            QVERIFY(size["engines"][1]["end_to_end_us"]["median"].toDouble() > 0);
            QCOMPARE(size["engines"][1]["pinned"], false);
        }
    }

    void reportsWhenNoEngineRan() {
        CommandLine cli;
        cli.hidesGpu = true;
        for (const char *format : {"", "--html", "--csv"}) {
            const Outcome outcome = cli(QString("compare --engines cuda --sweep %1 scene:64x48").arg(format));
            EXPECT_DONE(outcome);
            VERIFY_MENTIONS(outcome.out, "No GPU was measured");
        }
    }

    void refusesBeforeItMeasures() {
        const CommandLine cli;
        cli.write("old.csv", QByteArray("kept"));
        for (const char *wrong : {"--sizes 640", "--sizes 0x5", "--sizes 5x5,", "--sizes 900000x900000",
                                  "-o report.pdf", "-o old.csv", "-o missing/report.html", "--html --json"}) {
            const Outcome outcome = cli(QString("compare --sweep %1 scene:64x48").arg(wrong));
            QVERIFY2(outcome.status > 0 && outcome.out.isEmpty() && !outcome.err.contains("measuring"),
                     wrong);
        }
        QCOMPARE(cli.read("old.csv"), "kept");
        EXPECT_DONE(cli("compare --engines cpu --milliseconds 1 -o old.csv --overwrite scene:64x48"));
        QVERIFY(cli.read("old.csv").startsWith("name,"));
    }

    void stoppingPrintsWhatWasMeasuredAndSavesNothing() {
        const CommandLine cli;
        QProcess process;
        cli.start(process, "compare -p median --engines cpu --sweep -o report.html scene:64x48");
        process.setReadChannel(QProcess::StandardError);
        for (QByteArray said; !said.contains("(2 of"); said += process.readAll())
            QVERIFY(process.waitForReadyRead(120000));
        process.terminate();
        QVERIFY(process.waitForFinished(120000));
        const QString printed = process.readAllStandardOutput();
        VERIFY_MENTIONS(printed, "The sweep was cancelled.");
        QCOMPARE(cli.names(), QStringList());
    }
};

TWINFRAME_TEST(CompareSweepTest)
#include "compare_sweep_test.moc"
