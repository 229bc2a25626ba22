// The rows that the cuda engine leaves on the host must be those that no result depends on.
#include "main/registry.h"
#include "pipeline/steps.h"
#include "support/rig.h"

namespace twinframe::test {

class RowsReadTest : public QObject {
    Q_OBJECT

private slots:
    void theOthersChangeNothing_data();
    void theOthersChangeNothing();
};

void RowsReadTest::theOthersChangeNothing_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<int>("count");
    for (const auto &[text, count] : std::initializer_list<std::pair<const char *, int>>{
             {"", 200},
             {"invert", 200},
             {"crop y=150 height=7", 7},
             {"gray | convert type=f32 | invert | crop y=190 | gaussian size=15", 10},
             {"resize height=20", 40},
             {"resize height=20 method=nearest", 20},
             {"resize height=20 method=cubic", 80},
             {"resize height=20 method=area", 200},
             {"resize height=300", 200},
             {"color to=hsv | letterbox width=30 height=30 | tensor", 60},
             {"letterbox width=64 height=260", 200},
             {"flip axis=vertical", 200},
             {"rotate degrees=90 | crop height=3", 200},
             {"median | crop height=3", 200},
             {"gray | equalize | crop height=3", 200},
             {"tensor | crop in=input height=3", 3},
             {"invert | absdiff with=input | crop height=3", 200},
             {"crop height=3 as=top | crop in=input y=197 | add with=top", 200},
             {"gray | blobs | crop in=input height=3", 200}})
        QTest::newRow(text) << text << count;
}

void RowsReadTest::theOthersChangeNothing() try {
    QFETCH(QString, text);
    QFETCH(int, count);
    const Planned planned(text, shapeOf({64, 200}, TW_U8, TW_RGB));
    std::vector<int> rows(200);
    QCOMPARE(tw_plan_rows_read(planned.plan(), rows.data()), count);
    const Picture whole = makePicture(planned.shape(0), Content::Noise, 1),
                  patched = makePicture(planned.shape(0), Content::Noise, 2);
    for (int i = 0; i < count; ++i)
        whole.mat.row(rows[i]).copyTo(patched.mat.row(rows[i]));
    Runner runner(planned, tw_cpu_engine());
    expectSame(runner.run(patched).picture, runner.run(whole).picture, {}, text);
}
OR_FAIL

TWINFRAME_TEST(RowsReadTest)

} // namespace twinframe::test

#include "rows_read_test.moc"
