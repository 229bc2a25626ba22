#include "main/registry.h"
#include "peers/peers.h"
#include "support/require_engine.h"
#include "support/rig.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace twinframe::test {
namespace {

tw_difference differenceOf(const Picture &a, const Picture &b, double allowance = 0) {
    const tw_image first = a.view(), second = b.view();
    return tw_image_difference(&first, &second, allowance);
}

template <typename Sample>
Picture row(std::initializer_list<Sample> samples, tw_channels channels = TW_GRAY) {
    return {cv::Mat(cv::Mat_<Sample>(samples)).reshape(tw_channel_count(channels), 1), channels};
}

tw_measure_options briefly() {
    tw_measure_options options{};
    options.seconds = 0.01;
    return options;
}

std::vector<tw_measurement> measure(const QString &text, const std::vector<const tw_engine *> &engines,
                                    const tw_measure_options &options = briefly()) {
    const Picture frame = makePicture(shapeOf({640, 480}, TW_U8, TW_RGB), Content::Mixed);
    const tw_image view = frame.view();
    const Planned planned(text, frame.shape);
    std::vector<tw_measurement> measurements(engines.size());
    for (size_t index = 0; index < engines.size(); ++index)
        measurements[index].engine = engines[index];
    must(text, tw_measure, context(), planned.plan(), &view, &options, measurements.data(),
         static_cast<int>(engines.size()));
    return measurements;
}

} // namespace

class MeasureTest : public QObject {
    Q_OBJECT

private slots:
    void summarizes();
    void differenceCountsPixelsPastTheAllowance();
    void differenceGoesAroundTheHueCircle();
    void differenceOfNonFiniteSamples();
    void measuresEachEngine();
    void measuresTheGpuEngines();
    void reportsAnEngineThatDiffers();
    void oneFailingEngineLeavesTheOthers();
    void skipsWhatItIsToldTo();
    void canBeCancelled();
};

void MeasureTest::summarizes() {
    std::vector<double> samples(1001);
    std::iota(samples.rbegin(), samples.rend(), 0);
    const tw_summary many = tw_summarize(samples.data(), 1001);
    QCOMPARE(many.median, 500.0);
    QCOMPARE(many.p99, 990.0);
    QCOMPARE(many.count, 1001);
    QCOMPARE(many.p25, 250.0);
    QCOMPARE(many.p75, 750.0);

    double even[] = {9, 1, 4, 2}, single = 7;
    QCOMPARE(tw_summarize(even, 4).median, 3.0);
    QCOMPARE(tw_summarize(even, 4).p99, 9.0);
    QCOMPARE(tw_summarize(&single, 1).p99, 7.0);
    QCOMPARE(tw_summarize(&single, 0).count, 0);
}

void MeasureTest::differenceCountsPixelsPastTheAllowance() {
    const Picture a = row<ushort>({0, 0, 0, 5, 5, 5, 9, 9, 9, 0, 0, 0}, TW_RGB);
    const Picture b = row<ushort>({0, 0, 0, 4, 6, 5, 9, 9, 9, 0, 65535, 3}, TW_RGB);
    QCOMPARE(differenceOf(a, a).largest, 0.0);
    QCOMPARE(differenceOf(a, b).largest, 65535.0);
    QCOMPARE(differenceOf(a, b).share, 0.5);
    QCOMPARE(differenceOf(a, b, 1).share, 0.25);
}

void MeasureTest::differenceGoesAroundTheHueCircle() {
    QCOMPARE(differenceOf(row<uchar>({179, 9, 9}, TW_HSV), row<uchar>({1, 9, 9}, TW_HSV)).largest, 2.0);
    QCOMPARE(differenceOf(row<uchar>({9, 179, 9}, TW_HSV), row<uchar>({9, 1, 9}, TW_HSV)).largest, 178.0);
    QCOMPARE(differenceOf(row<ushort>({46079, 9, 9}, TW_HSV), row<ushort>({0, 9, 9}, TW_HSV)).largest, 1.0);
}

void MeasureTest::differenceOfNonFiniteSamples() {
    const Picture odd = row<float>({NAN, INFINITY, 0.5F});
    QCOMPARE(differenceOf(odd, row<float>({-NAN, INFINITY, 0.25F})).largest, 0.25);
    QVERIFY(std::isinf(differenceOf(odd, row<float>({0, INFINITY, 0.5F})).largest));
    QVERIFY(std::isinf(differenceOf(odd, row<float>({NAN, -INFINITY, 0.5F})).largest));
}

void MeasureTest::measuresEachEngine() try {
    for (const tw_measurement &measured : measure("gray | gaussian", {tw_cpu_engine(), tw_opencv_engine()})) {
        QCOMPARE(measured.failure.status, TW_OK);
        QCOMPARE(measured.difference.largest, 0.0);
        QVERIFY(measured.first_run_us > 0);
        for (const tw_summary &summary :
             {measured.end_to_end_us, measured.compute_us, measured.stages[1].compute_us})
            QVERIFY(summary.count > 0 && summary.median > 0 && summary.p99 >= summary.median);
    }
}
OR_FAIL

void MeasureTest::measuresTheGpuEngines() try {
    for (const tw_engine *engine : {tw_cuda_engine(), tw_npp_engine()})
        for (const bool pageable : {false, true}) {
            REQUIRE_ENGINE(context(), engine);
            tw_measure_options options = briefly();
            options.pageable = pageable;
            const tw_measurement measured = measure("dilate", {engine}, options)[0];
            QVERIFY2(measured.failure.status == TW_OK, measured.failure.message);
            QCOMPARE(measured.pinned, !pageable);
            QCOMPARE(measured.difference.largest, 0.0);
            QVERIFY(measured.upload_us.median > 0 && measured.compute_us.median > 0 &&
                    measured.download_us.median > 0);
        }
}
OR_FAIL

void MeasureTest::reportsAnEngineThatDiffers() try {
    tw_engine faulty = *tw_opencv_engine();
    faulty.run = [](void *state, const tw_image *input, const tw_image *output, tw_report *report,
                    tw_error *error) {
        const tw_status status = tw_opencv_engine()->run(state, input, output, report, error);
        *static_cast<uchar *>(tw_image_row(output, 479)) ^= 16;
        return status;
    };
    const tw_difference difference = measure("gray", {&faulty})[0].difference;
    QCOMPARE(difference.largest, 16.0);
    QCOMPARE(difference.share, 1.0 / (640 * 480));
}
OR_FAIL

void MeasureTest::oneFailingEngineLeavesTheOthers() try {
    const auto measured = measure("gray | convert | canny", {tw_opencv_engine(), tw_cpu_engine()});
    QCOMPARE(measured[0].failure.status, TW_ERROR_UNSUPPORTED);
    QCOMPARE(measured[0].end_to_end_us.count, 0);
    QVERIFY(measured[1].end_to_end_us.count > 0);
}
OR_FAIL

void MeasureTest::skipsWhatItIsToldTo() try {
    tw_measure_options options = briefly();
    options.skip_end_to_end = options.skip_stages = options.skip_difference = true;
    const tw_measurement measured = measure("gray", {tw_cpu_engine()}, options)[0];
    QVERIFY(measured.compute_us.count > 0);
    QCOMPARE(measured.stages[0].compute_us.count, 0);
    QVERIFY(std::isnan(measured.difference.largest));
}
OR_FAIL

void MeasureTest::canBeCancelled() {
    tw_measure_options options{};
    options.seconds = 1000;
    options.cancelled = [](void *) { return true; };
    QCOMPARE(refusalOf([&] { measure("gray", {tw_cpu_engine()}, options); }).status, TW_CANCELLED);
}

TWINFRAME_TEST(MeasureTest)

} // namespace twinframe::test

#include "measure_test.moc"
