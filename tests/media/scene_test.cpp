#include "main/registry.h"
#include "media/mat_view.h"
#include "media/media_fixture.h"

#include <QTest>

#include <opencv2/imgproc.hpp>

namespace twinframe {

class SceneTest : public MediaFixture {
    Q_OBJECT

private slots:
    void playsItsFramesInOrderAndBySeek() {
        const auto scene = open("scene:97x55");
        QCOMPARE(describeShape(scene->info().shape), "97x55 u8 RGB");
        QCOMPARE(scene->info().frameCount.value(), 300);
        std::vector<Samples> frames;
        while (const auto next = scene->next()) {
            QCOMPARE(next->number, qint64(frames.size()));
            QCOMPARE(next->seconds, static_cast<double>(frames.size()) / 60);
            frames.push_back(samplesOf(next->frame.image()));
        }
        QCOMPARE(frames.size(), size_t{300});
        QVERIFY(samplesOf(read("scene:97x55", 211).image()) == frames[211]);
        QVERIFY(largestDifference(frames[0], frames[10]) > 100);
        VERIFY_MENTIONS(mediaFailure([&] { scene->seek(300); }), "the last is frame 299");
    }

    void hasAnySize_data() {
        QTest::addColumn<QString>("size");
        for (const char *size : {"1x1", "2x1", "1x700", "3x100000", "5000x2", "65x63"})
            QTest::newRow(size) << size;
    }
    void hasAnySize() {
        QFETCH(QString, size);
        QCOMPARE(describeShape(read("scene:" + size, 299).shape()), size + " u8 RGB");
        QCOMPARE(describeShape(read("scene:" + size + ":bayer", 1).shape()),
                 size + " u16 " + tw_channels_name(TW_GRAY));
    }

    void rawFormIsTheMosaicInLinearLight() {
        const Frame color = read("scene:1101x40", 77), raw = read("scene:1101x40:bayer", 77);
        const cv::Mat rgb = matView(color.image()), mosaic = matView(raw.image());
        for (int y = 0; y < rgb.rows; ++y)
            for (int x = 0; x < rgb.cols; ++x) {
                const double level = rgb.at<cv::Vec3b>(y, x)[x % 2 + y % 2] / 255.0;
                QCOMPARE(long{mosaic.at<quint16>(y, x)},
                         std::lround(256 + (4095 - 256) * std::pow(level, 2.2)));
            }
    }

    void fixedPartStaysAndHasCopies_data() {
        QTest::addColumn<QString>("name");
        for (const char *name : {"scene:320x240", "scene:641x481", "scene:1280x720"})
            QTest::newRow(name) << name;
    }
    void fixedPartStaysAndHasCopies() {
        QFETCH(QString, name);
        const Frame first = read(name), later = read(name, 130);
        cv::Mat scores, peaks;
        cv::matchTemplate(matView(later.image()), matView(first.image())(cv::Rect(32, 32, 64, 64)), scores,
                          cv::TM_CCOEFF_NORMED);
        QVERIFY(scores.at<float>(32, 32) > 0.98);
        const int places = cv::connectedComponents(scores > 0.9, peaks) - 1;
        QCOMPARE(places, 3);
    }

    void refusesOtherNames() {
        for (const char *name : {"scene:", "scene:640", "scene:640x480:raw", "scene:-4x4", "scene:4x4\n"})
            VERIFY_MENTIONS(readFailure(name), "scene:1920x1080");
        for (const char *name : {"scene:0x4", "scene:900000x900000"})
            VERIFY_MENTIONS(mediaFailure([&] { open(name); }), name);
    }
};

TWINFRAME_TEST(SceneTest)

} // namespace twinframe

#include "scene_test.moc"
