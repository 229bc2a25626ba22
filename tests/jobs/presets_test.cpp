#include "jobs/first_frame.h"
#include "jobs/formatting.h"
#include "jobs/presets.h"
#include "jobs/processor.h"
#include "main/registry.h"
#include "media/mat_view.h"

#include <QTest>

#include <opencv2/core.hpp>

using namespace twinframe;

class PresetsTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();

    Result run(const QString &text, const Frame &input) const {
        return Processor(context_.get(), Pipeline::load(context_.get(), {text, {}}), {tw_cpu_engine()}, {})
            .run(input);
    }

    Result runOnScene(const QString &preset, const QString &scene = "scene:640x480") const {
        const QString text = findPreset(preset).text;
        return run(text, firstFrame(context_.get(), suitedInput(text, scene)));
    }

private slots:
    void runsOnTheScene_data() {
        QTest::addColumn<QString>("shape");
        QTest::newRow("camera-raw") << "160x120 RGB u16";
        QTest::newRow("deep-denoise") << "160x120 RGB u8";
        QTest::newRow("denoise") << "160x120 RGB u8";
        QTest::newRow("document") << "160x120 gray u8";
        QTest::newRow("edges") << "160x120 gray u8";
        QTest::newRow("find-part") << "97x57 gray f32";
        QTest::newRow("gauge") << "160x120 RGB u8";
        QTest::newRow("inspect") << "160x120 gray u8";
        QTest::newRow("network-input") << "1x3x640x640 tensor f32";
    }
    void runsOnTheScene() {
        QFETCH(QString, shape);
        QCOMPARE(formatShape(runOnScene(QTest::currentDataTag(), "scene:160x120").frame.shape()), shape);
    }

    void runsOnGrayAndSixteenBitPictures() {
        const Frame scene = firstFrame(context_.get(), "scene:128x112");
        for (const char *form : {"gray", "convert type=u16 scale=257"}) {
            const Frame input = run(form, scene).frame;
            for (const Preset &preset : allPresets())
                if (preset.name != "camera-raw")
                    QVERIFY2(run(preset.text, input).frame, qPrintable(preset.name));
        }
    }

    void depthDoesNotChangeTheResult_data() {
        QTest::addColumn<QString>("preset");
        QTest::addColumn<QString>("deepening");
        for (const char *preset : {"edges", "document", "denoise", "deep-denoise", "network-input"})
            for (const char *deepening : {"type=u16 scale=257", "type=f32 scale=0.003921569"})
                QTest::addRow("%s, %s", preset, deepening) << preset << deepening;
    }
    void depthDoesNotChangeTheResult() {
        QFETCH(QString, preset);
        QFETCH(QString, deepening);
        const Frame scene = firstFrame(context_.get(), "scene:160x120");
        const auto fractions = [&](const Frame &input) {
            const Frame result = run(findPreset(preset).text, input).frame;
            cv::Mat scaled;
            matView(result.image()).convertTo(scaled, CV_64F, 1 / tw_type_full_scale(result.shape().type));
            return scaled.reshape(1);
        };
        const cv::Mat bytes = fractions(scene), deep = fractions(run("convert " + deepening, scene).frame);
        // Eight bits round between stages, which tips a few thresholds.
        QVERIFY(cv::countNonZero(cv::abs(bytes - deep) > 2.5 / 255) < 0.01 * double(bytes.total()));
    }

    void inspectFindsDefects() { QVERIFY(runOnScene("inspect").table.rowCount() > 0); }

    void findPartFindsThePartAndItsCopies() {
        const Table table = runOnScene("find-part").table;
        QVERIFY(table.rowCount() > 1);
        QVERIFY(table.csvRows().contains("32,32,64,64,"));
    }

    void cameraRawKeepsMoreThanEightBits() {
        const Frame frame = runOnScene("camera-raw").frame;
        QSet<quint16> levels;
        for (int y = 0; y < frame.shape().height; ++y) {
            const auto *row = static_cast<const quint16 *>(tw_image_row(&frame.image(), y));
            levels += QSet<quint16>(row, row + 3 * frame.shape().width);
        }
        QVERIFY(levels.size() > 4096);
    }

    void sceneFollowsThePipeline() {
        QCOMPARE(suitedInput("levels | Demosaic", "scene:64x48"), "scene:64x48:bayer");
        QCOMPARE(suitedInput("gray # | demosaic", "scene:64x48:bayer"), "scene:64x48");
        QCOMPARE(suitedInput("demosaic", "photo.png"), "photo.png");
    }
};

TWINFRAME_TEST(PresetsTest)
#include "presets_test.moc"
