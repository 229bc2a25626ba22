// Builds small projects that know nothing of Twinframe but cuda.pri.
#include "main/registry.h"

#include <QDir>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTest>

#include <optional>

namespace twinframe {
namespace {

const char cudaPri[] = TWINFRAME_SOURCE_DIR "/qmake/cuda.pri";
const char printsAnswer[] =
    "#include <cstdio>\nint answer();\nint main() { std::printf(\"%d\", answer()); }\n";

} // namespace

class CudaPriTest : public QObject {
    Q_OBJECT

    QString sourcePath(const QString &name) const { return folder_->filePath("my sources/" + name); }
    QString buildPath(const QString &name = {}) const { return folder_->filePath("my build/" + name); }

    static void save(const QString &path, const QByteArray &text) {
        QDir().mkpath(QFileInfo(path).path());
        QFile file(path);
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(text);
    }

    QString contentsOf(const QString &built) const {
        QFile file(buildPath(built));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QString();
    }

    void saveProject(const QByteArray &before, const QByteArray &after = {},
                     const QString &name = "app.pro") const {
        save(sourcePath(name), "CONFIG -= qt\n" + before + "\ninclude(cuda.pri)\n" + after + "\n");
    }

    // Keeps what it printed in output_.
    bool run(const QString &program, const QStringList &arguments = {}) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char *setting : {"CUDA_ARCH", "CUDA_DIR", "MAKEFLAGS"})
            environment.remove(setting);
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(buildPath());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(program, arguments);
        const bool finished = process.waitForFinished(-1);
        output_ = process.readAll();
        return finished && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0;
    }

    bool qmake(const QStringList &settings = {}) {
        return run(TWINFRAME_QMAKE, QStringList{sourcePath("app.pro"), "CUDA_DIR=" + toolkit_} + settings);
    }
    bool make() { return run("make", {"-j2"}); }
    // What the built program prints, or else what went wrong.
    QByteArray answer() {
        if (make())
            run(buildPath("app"));
        return output_;
    }

    std::optional<QTemporaryDir> folder_;
    QString toolkit_;
    QByteArray output_;

private slots:
    void initTestCase() {
        if (!QFile::exists(cudaPri) || !QFile::exists(TWINFRAME_QMAKE) ||
            QStandardPaths::findExecutable("make").isEmpty())
            QSKIP("the sources, qmake or make are not on this machine");
        if (QString(TWINFRAME_CUDA_DIR).isEmpty() || !QFile::exists(TWINFRAME_CUDA_DIR "/bin/nvcc"))
            QSKIP("this build has no nvcc");
    }

    void init() {
        folder_.emplace();
        QDir().mkpath(buildPath());
        save(sourcePath("main.cpp"), printsAnswer);
        QVERIFY(QFile::copy(cudaPri, sourcePath("cuda.pri")));
        toolkit_ = TWINFRAME_CUDA_DIR;
    }

    void buildsAndRebuildsWhatAHeaderChanges() {
        toolkit_ = folder_->filePath("my toolkit");
        QVERIFY(QFile::link(TWINFRAME_CUDA_DIR, toolkit_));
        save(sourcePath("a/k.cu"),
             "__global__ void a() {}\nint tens();\nint answer() { return tens() + ONES; }\n");
        save(sourcePath("b/k.cu"), "__global__ void b() {}\nint tens() { return 10; }\n");
        saveProject(
            "CUDA_SOURCES += a/k.cu",
            "SOURCES += main.cpp\nCUDA_SOURCES += b/k.cu\nDEFINES += ONES=1\nINCLUDEPATH += \"my headers\"");
        QVERIFY2(qmake(), output_);
        QCOMPARE(answer(), "11");

        // qmake never sees this include.
        save(sourcePath("my headers/tens.h"), "#define TENS 20\n");
        save(sourcePath("b/k.cu"), "#include \"tens.h\"\nint tens() { return TENS; }\n");
        QCOMPARE(answer(), "21");
        save(sourcePath("my headers/tens.h"), "#define TENS 30\n");
        QCOMPARE(answer(), "31");
        QVERIFY(make());
        QVERIFY2(!output_.contains("nvcc"), output_);

        save(sourcePath("my headers/tens.h"), "#define TENS undeclared\n");
        QVERIFY(!make());
        QVERIFY2(output_.contains("undeclared"), output_);
    }

    void linksDeviceCallsAcrossFilesOfAStaticLibrary() {
        save(sourcePath("callee.cu"), "__device__ int callee() { return 1; }\n");
        save(sourcePath("caller.cu"), "__device__ int callee();\n__global__ void caller(int *out) { *out = "
                                      "callee(); }\nint answer() { return 7; }\n");
        save(sourcePath("shared.cpp"), "int answer();\nint shared() { return answer(); }\n");
        save(sourcePath("app.pro"),
             "TEMPLATE = subdirs\nCONFIG += ordered\nSUBDIRS = kernels.pro program.pro shared.pro\n");
        saveProject("TEMPLATE = lib\nCONFIG += staticlib cuda_separable\nCUDA_SOURCES = callee.cu caller.cu",
                    {}, "kernels.pro");
        saveProject("TARGET = app\nSOURCES = main.cpp\nQMAKE_CXXFLAGS += -fPIE\nQMAKE_LFLAGS += -pie\nLIBS "
                    "+= libkernels.a",
                    {}, "program.pro");
        saveProject(
            "TEMPLATE = lib\nSOURCES = shared.cpp\nQMAKE_LFLAGS += -Wl,--no-undefined\nLIBS += libkernels.a",
            {}, "shared.pro");
        QVERIFY2(qmake(), output_);
        QCOMPARE(answer(), "7");
    }

    void keepsDebugAndReleaseApart() {
        save(sourcePath("k.cu"), "");
        saveProject("CUDA_SOURCES += k.cu");
        QVERIFY2(qmake({"CONFIG+=debug_and_release", "CUDA_ARCH=sm_90 8.6"}), output_);
        const QString debug = contentsOf("Makefile.Debug"), release = contentsOf("Makefile.Release");
        QVERIFY(debug.contains(" -g -G ") && !debug.contains("-lineinfo") &&
                !debug.contains("release/k.cu.o"));
        QVERIFY(release.contains(" -O3 -lineinfo ") && !release.contains(" -G ") &&
                release.contains("release/k.cu.o"));
        QVERIFY(release.contains("code=sm_86") && release.contains("code=sm_90") &&
                release.contains("code=compute_90"));
        QVERIFY(!release.contains("code=compute_86") && !release.contains("fast_math"));
    }

    void passesOverArchitecturesThatAreTooOld() {
        save(sourcePath("k.cu"), "");
        saveProject("CUDA_SOURCES += k.cu");
        QVERIFY2(qmake({"CUDA_MIN_ARCH=87", "CUDA_ARCH=all"}), output_);
        QVERIFY(contentsOf("Makefile").contains("code=sm_87"));
        QVERIFY(!contentsOf("Makefile").contains("code=sm_86"));
    }

    void passesMsvcTheMatchingRuntime() {
        // With this qmake does not ask cl, which is not here, what it is.
        save(buildPath(".qmake.stash"),
             "QMAKE_CXX.QT_COMPILER_STDCXX = 199711L\nQMAKE_CXX.QMAKE_MSC_VER = 1929\n"
             "QMAKE_CXX.QMAKE_MSC_FULL_VER = 192930133\n"
             "QMAKE_CXX.COMPILER_MACROS = QT_COMPILER_STDCXX QMAKE_MSC_VER QMAKE_MSC_FULL_VER\n"
             "QMAKE_CXX.INCDIRS = C:/include\nQMAKE_CXX.LIBDIRS = C:/lib\n");
        save(sourcePath("k.cu"), "");
        saveProject("SOURCES += main.cpp\nCUDA_SOURCES += k.cu");
        QVERIFY2(qmake({"-spec", "win32-msvc"}), output_);
        const auto rule = [&](const char *makefile) {
            return contentsOf(makefile).split('\n').filter("-gencode").join('\n');
        };
        const QString debug = rule("Makefile.Debug"), release = rule("Makefile.Release");
        QVERIFY2(debug.contains(" /MDd ") && debug.contains("-D_DEBUG") && !debug.contains(" /MD "),
                 qPrintable(debug));
        QVERIFY2(release.contains(" /MD ") && !release.contains("_DEBUG") && !release.contains("/MDd"),
                 qPrintable(release));

        QVERIFY2(qmake({"-spec", "win32-msvc", "-tp", "vc"}), output_);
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
        QVERIFY2(output_.contains(message), output_);
    }
};

TWINFRAME_TEST(CudaPriTest)

} // namespace twinframe

#include "cuda_pri_test.moc"
