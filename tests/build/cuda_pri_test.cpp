// Builds small projects that know nothing of Twinframe but cuda.pri.
#include "build/workshop.h"
#include "main/registry.h"

#include <optional>

namespace twinframe {
namespace {

const char cudaPri[] = TWINFRAME_SOURCE_DIR "/qmake/cuda.pri";
const char printsAnswer[] =
    "#include <cstdio>\nint answer();\nint main() { std::printf(\"%d\", answer()); }\n";

} // namespace

class CudaPriTest : public QObject {
    Q_OBJECT

    QString sourcePath(const QString &name) const { return shop_->filePath("my sources/deeper/" + name); }
    void save(const QString &name, const QByteArray &text) const {
        shop_->write("my sources/deeper/" + name, text);
    }
    QString contentsOf(const QString &built) const { return shop_->read("my build/" + built); }

    void saveProject(const QByteArray &before, const QByteArray &after = {},
                     const QString &name = "app.pro") const {
        save(name, "CONFIG -= qt\n" + before + "\ninclude(cuda.pri)\n" + after + "\n");
    }

    bool qmake(const QStringList &settings = {}) {
        return shop_->run(TWINFRAME_QMAKE,
                          QStringList{sourcePath("app.pro"), "CUDA_DIR=" + toolkit_} + settings);
    }
    // What the built program prints, or else what went wrong.
    QByteArray answer() {
        if (shop_->make())
            shop_->run(shop_->built("app"));
        return shop_->output;
    }

    void putFirstOnPath(const QString &folder) {
        shop_->environment.insert("PATH", shop_->filePath(folder) + ':' + shop_->environment.value("PATH"));
    }

    std::optional<Workshop> shop_;
    QString toolkit_;

private slots:
    void initTestCase() {
        REQUIRE_BUILD_TOOLS();
        REQUIRE_NVCC();
    }

    void init() {
        shop_.emplace();
        save("main.cpp", printsAnswer);
        QVERIFY(QFile::copy(cudaPri, sourcePath("cuda.pri")));
        toolkit_ = TWINFRAME_CUDA_DIR;
    }

    void buildsAndRebuildsWhatAHeaderChanges() {
        toolkit_ = shop_->filePath("my toolkit");
        QVERIFY(QFile::link(TWINFRAME_CUDA_DIR, toolkit_));
        save("a/k.cu", "__global__ void a() {}\nint tens();\nint answer() { return tens() + ONES; }\n");
        save("my headers/tens.h", "#define TENS 20\n");
        save("b/k.cu", "__global__ void b() {}\nint tens() { return 10; }\n");
        saveProject(
            "CUDA_SOURCES += a/k.cu",
            "SOURCES += main.cpp\nCUDA_SOURCES += b/k.cu\nDEFINES += ONES=1\nINCLUDEPATH += \"my headers\"");
        QVERIFY2(qmake(), shop_->output);
        QCOMPARE(answer(), "11");

        // qmake never sees this include.
        save("b/k.cu", "#include \"tens.h\"\nint tens() { return TENS; }\n");
        QCOMPARE(answer(), "21");
        save("my headers/tens.h", "#define TENS 30\n");
        QCOMPARE(answer(), "31");
        QVERIFY(qmake() && shop_->make());
        QVERIFY2(!shop_->output.contains("nvcc"), shop_->output);

        save("my headers/tens.h", "#define TENS undeclared\n");
        QVERIFY(!shop_->make());
        QVERIFY2(shop_->output.contains("undeclared"), shop_->output);
    }

    void linksDeviceCallsAcrossFilesOfAStaticLibrary() {
        save("callee.cu", "__device__ int callee() { return 1; }\n");
        save("caller.cu", "__device__ int callee();\n__global__ void caller(int *out) { *out = "
                          "callee(); }\nint answer() { return 7; }\n");
        save("shared.cpp", "int answer();\nint shared() { return answer(); }\n");
        save("app.pro",
             "TEMPLATE = subdirs\nCONFIG += ordered\nSUBDIRS = kernels.pro program.pro shared.pro\n");
        saveProject("TEMPLATE = lib\nCONFIG += staticlib cuda_separable\nCUDA_SOURCES = callee.cu caller.cu",
                    {}, "kernels.pro");
        saveProject("TARGET = app\nSOURCES = main.cpp\nQMAKE_CXXFLAGS += -fPIE\nQMAKE_LFLAGS += -pie\nLIBS "
                    "+= libkernels.a",
                    {}, "program.pro");
        saveProject(
            "TEMPLATE = lib\nSOURCES = shared.cpp\nQMAKE_LFLAGS += -Wl,--no-undefined\nLIBS += libkernels.a",
            {}, "shared.pro");
        QVERIFY2(qmake(), shop_->output);
        QCOMPARE(answer(), "7");
    }

    void appliesItsSettingsAndRebuildsWhenTheyChange() {
        save("k.cu", "#include <cuda_runtime.h>\n__global__ void k(float *x) { *x = sinf(*x); }\n"
                     "int answer() { cudaGetLastError(); return EARLY + LATE; }\n");
        const QByteArray settings = "SOURCES += main.cpp\nCUDA_SOURCES += k.cu\nCUDA_FLAGS += -DEARLY=40\n"
                                    "CONFIG += cuda_shared_runtime cuda_fast_math\nCUDA_LIBS += cublas";
        saveProject(settings, "DEFINES += LATE=1\ninclude(cuda.pri)");
        QVERIFY2(qmake(), shop_->output);
        const QString rules = contentsOf("Makefile");
        QVERIFY(rules.contains("--use_fast_math") && rules.contains("-lcublas") &&
                !rules.contains("cudart_static"));
        QCOMPARE(rules.count(" -MF "), 1);
        QCOMPARE(answer(), "41");

        saveProject(settings, "DEFINES += LATE=2");
        QVERIFY2(qmake(), shop_->output);
        QCOMPARE(answer(), "42");
        QVERIFY(qmake() && shop_->make());
        QVERIFY2(!shop_->output.contains("nvcc"), shop_->output);
    }

    void findsTheToolkitInItsStatedOrder() {
        toolkit_.clear();
        saveProject("", "message(Found $$CUDA_DIR)");
        for (const char *name : {"named", "path", "listed", "usual"})
            QVERIFY(QFile::link(TWINFRAME_CUDA_DIR, shop_->filePath(name)));
        // qmake needs a compiler, but this machine's own nvcc must be out of sight.
        shop_->writeScript("tools/g++", "PATH='" + qgetenv("PATH") + "' exec g++ \"$@\"");
        // For an nvcc that is a wrapper script.
        QVERIFY(QFile::link(QStandardPaths::findExecutable("env"), shop_->filePath("tools/env")));
        shop_->environment.insert("PATH", shop_->filePath("tools"));
        shop_->environment.remove("CUDA_PATH");
        QVERIFY(!qmake({"CUDA_SEARCH_DIRS=/nowhere"}));
        QVERIFY2(shop_->output.contains("No CUDA Toolkit was found"), shop_->output);
        QVERIFY2(qmake({"CUDA_SEARCH_DIRS=/nowhere", "CONFIG+=cuda_optional"}), shop_->output);

        const auto finds = [&](const QString &name) {
            return qmake({"CUDA_SEARCH_DIRS=" + shop_->filePath("usual")}) &&
                   shop_->output.contains("Found " + shop_->filePath(name).toUtf8());
        };
        QVERIFY2(finds("usual"), shop_->output);
        putFirstOnPath("listed/bin");
        QVERIFY2(finds("listed"), shop_->output);
        shop_->environment.insert("CUDA_PATH", shop_->filePath("path"));
        QVERIFY2(finds("path"), shop_->output);
        shop_->environment.insert("CUDA_DIR", shop_->filePath("named"));
        QVERIFY2(finds("named"), shop_->output);
    }

    void buildsForTheInstalledGpus_data() {
        QTest::addColumn<QByteArray>("nvidiaSmi");
        QTest::addColumn<QByteArray>("expected");
        QTest::newRow("two") << QByteArray("echo 9.0; echo 8.6; echo 8.6") << QByteArray("For 86 90.");
        QTest::newRow("none") << QByteArray("echo No devices were found; exit 6") << QByteArray("For 75.");
        QTest::newRow("too old") << QByteArray("echo 6.1") << QByteArray("6.1) is too old");
    }
    void buildsForTheInstalledGpus() {
        QFETCH(QByteArray, nvidiaSmi);
        QFETCH(QByteArray, expected);
        shop_->writeScript("tools/nvidia-smi", nvidiaSmi);
        putFirstOnPath("tools");
        saveProject("CUDA_MIN_ARCH = 75", "message(For $${CUDA_ARCH}.)");
        QVERIFY2(qmake() && shop_->output.contains(expected), shop_->output);
    }

    void keepsDebugAndReleaseApart() {
        save("k.cu", "");
        saveProject("CUDA_SOURCES += k.cu");
        QVERIFY2(qmake({"CONFIG+=debug_and_release", "CUDA_ARCH=sm_90 8.6"}), shop_->output);
        const QString debug = contentsOf("Makefile.Debug"), release = contentsOf("Makefile.Release");
        QVERIFY(debug.contains(" -g -G ") && !debug.contains("-lineinfo") &&
                !debug.contains("release/k.cu.o"));
        QVERIFY(release.contains(" -O3 -lineinfo ") && !release.contains(" -G ") &&
                release.contains("release/k.cu.o"));
        QVERIFY(release.contains("code=sm_86") && release.contains("code=sm_90") &&
                release.contains("code=compute_90"));
        QVERIFY(!release.contains("code=compute_86") && !release.contains("fast_math"));
        QVERIFY2(shop_->make({"-f", "Makefile.Debug", "compiler_cuda_compile_make_all"}), shop_->output);
        QVERIFY(QFile::exists(shop_->built(".cuda/app/debug/k.cu.o")));
        QVERIFY(!QFile::exists(shop_->built(".cuda/app/release/k.cu.o")));
    }

    void passesOverArchitecturesThatAreTooOld() {
        save("k.cu", "");
        saveProject("CUDA_SOURCES += k.cu");
        QVERIFY2(qmake({"CUDA_MIN_ARCH=87", "CUDA_ARCH=all"}), shop_->output);
        QVERIFY(contentsOf("Makefile").contains("code=sm_87"));
        QVERIFY(!contentsOf("Makefile").contains("code=sm_86"));
    }

    void leavesOutAnNppThatIsTooOld() {
        saveProject("", "include(\"" TWINFRAME_SOURCE_DIR "/qmake/npp.pri\")\nnpp_found: message(With NPP)");
        for (const int patch : {3, 5, 10}) {
            shop_->write("npp/include/npp.h",
                         "#define NPP_VER_MAJOR 12\n#define NPP_VER_MINOR 2\n#define NPP_VER_PATCH " +
                             QByteArray::number(patch) + '\n');
            QVERIFY2(qmake({"NPP_DIR=" + shop_->filePath("npp")}), shop_->output);
            QCOMPARE(shop_->output.contains("With NPP"), patch >= 5);
        }
    }

    void passesMsvcTheMatchingRuntime() {
        shop_->pretendMsvc();
        save("k.cu", "");
        saveProject("SOURCES += main.cpp\nCUDA_SOURCES += k.cu");
        QVERIFY2(qmake({"-spec", "win32-msvc"}), shop_->output);
        const auto rule = [&](const char *makefile) {
            return contentsOf(makefile).split('\n').filter("-gencode").join('\n');
        };
        const QString debug = rule("Makefile.Debug"), release = rule("Makefile.Release");
        QVERIFY2(debug.contains(" /MDd ") && debug.contains("-D_DEBUG") && !debug.contains(" /MD "),
                 qPrintable(debug));
        QVERIFY2(release.contains(" /MD ") && !release.contains("_DEBUG") && !release.contains("/MDd"),
                 qPrintable(release));

        QVERIFY2(qmake({"-spec", "win32-msvc", "-tp", "vc"}), shop_->output);
        const QString project = contentsOf("app.vcxproj");
        QVERIFY(project.contains("k.cu\"") && project.contains(" /MDd ") && project.contains(" /MD "));
    }

    void saysWhatIsWrongWhenQmakeRuns_data() {
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QByteArray>("message");
        QTest::newRow("toolkit") << "CUDA_DIR=/nowhere" << QByteArray("/nowhere, which holds no bin/nvcc");
        QTest::newRow("architecture") << "CUDA_ARCH=13" << QByteArray("CUDA_ARCH names 13");
        QTest::newRow("compiler") << "CUDA_HOST_COMPILER=false"
                                  << QByteArray("rejects the host compiler false");
        QTest::newRow("MinGW") << "CONFIG+=mingw" << QByteArray("Choose an MSVC kit");
    }
    void saysWhatIsWrongWhenQmakeRuns() {
        QFETCH(QString, setting);
        QFETCH(QByteArray, message);
        saveProject("");
        QVERIFY(!qmake({setting}));
        QVERIFY2(shop_->output.contains(message), shop_->output);
    }
};

TWINFRAME_TEST(CudaPriTest)

} // namespace twinframe

#include "cuda_pri_test.moc"
