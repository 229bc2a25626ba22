#include "cli/command_line.h"
#include "jobs/bench_cases.h"
#include "jobs/handles.h"
#include "main/registry.h"
#include "support/require_engine.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace twinframe;

class BenchCommandTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();

    static QJsonArray rowsOf(const Outcome &outcome) {
        return QJsonDocument::fromJson(outcome.out.toUtf8())["rows"].toArray();
    }

private slots:
    void everyOperatorHasACaseThatPlansInEachFormat() {
        BenchMaterial material(context_.get(), {});
        QSet<QString> planned;
        for (const BenchCase &each : benchCases(context_.get())) {
            if (each.shape.width != 640 || each.kind != BenchCase::Operator)
                continue;
            const PipelineHandle pipeline = material.pipeline(each);
            tw_plan *plan = nullptr;
            tw_error error{};
            const tw_status status =
                tw_plan_create(pipeline.get(), material.frame(each).shape(), nullptr, &plan, &error);
            tw_plan_destroy(plan);
            QVERIFY2(status == TW_OK || each.label.contains("otsu"),
                     qPrintable(each.name() + ": " + error.message));
            planned << tw_pipeline_stage(pipeline.get(), 0)->op->name;
        }
        for (int index = 0; index < tw_operator_count(context_.get()); ++index)
            if (const tw_operator *op = tw_operator_at(context_.get(), index); !op->for_networks)
                QVERIFY2(planned.contains(op->name), op->name);
    }

    void withoutAGpuOnlyTheCpuHasRows() {
        CommandLine cli;
        cli.hidesGpu = true;
        const Outcome outcome = cli(
            R"x(bench --json --threads 1 --milliseconds 1 --only "^(invert|box size=3), gray u8, 640x480")x");
        EXPECT_DONE(outcome);
        const QJsonArray rows = rowsOf(outcome);
        QCOMPARE(rows.size(), 2);
        QVERIFY(rows[0].toObject()["ratio"].toDouble() <= rows[1].toObject()["ratio"].toDouble());
        for (const QJsonValue row : rows) {
            QCOMPARE(row["peer"], "opencv");
            QCOMPARE(row["failed"], false);
            QVERIFY(row["floor_us"].isNull());
            const double ratio = row["peer_us"]["median"].toDouble() / row["ours_us"]["median"].toDouble();
            QVERIFY(qAbs(row["ratio"].toDouble() - ratio) < 0.01 * (1 + ratio));
        }
    }

    void gpuRowsHaveAFloor() {
        REQUIRE_GPU(context_.get());
        const Outcome outcome =
            CommandLine()(R"x(bench --json --milliseconds 1 --only "chain edges.*640x480, (gpu|p|s)")x");
        EXPECT_DONE(outcome);
        QStringList measures;
        for (const QJsonValue row : rowsOf(outcome)) {
            measures << row["measure"].toString();
            QVERIFY(row["ours_us"]["count"].toInt() > 0);
            QVERIFY(row["floor_us"]["count"].toInt() > 0);
        }
        QCOMPARE(measures, QStringList({"gpu", "pinned", "pageable", "stream"}));
    }

    void badRequestsAreRefused() {
        const CommandLine cli;
        for (const char *pattern : {"nothing-is-called-this", "("})
            QCOMPARE(cli(QString("bench --only ") + pattern).status, 2);
        const Outcome missing = cli(R"(bench --only "^invert, gray u8, 640x480" missing.png)");
        QCOMPARE(missing.status, 1);
        QVERIFY(missing.err.contains("missing.png"));
    }
};

TWINFRAME_TEST(BenchCommandTest)

#include "bench_command_test.moc"
