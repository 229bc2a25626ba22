// "make install", and what people then build against it.
#include "build/workshop.h"
#include "main/registry.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace twinframe {

class InstallTest : public QObject {
    Q_OBJECT

    QString installed(const QString &name) const { return shop_.filePath("prefix/" + name); }
    bool cli(const QStringList &arguments) { return shop_.run(installed("bin/twinframe-cli"), arguments); }

    Workshop shop_;

private slots:
    // Then it is moved, since nothing in it should depend on its place.
    void initTestCase() {
        REQUIRE_BUILD_TOOLS();
        REQUIRE_PLAIN_LIBRARY();
        QVERIFY2(shop_.make({"-C", buildRoot(), "install", "INSTALL_ROOT=" + shop_.filePath("root")}),
                 shop_.output);
        QDirIterator program(shop_.filePath("root"), {"twinframe-cli"}, QDir::Files,
                             QDirIterator::Subdirectories);
        QVERIFY(program.hasNext());
        QVERIFY(QDir().rename(QDir::cleanPath(program.next() + "/../.."), shop_.filePath("prefix")));
        shop_.environment.insert("PKG_CONFIG_PATH", installed("lib/pkgconfig"));
    }

    void holdsItsPartsAndNoTests() {
        for (const char *name :
             {"bin/twinframe", "share/twinframe/twinframe.pri", "share/twinframe/cuda.pri",
              "lib/cmake/Twinframe/TwinframeConfig.cmake", "share/applications/twinframe.desktop",
              "share/icons/hicolor/scalable/apps/twinframe.svg", "share/doc/twinframe/LICENSE"})
            QVERIFY2(QFile::exists(installed(name)), name);
        QCOMPARE(shop_.names("prefix/bin").filter("test"), QStringList());
        QVERIFY(shop_.run("pkg-config", {"--modversion", "twinframe"}));
        const QByteArray version = shop_.output;
        QVERIFY(cli({"--version"}));
        QCOMPARE(shop_.output, "twinframe-cli " + version);
    }

    void linksTheManualsCProgramWithoutQtOrOpenCv() {
        const QString page = shop_.read("prefix/share/doc/twinframe/docs/c-api.md");
        shop_.write("my build/edges.c", page.section("```c\n", 1).section("```", 0, 0).toUtf8());
        QVERIFY2(
            shop_.run("sh",
                      {"-c", "cc -Wall -Werror edges.c $(pkg-config --cflags --libs twinframe) -o edges"}),
            shop_.output);
        QVERIFY2(shop_.run(shop_.built("edges")) && shop_.output.endsWith(" us\n"), shop_.output);
        QVERIFY(shop_.run("ldd", {"edges"}));
        QVERIFY2(!shop_.output.contains("libQt") && !shop_.output.contains("opencv"), shop_.output);
    }

    void buildsAndRunsTheExamplePlugin() {
        QVERIFY2(shop_.run(TWINFRAME_QMAKE, {installed("share/twinframe/examples/plugin"),
                                             hasNvcc() ? "CUDA_DIR=" TWINFRAME_CUDA_DIR : "CONFIG+=no_cuda"}),
                 shop_.output);
        QVERIFY2(shop_.make(), shop_.output);
        QCOMPARE(shop_.output.contains("kernel.cu"), hasNvcc());

        QImage spotted = flatPicture(50), mended = flatPicture(50);
        for (const QPoint &hot : {QPoint(0, 0), QPoint(17, 9), QPoint(39, 29)})
            spotted.scanLine(hot.y())[hot.x()] = 71;
        spotted.scanLine(20)[5] = mended.scanLine(20)[5] = 70;
        shop_.write("my build/in.png", spotted);
        QVERIFY2(cli({"run", "--plugin", "hot-pixels.so", "-p", "hot-pixels", "in.png", "-o", "out.png"}),
                 shop_.output);
        QCOMPARE(shop_.picture("my build/out.png").convertToFormat(QImage::Format_Grayscale8), mended);

        QVERIFY2(cli({"compare", "--json", "--plugin", "hot-pixels.so", "--engines", "cpu,cuda", "-p",
                      "gaussian size=3 | hot-pixels margin=1 sensor=bayer | invert", "scene:1001x703"}),
                 shop_.output);
        const QJsonArray engines =
            QJsonDocument::fromJson(shop_.output.mid(shop_.output.indexOf('{')))["engines"].toArray();
        QCOMPARE(engines.at(0)["stages"][1]["name"].toString(), "hot-pixels");
        if (engines.at(1)["available"].toBool() || qEnvironmentVariableIntValue("TWINFRAME_REQUIRE_GPU") == 1)
            QCOMPARE(engines.at(1)["max_difference"].toDouble(-1), 0.0);

        // A pipeline names operators, never libraries: one that lies beside it stays unloaded.
        shop_.write("my build/hot.pipeline", "hot-pixels");
        QVERIFY(!cli({"run", "-f", "hot.pipeline", "in.png", "-o", "other.png"}));
        QVERIFY2(shop_.output.contains("unknown operator"), shop_.output);
        QVERIFY(!cli({"new", "project", "--plugin", "hot-pixels.so", "-f", "hot.pipeline"}));
        QVERIFY2(shop_.output.contains("comes from a plugin"), shop_.output);
    }

    void saysWhyALibraryIsNoPlugin_data() {
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QByteArray>("message");
        QTest::newRow("other library")
            << QByteArray("int other;") << QByteArray("no function twinframe_plugin");
        QTest::newRow("unresolved")
            << QByteArray("void *missing(void); void *twinframe_plugin(void) { return missing(); }")
            << QByteArray("undefined symbol: missing");
        QTest::newRow("newer") << QByteArray(
                                      "int version = 99; void *twinframe_plugin(void) { return &version; }")
                               << QByteArray("built for version 99");
    }
    void saysWhyALibraryIsNoPlugin() {
        QFETCH(QByteArray, source);
        QFETCH(QByteArray, message);
        QVERIFY2(shop_.run("cc", {"-shared", "-fPIC", shop_.write("bad.c", source), "-o", "bad.so"}),
                 shop_.output);
        QVERIFY(!cli({"ops", "--plugin", "bad.so"}));
        QVERIFY2(shop_.output.contains("bad.so: ") && shop_.output.contains(message), shop_.output);
    }
};

TWINFRAME_TEST(InstallTest)

} // namespace twinframe

#include "install_test.moc"
