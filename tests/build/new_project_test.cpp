// Builds and runs what "twinframe-cli new" writes.
#include "build/workshop.h"
#include "main/registry.h"

#include <QXmlStreamReader>

namespace twinframe {

class NewProjectTest : public QObject {
    Q_OBJECT

    static bool writeProject(Workshop &shop, const QStringList &options) {
        return shop.run(buildRoot() + "/bin/twinframe-cli",
                        QStringList{"new", shop.filePath("my project")} + options);
    }

private slots:
    void initTestCase() { REQUIRE_BUILD_TOOLS(); }

    void buildsAndPassesItsOwnTest_data() {
        QTest::addColumn<QString>("buildSystem");
        QTest::addColumn<bool>("hasPipeline");
        for (const char *buildSystem : {"qmake", "cmake"}) {
            QTest::addRow("kernel, %s", buildSystem) << buildSystem << false;
            QTest::addRow("pipeline, %s", buildSystem) << buildSystem << true;
        }
    }
    void buildsAndPassesItsOwnTest() {
        QFETCH(QString, buildSystem);
        QFETCH(bool, hasPipeline);
        Workshop shop;
        QStringList options{"--build-system", buildSystem};
        if (hasPipeline) {
            REQUIRE_PLAIN_LIBRARY();
            shop.write("from/dark.png", flatPicture(9));
            options << "-f" << shop.write("from/it.pipeline", "subtract with=\"dark.png\" | gaussian");
        } else {
            REQUIRE_NVCC();
        }
        QVERIFY2(writeProject(shop, options), shop.output);
        QVERIFY(QDir(shop.filePath("from")).removeRecursively());

        if (buildSystem == "cmake") {
            REQUIRE_CMAKE();
            shop.environment.insert("CUDACXX", TWINFRAME_CUDA_DIR "/bin/nvcc");
            QVERIFY2(shop.run("cmake", {"-G", "Unix Makefiles", "../my project"}), shop.output);
        } else {
            shop.environment.insert("CUDA_DIR", hasPipeline ? "" : TWINFRAME_CUDA_DIR);
            QVERIFY2(shop.run(TWINFRAME_QMAKE, {"../my project/project.pro"}), shop.output);
        }
        QVERIFY2(shop.make(), shop.output);
        QVERIFY(QFileInfo(shop.built("viewer")).isExecutable());
        if (qEnvironmentVariableIntValue("TWINFRAME_REQUIRE_GPU") == 1)
            shop.environment.insert("REQUIRE_GPU", "1");
        QVERIFY2(shop.run(shop.built("viewer-test")), shop.output);
        QVERIFY2(shop.output.startsWith("ok") && shop.output.contains("the GPU agrees"), shop.output);
    }

    void leadsToVisualStudio() {
        REQUIRE_NVCC();
        Workshop shop;
        QVERIFY2(writeProject(shop, {}), shop.output);
        shop.pretendMsvc();
        shop.environment.insert("CUDA_DIR", TWINFRAME_CUDA_DIR);
        QVERIFY2(shop.run(TWINFRAME_QMAKE,
                          {"-spec", "win32-msvc", "-tp", "vc", "-r", "../my project/project.pro"}),
                 shop.output);
        QVERIFY(shop.read("my build/project.sln").contains("viewer.vcxproj"));
        QVERIFY(shop.read("my build/viewer.vcxproj").contains("sharpen_gpu.cu\""));

        QXmlStreamReader sheet(shop.read("my project/cuda.props"));
        while (!sheet.atEnd())
            sheet.readNext();
        QVERIFY2(!sheet.hasError(), qPrintable(sheet.errorString()));
    }
};

TWINFRAME_TEST(NewProjectTest)

} // namespace twinframe

#include "new_project_test.moc"
