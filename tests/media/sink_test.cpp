#include "main/registry.h"
#include "media/media_fixture.h"

#include <QImage>
#include <QScopeGuard>
#include <QTest>

#include <cmath>

#ifdef Q_OS_UNIX
#include <csignal>
#include <sys/resource.h>
#endif

namespace twinframe {

class SinkTest : public MediaFixture {
    Q_OBJECT

    Samples roundTrip(const QString &name, tw_shape shape, const Samples &samples) const {
        return samplesOf(read(write(name, frameOf(shape, samples))).image());
    }

private slots:
    void init() {
        for (const QString &name : filesInFolder())
            QFile::remove(path(name));
    }

    void keepsDepthAndAlpha_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("type");
        QTest::addColumn<int>("channels");
        const auto add = [](const char *name, std::initializer_list<tw_type> types,
                            std::initializer_list<tw_channels> all = {TW_GRAY, TW_RGB, TW_RGBA}) {
            for (const tw_type type : types)
                for (const tw_channels channels : all)
                    QTest::addRow("%s %s %s", name, tw_type_name(type), tw_channels_name(channels))
                        << name << int{type} << int{channels};
        };
        add("a.png", {TW_U8, TW_U16});
        add("a.TIF", {TW_U8, TW_U16, TW_F32});
        add("a.exr", {TW_F32});
        add("a.bmp", {TW_U8});
        add("a.webp", {TW_U8}, {TW_RGB});
        add("a.pgm", {TW_U8, TW_U16}, {TW_GRAY});
        add("a.ppm", {TW_U8, TW_U16}, {TW_RGB});
        add("a.avi", {TW_U8, TW_U16});
        add("a.mkv", {TW_U16});
        add("a.mov", {TW_U8, TW_U16}, {TW_RGBA});
    }
    void keepsDepthAndAlpha() {
        QFETCH(QString, name);
        QFETCH(int, type);
        QFETCH(int, channels);
        for (const int width : {1, 21, 64}) {
            const Frame frame = noiseFrame({width, 35, tw_type(type), tw_channels(channels), false});
            const Frame back = read(write(name, frame));
            QCOMPARE(describeShape(back.shape()), describeShape(frame.shape()));
            QCOMPARE(largestDifference(samplesOf(back.image()), samplesOf(frame.image())), 0.0);
        }
    }

    void writesBlueFirstImagesInTheirColors() {
        const Frame frame = frameOf({1, 1, TW_U8, TW_BGRA, false}, {10, 20, 30, 40});
        QCOMPARE(QImage(write("a.png", frame)).pixel(0, 0), qRgba(30, 20, 10, 40));
        QCOMPARE(QImage(write("a.ppm", frame)).pixel(0, 0), qRgb(30, 20, 10));
    }

    void scalesAndNeverClips() {
        QCOMPARE(roundTrip("a.jpg", {1, 1, TW_U16, TW_GRAY, false}, {20000}), Samples{78});
        QCOMPARE(roundTrip("a.exr", {2, 1, TW_U8, TW_GRAY, false}, {0, 255}), (Samples{0, 1}));
        const tw_shape floats{4, 1, TW_F32, TW_GRAY, false};
        QCOMPARE(roundTrip("a.png", floats, {0.2, 0.4, NAN, INFINITY}), (Samples{13107, 26214, 0, 65535}));
        QCOMPARE(roundTrip("a.png", floats, {0, 51, 102, 255}), (Samples{0, 13107, 26214, 65535}));
        QCOMPARE(roundTrip("a.bmp", floats, {-4, -1, 0, 1}), (Samples{0, 153, 204, 255}));
    }

    void writesArrays() {
        const auto check = [&](tw_shape shape, const char *type, const char *dimensions, const char *data) {
            const QByteArray file = contentsOf(write("a.npy", frameOf(shape, {1, 2, 3})));
            const QString header =
                QString("{'descr': '%1', 'fortran_order': False, 'shape': (%2), }").arg(type, dimensions);
            QCOMPARE(file, QByteArray("\x93NUMPY\x01\x00\x76\x00", 10) +
                               header.toLatin1().leftJustified(117) + '\n' + QByteArray::fromHex(data));
        };
        check({3, 2, TW_U8, TW_GRAY, false}, "|u1", "2, 3", "010203 010203");
        check({1, 2, TW_U16, TW_BGR, false}, "<u2", "2, 1, 3", "030002000100 030002000100");
        check({1, 1, TW_F32, TW_BGR, true}, "<f4", "1, 3, 1, 1", "0000803f 00000040 00004040");
    }

    void refusesWhatAFormatCannotHold() {
        const Frame tensor = noiseFrame({2, 2, TW_F32, TW_RGB, true}),
                    color = noiseFrame({2, 2, TW_U8, TW_RGB, false});
        VERIFY_MENTIONS(mediaFailure([&] { write("a.png", tensor); }), ".npy");
        VERIFY_MENTIONS(mediaFailure([&] { write("a.mp4", tensor); }), ".npy");
        VERIFY_MENTIONS(mediaFailure([&] { write("a.pgm", color); }), "only gray");
        VERIFY_MENTIONS(mediaFailure([&] { write("a.doc", color); }), ".png");
        VERIFY_MENTIONS(mediaFailure([&] { write("nowhere/a.png", color); }), "folder does not exist");
        VERIFY_MENTIONS(mediaFailure([&] { write("a.jpg", noiseFrame({70000, 1, TW_U8, TW_GRAY, false})); }),
                        "65500");
        QCOMPARE(filesInFolder(), QStringList());
    }

    void replacesOnlyWhenAllowedAndNeverTheInput() {
        const Frame frame = noiseFrame({2, 2, TW_U8, TW_RGB, false});
        const auto late = Sink::open(path("a.png"), Overwrite::Refuse);
        late->write(frame.image(), 0);
        const QString target = save("a.png", "old");
        VERIFY_MENTIONS(mediaFailure([&] { late->finish(); }), "already exists");
        VERIFY_MENTIONS(mediaFailure([&] { Sink::open(target, Overwrite::Refuse); }), "already exists");
        SourceInfo origin;
        origin.name = path("./a.png");
        VERIFY_MENTIONS(mediaFailure([&] { Sink::open(target, Overwrite::Allow, origin); }), "is the input");
        QCOMPARE(contentsOf(target), "old");
        QCOMPARE(samplesOf(read(write("a.png", frame)).image()), samplesOf(frame.image()));
    }

    void keepsTheOldFileUnlessFinished_data() {
        QTest::addColumn<QString>("name");
        for (const char *name : {"a.png", "a.jpg", "a.tif", "a.bmp", "a.npy", "a.mp4", "a.mkv"})
            QTest::newRow(name) << name;
    }
    void keepsTheOldFileUnlessFinished() {
        QFETCH(QString, name);
        const QString target = save(name, "old");
        const Frame frame = noiseFrame({64, 64, TW_U8, TW_RGB, false});
        Sink::open(target, Overwrite::Allow)->write(frame.image(), 0);
#ifdef Q_OS_UNIX
        // A limit on file size fails writes as a full disk does.
        const QString failure = mediaFailure([&] {
            rlimit usual{};
            getrlimit(RLIMIT_FSIZE, &usual);
            const rlimit tight{1000, usual.rlim_max};
            std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &tight);
            const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });
            write(name, frame);
        });
        VERIFY_MENTIONS(failure, name + ": cannot be written: ");
#endif
        QCOMPARE(contentsOf(target), "old");
        QCOMPARE(filesInFolder(), QStringList{name});
    }
};

TWINFRAME_TEST(SinkTest)

} // namespace twinframe

#include "sink_test.moc"
