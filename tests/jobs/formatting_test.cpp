#include "jobs/formatting.h"
#include "main/registry.h"

#include <QTest>

using namespace twinframe;

class FormattingTest : public QObject {
    Q_OBJECT

private slots:
    void durationsHaveThreeFigures() {
        QCOMPARE(formatDuration(8.126), "8.13 µs");
        QCOMPARE(formatDuration(84.24), "84.2 µs");
        QCOMPARE(formatDuration(999.7), "1.00 ms");
        QCOMPARE(formatDuration(153251), "153 ms");
        QCOMPARE(formatDuration(2.5e6), "2.50 s");
    }

    void numbersLoseNothing() {
        QCOMPARE(formatNumber(8000000), "8000000");
        QCOMPARE(formatNumber(20.5), "20.5");
        QCOMPARE(formatNumber(1.0 / 3).toDouble() == 1.0 / 3, true);
    }

    void csvTextStaysText() {
        QCOMPARE(csvLine({"a,b", "say \"x\"", "=1+1", "-x.png", "-2.5", ""}),
                 "\"a,b\",\"say \"\"x\"\"\",'=1+1,'-x.png,-2.5,\n");
    }
};

TWINFRAME_TEST(FormattingTest)
#include "formatting_test.moc"
