#include "cli/command_line.h"
#include "jobs/handles.h"
#include "jobs/presets.h"
#include "main/registry.h"
#include "support/require_engine.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace twinframe;

class ReportCommandsTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();

    static QJsonDocument json(const Outcome &outcome) {
        return QJsonDocument::fromJson(outcome.out.toUtf8());
    }

    static void checkFigures(const QJsonValue &engine) {
        QCOMPARE(engine["available"], true);
        QCOMPARE(engine["reason"], "");
        for (const char *figure : {"end_to_end_us", "compute_us"}) {
            QVERIFY(engine[figure]["median"].toDouble() > 0);
            QVERIFY(engine[figure]["p99"].toDouble() >= engine[figure]["median"].toDouble());
            QVERIFY(engine[figure]["count"].toInt() > 0);
        }
        QCOMPARE(engine["max_difference"], 0);
        QCOMPARE(engine["stages"].toArray().size(), 3);
        QCOMPARE(engine["stages"][0]["name"], "gray");
        QCOMPARE(engine["stages"][0]["fused_group"], 0);
        QVERIFY(engine["stages"][2]["compute_us"]["median"].toDouble() > 0);
    }

private slots:
    void compareJsonHasFiguresOrAReason() {
        CommandLine cli;
        cli.hidesGpu = true;
        const Outcome outcome =
            cli("compare --preset edges --engines opencv,cuda,cpu --threads 1 --json scene:320x240");
        EXPECT_DONE(outcome);
        const QJsonValue engines = json(outcome)["engines"];
        QCOMPARE(engines[0]["name"], "opencv");
        checkFigures(engines[0]);
        checkFigures(engines[2]);
        QCOMPARE(engines[1]["available"], false);
        QVERIFY(!engines[1]["reason"].toString().isEmpty());
        for (const char *figure : {"end_to_end_us", "compute_us", "max_difference"})
            QVERIFY(engines[1][figure].isNull());
        QVERIFY(!json(outcome)["verdict"].toString().isEmpty());
    }

    void compareJsonOnTheGpu() {
        REQUIRE_GPU(context_.get());
        const Outcome outcome = CommandLine()("compare --preset edges --engines cuda --json scene:640x480");
        EXPECT_DONE(outcome);
        const QJsonValue engine = json(outcome)["engines"][0];
        checkFigures(engine);
        QCOMPARE(engine["pinned"], true);
        QVERIFY(engine["upload_us"]["median"].toDouble() > 0);
    }

    void compareTextGivesAnAbsentEngineNoColumn() {
        CommandLine cli;
        cli.hidesGpu = true;
        const Outcome outcome = cli("compare --preset edges --engines cpu,cuda scene:320x240");
        EXPECT_DONE(outcome);
        QVERIFY(outcome.out.contains(QRegularExpression("\n +cpu\n")));
        for (const char *part : {"median", "p99", "samples", "pageable", "3 canny", "First call", "benchmark",
                                 "cuda did not run: ", "Verdict"})
            QVERIFY2(outcome.out.contains(part), part);
        EXPECT_DONE(cli("compare --engines cuda scene:64x48"));
    }

    void compareCsvHasARowAnEngine() {
        const Outcome outcome = CommandLine()("compare -p gray --engines cpu --csv scene:320x240");
        EXPECT_DONE(outcome);
        const QStringList lines = outcome.out.trimmed().split('\n');
        QCOMPARE(lines.size(), 2);
        QVERIFY(lines[1].startsWith("cpu,true,,"));
        // On a busy machine a quoted cell warns of it, with a comma of its own.
        QCOMPARE(QString(lines[1]).remove(QRegularExpression("\"[^\"]*\"")).count(','), lines[0].count(','));
        QVERIFY(lines[1].section(',', 4, 4).toDouble() > 0);
        QCOMPARE(lines[0].section(',', 4, 4), "end_to_end_us_median");
    }

    void opsJsonFollowsTheDescriptors() {
        const QJsonArray operators = json(CommandLine()("ops --json")).array();
        QCOMPARE(operators.size(), tw_operator_count(context_.get()));
        QMap<QString, QJsonValue> parameters;
        for (const QJsonValue &op : operators)
            parameters[op["name"].toString()] = op["parameters"];
        const QJsonValue size = parameters.value("gaussian")[0];
        QCOMPARE(size["name"], "size");
        QCOMPARE(size["type"], "integer");
        QCOMPARE(size["default"], 5);
        QCOMPARE(size["min"], 1);
        QCOMPARE(size["max"], 255);
        QVERIFY(parameters.value("sobel")[0]["choices"].toArray().contains("magnitude"));
    }

    void presetsListsAndPrints() {
        const CommandLine cli;
        QCOMPARE(cli("presets").out.count('\n'), int(allPresets().size()));
        QCOMPARE(cli("presets edges").out, findPreset("edges").text);
    }

    void helpGoesToStandardOutput() {
        for (const char *arguments : {"--help", "--version", "run --help", "compare -h"}) {
            const Outcome outcome = CommandLine()(arguments);
            EXPECT_DONE(outcome);
            QVERIFY(outcome.out.contains("twinframe-cli"));
            QCOMPARE(outcome.err, "");
        }
    }

    void wrongUsageIsStatusTwo() {
        for (const char *arguments :
             {"", "fly", "compare", "compare --json --csv scene:64x48", "ops gray",
              "compare --engines cpu,tpu scene:64x48", "compare --threads -1 scene:64x48",
              "compare -p demosaic scene:64x48", "presets edgy"}) {
            const Outcome outcome = CommandLine()(arguments);
            QVERIFY2(outcome.status == 2, arguments);
            QCOMPARE(outcome.out, "");
            QVERIFY(!outcome.err.isEmpty());
        }
    }
};

TWINFRAME_TEST(ReportCommandsTest)
#include "report_commands_test.moc"
