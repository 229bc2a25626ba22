#include "gui/preview.h"
#include "main/registry.h"

#include <QTest>

#include <limits>

using namespace twinframe;

class PreviewTest : public QObject {
    Q_OBJECT

    // One row of pixels, at its own size.
    template <typename Sample>
    static Preview preview(std::vector<Sample> samples, tw_type type, tw_channels channels,
                           bool planar = false) {
        const tw_shape shape{int(samples.size()) / tw_channel_count(channels), 1, type, channels, planar};
        return makePreview({samples.data(), tw_shape_row_bytes(shape), shape, TW_HOST}, {shape.width, 1});
    }

private slots:
    void bytesKeepTheirValuesAndOrder() {
        const Preview shown = preview<quint8>({10, 20, 30}, TW_U8, TW_BGR);
        QCOMPARE(shown.picture.pixel(0, 0), qRgb(30, 20, 10));
        QVERIFY(!shown.range);
    }

    void twelveBitsAreNotBlackBesideOpaqueAlpha() {
        const Preview shown = preview<quint16>({256, 256, 4095, 65535}, TW_U16, TW_RGBA);
        QCOMPARE(shown.picture.pixel(0, 0), qRgba(0, 0, 255, 255));
        QCOMPARE(shown.range.value_or(DisplayRange()).white, 4095);
    }

    void theRangePassesOverNanAndInfinity() {
        using Limits = std::numeric_limits<float>;
        const Preview shown =
            preview<float>({Limits::quiet_NaN(), -1, 3, Limits::infinity(), 0}, TW_F32, TW_GRAY);
        QCOMPARE(qGray(shown.picture.pixel(1, 0)), 0);
        QCOMPARE(qGray(shown.picture.pixel(2, 0)), 255);
        QCOMPARE(qGray(shown.picture.pixel(4, 0)), 64);
    }

    void aFlatImageKeepsItsBrightness() {
        QCOMPARE(qGray(preview<float>({0.2F, 0.2F}, TW_F32, TW_GRAY).picture.pixel(0, 0)), 51);
    }

    void aTensorsPlanesBecomeColours() {
        const Preview shown = preview<float>({1, 0, 0, 0, 0, 1}, TW_F32, TW_RGB, true);
        QCOMPARE(shown.picture.pixel(0, 0), qRgb(255, 0, 0));
        QCOMPARE(shown.picture.pixel(1, 0), qRgb(0, 0, 255));
    }

    void aThinImageKeepsOnePixel() {
        std::vector<quint8> samples(300000, 90);
        const QImage picture =
            makePreview({samples.data(), 3, {3, 100000, TW_U8, TW_GRAY, false}, TW_HOST}, {400, 300}).picture;
        QCOMPARE(picture.size(), QSize(1, 300));
        QCOMPARE(qGray(picture.pixel(0, 150)), 90);
    }
};

TWINFRAME_TEST(PreviewTest)
#include "preview_test.moc"
