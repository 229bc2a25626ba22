// The presets, on the test scene.
#include "jobs/presets.h"
#include "main/registry.h"
#include "media/mat_view.h"
#include "media/source.h"
#include "parity/agreement.h"
#include "peers/peers.h"
#include "support/depth.h"
#include "support/require_engine.h"

namespace twinframe::test {
namespace {

Picture sceneFor(const QString &text, const QString &size) {
    const Frame frame = Source::open(context(), suitedInput(text, "scene:" + size))->next().value().frame;
    return {matView(frame.image()).clone(), frame.shape().channels};
}

void addPresetRows() {
    QTest::addColumn<QString>("text");
    for (const Preset &preset : allPresets())
        QTest::newRow(qPrintable(preset.name)) << preset.text;
}

} // namespace

class CpuPresetTest : public QObject {
    Q_OBJECT

private slots:
    void everyStageAgreesWithOpenCv_data() { addPresetRows(); }
    void everyStageAgreesWithOpenCv();
    void exactPresetsEqualOpenCv_data();
    void exactPresetsEqualOpenCv();
};

void CpuPresetTest::everyStageAgreesWithOpenCv() try {
    QFETCH(QString, text);
    const Picture frame = sceneFor(text, "320x200");
    const Planned planned(text, frame.shape);
    const Result apart =
        runStageByStage(planned, frame, [](const Planned &stage, const Result &result, const Picture &input) {
            Oracle(stage).check(result, input);
        });
    expectContract(planned, Runner(planned, tw_cpu_engine()).run(frame), apart);
}
OR_FAIL

void CpuPresetTest::exactPresetsEqualOpenCv_data() {
    QTest::addColumn<bool>("listsRows");
    QTest::newRow("edges") << false;
    QTest::newRow("document") << false;
    QTest::newRow("inspect") << true;
}

// Both engines list blobs in raster order, so equal tables are equal sets.
void CpuPresetTest::exactPresetsEqualOpenCv() try {
    QFETCH(bool, listsRows);
    const QString text = findPreset(QTest::currentDataTag()).text;
    const Picture frame = sceneFor(text, "1920x1080");
    const Result ours = runOnce(tw_cpu_engine(), text, frame),
                 theirs = runOnce(tw_opencv_engine(), text, frame);
    QVERIFY(cv::countNonZero(theirs.picture.mat) > 0);
    QCOMPARE(!theirs.table.empty(), listsRows);
    expectSame(ours.picture, theirs.picture, {}, ours.subject);
    expectSameTable(ours.table, theirs.table, ours.subject);
}
OR_FAIL

class CudaPresetTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { REQUIRE_GPU(context()); }
    void agreesWithCpu_data() { addPresetRows(); }
    void agreesWithCpu();
};

void CudaPresetTest::agreesWithCpu() try {
    QFETCH(QString, text);
    const Picture frame = sceneFor(text, byDepth("320x200", "1920x1080", "3840x2160"));
    const Planned planned(text, frame.shape);
    expectContract(planned, Runner(planned, tw_cuda_engine()).run(frame, {Placement::Pool}),
                   Runner(planned, tw_cpu_engine()).run(frame));
}
OR_FAIL

TWINFRAME_TEST(CpuPresetTest)
TWINFRAME_TEST(CudaPresetTest)

} // namespace twinframe::test

#include "preset_test.moc"
