#ifdef __linux__
#include "main/registry.h"
#include "media/cameras.h"
#include "media/fake_camera.h"
#include "media/media_fixture.h"

#include <QTest>

namespace twinframe {

class CameraTest : public MediaFixture {
    Q_OBJECT

private slots:
    void givesEachFrameWithItsTimeAndLetsGo() {
        FakeCamera camera;
        auto source = openTyped(camera.name());
        QVERIFY(source->info().live && camera.isStreaming());
        QCOMPARE(describeShape(source->info().shape), "64x48 u8 RGB");
        QCOMPARE(source->info().frameRate, 50);
        for (int number = 0; number < 20; ++number) {
            const SourceFrame next = source->next().value();
            QCOMPARE(next.number, number);
            QCOMPARE(1 + next.seconds, 1 + number / 50.0);
            QVERIFY(largestDifference(samplesOf(next.frame.image()), Samples(64 * 48 * 3, 10 * number)) <= 3);
        }
        source.reset();
        QVERIFY(!camera.isStreaming());
    }

    void takesASize() {
        const FakeCamera camera;
        QCOMPARE(describeShape(openTyped(camera.name() + ":160x120")->info().shape), "160x120 u8 RGB");
    }

    void reportsBeingUnplugged() {
        FakeCamera camera;
        const auto source = openTyped(camera.name());
        camera.state = FakeCamera::Unplugged;
        QVERIFY(source->next());
        VERIFY_MENTIONS(mediaFailure([&] { source->next(); }), "the connection broke off: No such device");
    }

    void aStallCanBeCancelled() {
        FakeCamera camera;
        int asked = 0;
        const auto source =
            openTyped(camera.name(), [&] { return camera.state == FakeCamera::Stalled && ++asked > 3; });
        QVERIFY(source->next());
        camera.state = FakeCamera::Stalled;
        VERIFY_MENTIONS(mediaFailure([&] { source->next(); }), "interrupted");
    }

    void namesWhyItCannotBeOpened() {
        FakeCamera camera;
        VERIFY_MENTIONS(readFailure(camera.name()), "only when you type or choose it");
        camera.state = FakeCamera::Busy;
        VERIFY_MENTIONS(mediaFailure([&] { openTyped(camera.name()); }), "busy");
        VERIFY_MENTIONS(mediaFailure([&] { openTyped("camera:" + path("gone")); }), "no such camera");
        VERIFY_MENTIONS(mediaFailure([&] { openTyped("camera:front"); }), "named like camera:0");
    }

    void listsOnlyWhatIsPluggedIn() {
        for (const Camera &camera : listCameras())
            QVERIFY(QFile::exists("/dev/video" + camera.name.section(':', 1)));
    }
};

TWINFRAME_TEST(CameraTest)

} // namespace twinframe

#include "camera_test.moc"
#endif
