// doctor, new, and the options that every command takes.
#include "cli/command_line.h"
#include "main/registry.h"
#include "support/check.h"

#include <QJsonDocument>

namespace twinframe {

class ToolCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void doctorFailsWithoutAGpu() {
        CommandLine cli;
        cli.hidesGpu = true;
        const Outcome text = cli("doctor --device 3");
        QCOMPARE(text.status, 1);
        QVERIFY2(text.out.endsWith("\nFAIL\n") && text.out.contains("-> "), qPrintable(text.out));
        const Outcome json = cli("doctor --json");
        QCOMPARE(json.status, 1);
        QCOMPARE(QJsonDocument::fromJson(json.out.toUtf8())["result"].toString(), "FAIL");
    }

    void refusesWrongOptions_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        QTest::newRow("absent GPU") << "run --device 99 scene:64x64 -o out.png" << 3 << "--device 99: ";
        QTest::newRow("negative") << "doctor --device -1" << 2 << "from 0";
        QTest::newRow("a name") << "compare --device cuda scene:64x64" << 2 << "not \"cuda\"";
        QTest::newRow("two GPUs") << "bench --device 0 --device 1" << 2 << "one GPU";
        QTest::newRow("empty plugin") << "ops --plugin=" << 2 << "--plugin is empty";
        QTest::newRow("absent plugin") << "ops --plugin gone.so" << 1 << "gone.so: No such file";
        QTest::newRow("not searched for") << "ops --plugin libm.so.6" << 1 << "No such file";
        QTest::newRow("source file") << "ops --plugin k.cu" << 1
                                     << "k.cu: it cannot be loaded as a shared library";
        QTest::newRow("no folder") << "new" << 2 << "one DIR";
        QTest::newRow("build system") << "new p --build-system meson" << 2 << "qmake or cmake";
        QTest::newRow("a file") << "new k.cu" << 1 << "not a folder";
        QTest::newRow("under a file") << "new k.cu/p" << 1 << "cannot be made";
        QTest::newRow("not empty") << "new ." << 1 << "not empty";
        QTest::newRow("wrong pipeline") << "new p -p gausian" << 2 << "gaussian";
        QTest::newRow("fits no input") << "new p -p \"tensor | invert\"" << 2 << "cannot take a tensor";
    }
    void refusesWrongOptions() {
        QFETCH(QString, arguments);
        QFETCH(int, status);
        QFETCH(QString, message);
        const CommandLine cli;
        cli.write("k.cu", QByteArray("mine"));
        const Outcome outcome = cli(arguments);
        VERIFY_MENTIONS(outcome.err, message);
        QCOMPARE(outcome.status, status);
        QCOMPARE(cli.names(), QStringList{"k.cu"});
        QCOMPARE(cli.read("k.cu"), "mine");
    }

    void newTakesAnEmptyFolderButNoneWithAHiddenFile() {
        const CommandLine cli;
        cli.write("kept/.gitignore", QByteArray());
        QCOMPARE(cli("new kept").status, 1);
        QCOMPARE(cli.names("kept"), QStringList{".gitignore"});

        QVERIFY(QDir(cli.path()).mkdir("it's new"));
        const Outcome outcome = cli("new \"it's new\" --build-system CMake");
        EXPECT_DONE(outcome);
        VERIFY_MENTIONS(outcome.out, R"(cd 'it'\''s new')");
        VERIFY_MENTIONS(cli.read("it's new/CMakeLists.txt"), "CUDA_SEPARABLE_COMPILATION ON");
        QVERIFY(QFileInfo(cli.filePath("it's new/sharpen_gpu.cu")).permission(QFile::WriteOwner));
    }

    void newFindsAnInputThatThePipelineTakes() {
        const CommandLine cli;
        EXPECT_DONE(cli("new raw --preset camera-raw"));
        VERIFY_MENTIONS(cli.read("raw/exported.h"), "TW_U16, TW_GRAY");
        VERIFY_MENTIONS(cli.read("raw/exported.h"), "widening = 16");
        VERIFY_MENTIONS(cli.read("raw/exported.h"), "allowedLevels = 0");
        EXPECT_DONE(cli("new deep/er --preset network-input"));
        VERIFY_MENTIONS(cli.read("deep/er/exported.h"), "allowedLevels = 1");
    }
};

TWINFRAME_TEST(ToolCommandsTest)

} // namespace twinframe

#include "tool_commands_test.moc"
