#include "cli/command_line.h"
#include "main/registry.h"
#include "peers/peers.h"
#include "support/check.h"
#include "support/onnx_model.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace twinframe {

using namespace test;

class NetworkCommandTest : public QObject {
    Q_OBJECT

    static QImage coloured(QRgb colour, QSize size = {16, 12}) {
        QImage picture(size, QImage::Format_RGB888);
        picture.fill(colour);
        return picture;
    }

    static void prepare(CommandLine &cli, const QByteArray &model, const QByteArray &pipeline) {
        cli.hidesGpu = true;
        cli.write("nets/m.onnx", model);
        cli.write("nets/p.pipeline", pipeline);
        cli.write("in.png", coloured(0x0080ff));
    }

    static void prepareClassifier(CommandLine &cli) {
        prepare(
            cli, colourClassifier(),
            "resize width=8 height=8 | tensor scale=0\ninfer model='m.onnx' | classify top=1 labels='l.txt'");
        cli.write("nets/l.txt", "=red\ngreen\nblue, \"sky\"\n");
    }

    static void hideRuntime(CommandLine &cli) {
        cli.environment.insert("TWINFRAME_ONNXRUNTIME", cli.filePath("none.so"));
    }

    static QList<float> numbersOf(const QByteArray &npy) {
        const auto *first = reinterpret_cast<const float *>(npy.constData() + npy.indexOf('\n') + 1);
        return {first, reinterpret_cast<const float *>(npy.constEnd())};
    }

private slots:
    void aFolderIsClassifiedIntoOneTable() {
        CommandLine cli;
        prepareClassifier(cli);
        cli.write("all/a.png", coloured(0xff0000));
        cli.write("all/b.png", coloured(0x0000ff, {30, 20}));
        EXPECT_DONE(cli("run -f nets/p.pipeline all -o out --table t.csv"));
        QCOMPARE(
            QString(cli.read("t.csv")).replace(QRegularExpression("0\\.9646\\d*"), "P"),
            "file,rank,class,score,label\nall/a.png,1,0,P,'=red\nall/b.png,1,2,P,\"blue, \"\"sky\"\"\"\n");
        VERIFY_MENTIONS(cli.read("out/b.npy").mid(10), "'shape': (1, 3)");
        QCOMPARE(numbersOf(cli.read("out/b.npy")), (QList<float>{0, 0, 4}));
    }

    void anOutputIsSavedWithTheModelsAxes() {
        for (const QByteArray axes : {"1x3x2x2", "1x2x2x3", "12", "1x2x1x3x2"}) {
            CommandLine cli;
            const QList<float> numbers{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
            prepare(cli, constantModel("1x3x12x16", axes, {numbers.begin(), numbers.end()}),
                    "tensor order=bgr | infer model='m.onnx'");
            EXPECT_DONE(cli("run -f nets/p.pipeline in.png -o out.npy"));
            VERIFY_MENTIONS(cli.read("out.npy").mid(10),
                            axes == "12" ? "(12,)" : '(' + QString(axes).replace('x', ", ") + ')');
            QCOMPARE(numbersOf(cli.read("out.npy")), numbers);
        }
    }

    void aPictureIsSavedAsOne() {
        CommandLine cli;
        prepare(cli, OnnxModel("Nx3xHxW").node("Relu").output("Nx3xHxW").bytes(),
                "tensor scale=0 order=bgr | infer model='m.onnx'");
        EXPECT_DONE(cli("run -f nets/p.pipeline in.png -o out.png"));
        QCOMPARE(cli.picture("out.png").pixelColor(3, 3).rgb(), 0xff0080ffU);
    }

    void autoTakesOnnxRuntimeWhereItIs() {
        REQUIRE_ONNX_RUNTIME();
        CommandLine cli;
        prepareClassifier(cli);
        VERIFY_MENTIONS(cli("run -f nets/p.pipeline in.png -o out.npy").err, "on cpu");
        const QJsonObject runtime =
            QJsonDocument::fromJson(cli("doctor --json").out.toUtf8())["onnx_runtime"].toObject();
        QVERIFY(runtime["version"].toString().startsWith("1."));
        QVERIFY(runtime["providers"].toArray().contains("CPU"));
    }

    void withoutOnnxRuntimeOpencvStandsInUnderItsOwnName() {
        CommandLine cli;
        prepare(cli, OnnxModel("Nx3xHxW").node("Relu").output("Nx3xHxW").bytes(),
                "tensor | infer model='m.onnx'");
        hideRuntime(cli);
        const Outcome automatic = cli("run -f nets/p.pipeline in.png -o out.npy");
        EXPECT_DONE(automatic);
        VERIFY_MENTIONS(automatic.err, "on opencv");
        const Outcome asked = cli("run --engine cpu -f nets/p.pipeline in.png -o cpu.npy");
        QCOMPARE(asked.status, 3);
        VERIFY_MENTIONS(asked.err, "ONNX Runtime");

        const Outcome compared = cli("compare --json --milliseconds 5 -f nets/p.pipeline in.png");
        EXPECT_DONE(compared);
        QMap<QString, QJsonObject> engines;
        for (const auto &engine : QJsonDocument::fromJson(compared.out.toUtf8())["engines"].toArray())
            engines[engine.toObject()["name"].toString()] = engine.toObject();
        VERIFY_MENTIONS(engines["cpu"]["reason"].toString(), "ONNX Runtime");
        QVERIFY(engines["opencv"]["available"].toBool() && engines["opencv"]["max_difference"].isNull());
        QCOMPARE(engines["opencv-cuda"]["available"], false);
    }

    void aStockOpencvDoesNotPassForAGpu() {
        if (tw_opencv_has_cuda_networks())
            QSKIP("this OpenCV has the CUDA back end");
        CommandLine cli;
        prepareClassifier(cli);
        const Outcome outcome = cli("run --engine opencv-cuda -f nets/p.pipeline in.png -o out.npy");
        QCOMPARE(outcome.status, 3);
        VERIFY_MENTIONS(outcome.err, "built without CUDA and cuDNN");
    }

    void aSweepKeepsTheModel() {
        CommandLine cli;
        prepareClassifier(cli);
        const Outcome outcome =
            cli("compare --json --engines opencv --milliseconds 5 --sizes 32x32 -f nets/p.pipeline in.png");
        EXPECT_DONE(outcome);
        QVERIFY(QJsonDocument::fromJson(outcome.out.toUtf8())["sweep"]["sizes"][1]["engines"][0]["available"]
                    .toBool());
    }

    void weightsMayLieBesideTheModel() {
        REQUIRE_ONNX_RUNTIME();
        const auto outcomeWith = [](CommandLine &cli, const QByteArray &path) {
            OnnxModel model("1x3x12x16");
            model.node("Mul", {model.weightsInFile({1}, path)}).output("1x3x12x16");
            prepare(cli, model.bytes(), "tensor | infer model='m.onnx'");
            const float gain = 2;
            for (const char *name : {"nets/m.data", "outside.data"})
                cli.write(name, QByteArray(reinterpret_cast<const char *>(&gain), sizeof gain));
            return cli("run --overwrite -f nets/p.pipeline in.png -o out.npy");
        };
        CommandLine cli;
        EXPECT_DONE(outcomeWith(cli, "m.data"));
        QCOMPARE(numbersOf(cli.read("out.npy")).last(), 510.0F);
        VERIFY_MENTIONS(outcomeWith(cli, "gone.data").err, "gone.data");
        QCOMPARE(outcomeWith(cli, "../outside.data").status, 1);
        QCOMPARE(outcomeWith(cli, cli.filePath("outside.data").toUtf8()).status, 1);
    }

    void badFilesAreNamedAndNothingIsWritten() {
        CommandLine cli;
        const auto expectRefused = [&](const char *file, const QByteArray &bytes, const char *cause) {
            prepareClassifier(cli);
            cli.write(QString("nets/") + file, bytes);
            const Outcome outcome = cli("run -f nets/p.pipeline in.png -o out.npy");
            QCOMPARE(outcome.status, 1);
            VERIFY_MENTIONS(outcome.err, QString(file) + ": " + cause);
            VERIFY_MENTIONS(outcome.err, "line 2");
            QVERIFY(!cli.names().contains("out.npy"));
        };
        expectRefused("m.onnx", colourClassifier().chopped(20), "it is not an ONNX model");
        expectRefused("l.txt", "r\xf6t\ngreen\nblue", "it is not UTF-8");
        expectRefused("l.txt", "\n\n", "it names no class");
        prepareClassifier(cli);
        VERIFY_MENTIONS(cli("run --overwrite -f nets/p.pipeline in.png -o out.npy --table nets/l.txt").err,
                        "never replaced");
        cli.write("nets/l.txt", QByteArray("\xff\xfer\0\n\0g\0\n\0\xe5\0", 12));
        EXPECT_DONE(cli("run -f nets/p.pipeline in.png -o out.npy --table t.csv"));
        QVERIFY(cli.read("t.csv").endsWith(",å\n"));
    }
};

TWINFRAME_TEST(NetworkCommandTest)

} // namespace twinframe

#include "network_command_test.moc"
