#include "jobs/modelled_machine.h"
#include "jobs/report.h"
#include "jobs/scratch_folder.h"
#include "main/registry.h"
#include "support/check.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

using namespace twinframe;

class ReportTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();

    Comparison comparisonNamed(const QString &input) const {
        CompareRequest request =
            fake::modelledRequest(context_.get(), "gray | gaussian | canny # </pre><b>&");
        request.input = input;
        return compare(context_.get(), request);
    }

private slots:
    void jsonHoldsTheSweep() {
        const QJsonValue sweep =
            QJsonDocument::fromJson(comparisonAsJson(comparisonNamed("a.png")).toUtf8())["sweep"];
        QCOMPARE(sweep["complete"], true);
        QCOMPARE(sweep["break_even"]["width"], 428);
        QCOMPARE(sweep["crossings"][0]["faster_above"], "gpu");
        QCOMPARE(sweep["sizes"].toArray().size(), 6);
        const QJsonValue cuda = sweep["sizes"][0]["engines"][1];
        QCOMPARE(cuda["end_to_end_us"]["median"], 90.36);
        QVERIFY(cuda["max_difference"].isNull());
    }

    void csvHasARowForEachSizeAndEngine() {
        const QStringList lines = comparisonAsCsv(comparisonNamed("a.png")).trimmed().split('\n');
        QCOMPARE(lines.size(), 1 + 6 * 4);
        const auto cell = [&](int line, const char *column) {
            return lines[line].split(',').value(lines[0].split(',').indexOf(column));
        };
        QCOMPARE(cell(2, "name"), "cuda");
        QCOMPARE(cell(2, "width"), "80");
        QCOMPARE(cell(2, "end_to_end_us_median"), "90.36");
        QCOMPARE(cell(2, "stage_3_us_median"), "");
        QCOMPARE(cell(13, "stage_3_name"), "canny");
        QCOMPARE(cell(13, "stage_3_us_median"), "76.8");
    }

    void namesStayTextInCsv() {
        Comparison comparison = comparisonNamed("=1+1,\"x\".png");
        comparison.stages[0] = "@SUM(A1)";
        VERIFY_MENTIONS(comparisonAsCsv(comparison), ",\"'=1+1,\"\"x\"\".png\",");
        VERIFY_MENTIONS(comparisonAsCsv(comparison), ",'@SUM(A1),");
    }

    void namesStayTextInHtml() {
        Comparison comparison = comparisonNamed("/home/someone/<i>%1 & é.png");
        comparison.stages[0] = "<u>";
        tw_fail(&comparison.measurements[3].failure, TW_ERROR_RUN, "<s>");
        const QString page = comparisonAsHtml(comparison);
        for (const char *raw : {"<i>", "<u>", "<s>", "<b>", "someone"})
            QVERIFY2(!page.contains(raw), raw);
        for (const char *shown :
             {"&lt;i&gt;%1 &amp; é.png", "1 &lt;u&gt;", "&lt;s&gt;", "# &lt;/pre&gt;&lt;b&gt;&amp;"})
            QVERIFY2(page.contains(shown), shown);
    }

    void thePageStandsAlone() {
        const Comparison comparison = comparisonNamed("a.png");
        const QString page = comparisonAsHtml(comparison);
        QVERIFY(!page.contains(QRegularExpression("<script|<link|src=|href=|url\\(|\\bnan\\b|\\binf\\b")));
        QCOMPARE(page.count("<polyline"), 4);
        for (const QString &part :
             QStringList{comparison.verdict.toHtmlEscaped(), "break-even, 428x240", "upload", "fused with 1",
                         comparison.machine.cpu.toHtmlEscaped(), "Method", "pinned"})
            QVERIFY2(page.contains(part), qPrintable(part));
    }

    void aStreamsPasswordIsInNoReport() {
        const Comparison comparison = comparisonNamed("rtsp://me:hunter2@camera.invalid/live?key=hunter2");
        for (const char *name : {"a.html", "a.json", "a.csv", "a.txt"})
            QVERIFY2(!reportFormatOf(name)(comparison).contains("hunter2"), name);
    }

    void saysWhoKeepsUp() {
        QCOMPARE(budgetSentence(comparisonNamed("a.png").measurements, 4000),
                 "At 4000 frames a second the budget is 250 µs: p99 is within it on cuda and npp, and over "
                 "it on cpu and opencv.");
    }

    void warnsOfABusyMachine() {
        Comparison comparison = comparisonNamed("a.png");
        for (const double load : {0.05, 0.6}) {
            comparison.otherLoad = load;
            for (const char *name : {"a.html", "a.csv", "a.txt"})
                QCOMPARE(reportFormatOf(name)(comparison).contains("Other programs used up to 60%"),
                         load > 0.5);
        }
    }

    void neverReplacesAnInput() {
        const ScratchFolder folder;
        const QString path = folder.write("picture.html", QByteArray("pixels"));
        QVERIFY_EXCEPTION_THROWN(saveReport(comparisonNamed(path), path), Error);
        QCOMPARE(folder.read("picture.html"), "pixels");
    }
};

TWINFRAME_TEST(ReportTest)
#include "report_test.moc"
