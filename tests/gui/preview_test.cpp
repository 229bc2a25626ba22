#include "gui/editor/slider_scale.h"
#include "gui/viewer/preview.h"
#include "jobs/handles.h"
#include "main/registry.h"

#include <QTest>

#include <limits>

using namespace twinframe;

class PreviewTest : public QObject {
    Q_OBJECT

    template <typename Sample>
    static tw_image rowOf(std::vector<Sample> &samples, tw_type type, tw_channels channels,
                          bool planar = false) {
        const tw_shape shape{int(samples.size()) / tw_channel_count(channels), 1, type, channels, planar};
        return {samples.data(), tw_shape_row_bytes(shape), shape, TW_HOST};
    }

    // One row of pixels, at its own size.
    template <typename Sample>
    static QImage preview(std::vector<Sample> samples, tw_type type, tw_channels channels,
                          bool planar = false) {
        const tw_image image = rowOf(samples, type, channels, planar);
        const QSize size(image.shape.width, 1);
        return makePreview(image, {{}, size}, size, rangeFor(image, true));
    }

private slots:
    void bytesKeepTheirValuesAndOrder() {
        QCOMPARE(preview<quint8>({10, 20, 30}, TW_U8, TW_BGR).pixel(0, 0), qRgb(30, 20, 10));
        QCOMPARE(preview<quint8>({10, 20, 30, 255}, TW_U8, TW_BGRA).pixel(0, 0), qRgb(30, 20, 10));
    }

    void twelveBitsAreNotBlackBesideOpaqueAlpha() {
        QCOMPARE(preview<quint16>({256, 256, 4095, 65535}, TW_U16, TW_RGBA).pixel(0, 0),
                 qRgba(0, 0, 255, 255));
    }

    void theRangePassesOverNanAndInfinity() {
        using Limits = std::numeric_limits<float>;
        const QImage shown =
            preview<float>({Limits::quiet_NaN(), -1, 3, Limits::infinity(), 0}, TW_F32, TW_GRAY);
        QCOMPARE(qGray(shown.pixel(0, 0)), 0);
        QCOMPARE(qGray(shown.pixel(1, 0)), 0);
        QCOMPARE(qGray(shown.pixel(2, 0)), 255);
        QCOMPARE(qGray(shown.pixel(4, 0)), 64);
    }

    void aFlatImageKeepsItsBrightness() {
        QCOMPARE(qGray(preview<float>({0.2F, 0.2F}, TW_F32, TW_GRAY).pixel(0, 0)), 51);
    }

    void aTensorsPlanesBecomeColours() {
        const QImage shown = preview<float>({1, 0, 0, 0, 0, 1}, TW_F32, TW_RGB, true);
        QCOMPARE(shown.pixel(0, 0), qRgb(255, 0, 0));
        QCOMPARE(shown.pixel(1, 0), qRgb(0, 0, 255));
    }

    void shrinkingAveragesTheRegionByArea() {
        std::vector<quint8> samples{255, 255, 255, 255, 255, 0, 90, 180, 255, 0, 90, 180, 255, 30, 120, 210};
        const tw_image image{samples.data(), 4, {4, 4, TW_U8, TW_GRAY, false}, TW_HOST};
        const QImage shown = makePreview(image, {1, 1, 3, 3}, {2, 2}, rangeFor(image, true));
        QCOMPARE(qGray(shown.pixel(0, 0)), 30);
        QCOMPARE(qGray(shown.pixel(1, 0)), 150);
        QCOMPARE(qGray(shown.pixel(1, 1)), 170);
    }

    void aLoneDifferenceSurvivesShrinking() {
        std::vector<quint16> first(1000, 500), second = first;
        second[777] += 1;
        const tw_image a = rowOf(first, TW_U16, TW_GRAY), b = rowOf(second, TW_U16, TW_GRAY);
        QImage shown = makePreview(a, {0, 0, 1000, 1}, {10, 1}, rangeFor(a, true));
        markDifferences(shown, a, b, {0, 0, 1000, 1}, 1);
        for (int x = 0; x < 10; ++x)
            QCOMPARE(shown.pixel(x, 0) == heatColour(1), x == 7);
    }

    void theProbeGivesTrueValues() {
        std::vector<quint16> deep{1, 2, 3, 4095, 256, 65535};
        QCOMPARE(describePixel(rowOf(deep, TW_U16, TW_BGR), {1, 0}), "R 65535  G 256  B 4095");
        std::vector<float> fine{0.1F, 1.0000001F};
        QCOMPARE(describePixel(rowOf(fine, TW_F32, TW_GRAY), {0, 0}), "0.1");
        QCOMPARE(describePixel(rowOf(fine, TW_F32, TW_GRAY), {1, 0}), "1.0000001");
    }

    void theHistogramCountsEachColour() {
        std::vector<quint8> samples{10, 20, 30, 0, 10, 255, 0, 0};
        const tw_image image = rowOf(samples, TW_U8, TW_BGRA);
        display_histogram histogram;
        display_count(&image, {0, 255}, 1, &histogram);
        QCOMPARE(histogram.counts[2][10], 2U);
        QCOMPARE(histogram.counts[1][255], 1U);
        QCOMPARE(histogram.counts[0][30], 1U);
        QCOMPARE(histogram.mean, 325.0 / 6);
    }

    void everySliderGivesOnlyValuesThatItsParameterTakes() {
        const ContextHandle context = makeContext();
        for (int index = 0; index < tw_operator_count(context.get()); ++index) {
            for (const tw_parameter *one = tw_operator_at(context.get(), index)->parameters; one->name;
                 ++one) {
                for (const tw_type type : {TW_U8, TW_U16, TW_F32}) {
                    if (one->type != TW_INTEGER && one->type != TW_REAL)
                        continue;
                    const SliderScale scale(*one, {640, 480, type, TW_GRAY, false}, std::max(one->min, 0.0));
                    QVERIFY2(scale.lastPosition() > 0, one->name);
                    for (const int position : {0, 1, scale.lastPosition()}) {
                        const double value = scale.textAt(position).toDouble();
                        QVERIFY2(value >= one->min && value <= one->max, one->name);
                        QVERIFY2(!one->odd || int(value) % 2 == 1, one->name);
                        QCOMPARE(scale.positionOf(value), position);
                    }
                }
            }
        }
    }
};

TWINFRAME_TEST(PreviewTest)
#include "preview_test.moc"
