// What is said of models, and of the stages around them, before any engine runs.
#include "main/registry.h"
#include "networks/network_rig.h"

#include <random>

namespace twinframe::test {

class ModelTest : public QObject {
    Q_OBJECT

    static tw_shape frame() { return shapeOf({64, 48}, TW_U8, TW_RGB); }

private slots:
    void refusals_data();
    void refusals();
    void aModelMustBeNamedAndAttached();
    void everyShorterFileIsRefused();
    void changedBytesAreReadOrRefused();
    void weightsAmongTheInputsAreNotInputs();
    void labelsAreReadAsPeopleSaveThem();
    void placementFollowsTheStages();
};

void ModelTest::refusals_data() {
    QTest::addColumn<QByteArray>("model");
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("message");
    const auto row = [](const char *name, const QByteArray &model, const char *text, const char *message) {
        QTest::newRow(name) << model << text << message;
    };
    const auto passing = [](const char *axes) { return OnnxModel(axes).node("Relu").output(axes).bytes(); };
    const auto giving = [](const char *axes) {
        return OnnxModel("1x3x48x64").node("Relu").output(axes).bytes();
    };
    row("size", passing("1x3x24x32"), "tensor | infer",
        R"(wants 1x3x24x32, not 1x3x48x64; use "letterbox width=32 height=24" before)");
    row("no tensor", passing("1x3x24x32"), "infer",
        R"(put "letterbox width=32 height=24 | tensor" before it)");
    row("gray", passing("Nx1xHxW"), "tensor | infer", R"(wants ?x1x?x?, not 1x3x48x64; use "gray")");
    row("colour", passing("1x48x64x3"), "gray | tensor | infer",
        R"(wants 1x48x64x3, not 1x48x64x1; use "color to=rgb")");
    row("batch", passing("8x3x48x64"), "tensor | infer", "wants 8x3x48x64, and infer has one picture");
    row("no picture", passing("1x128"), "tensor | infer", R"("in" (1x128) is no picture)");
    row("two inputs",
        OnnxModel("1x3x48x64").input("more", "1").node("Add", {"more"}).output("1x3x48x64").bytes(),
        "tensor | infer", "2 inputs: in, more");
    row("output's name",
        OnnxModel("1x3x48x64")
            .node("Relu")
            .output("1x3x48x64", "a")
            .node("Neg")
            .output("1x3x48x64", "b")
            .bytes(),
        "tensor | infer output=c", R"(no output "c"; choose a or b)");
    row("huge output", giving("1x2000000000x2000000000x2000000000"), "tensor | infer", "pixels");
    row("scores as a picture", giving("1x10"), "tensor | infer | gaussian",
        R"(1x10 output is no picture; put "classify")");
    row("two in a row", giving("1x10"), "tensor | infer | infer", R"(only what "tensor" has made)");
    row("no network", giving("1x10"), "tensor | classify", R"(put "infer" before it)");
    row("boxes as scores", giving("1x6x100"), "tensor | infer | classify", "not 1x6x100");
    row("scores as boxes", giving("1x4"), "tensor | infer | detect", "not 1x4");
    row("unclear layout", giving("1x300x6"), "tensor | infer | detect", "give layout=");
    row("wrong layout", giving("1x300x7"), "tensor | infer | detect layout=yolov10", "7 numbers for a box");
    row("labels", giving("1x4"), R"(tensor | infer | classify labels="l")",
        "4 classes, and the labels file 3 lines");
    row("one class", giving("1x1x48x64"), "tensor | infer | segment", R"(use "threshold")");
    row("class", giving("1x4x48x64"), "tensor | infer | segment class=4", "classes are 0 to 3");
    row("to-frame alone", giving("1x4"), "letterbox | to-frame", R"(comes from "infer")");
    row("unquoted", giving("1x4"), "tensor | infer | classify labels=a.txt", "straight quotes");
    row("empty", {}, "tensor | infer", "not an ONNX model");
    row("text", "<!DOCTYPE html><title>404</title>", "tensor | infer", "not an ONNX model");
    row("checkpoint", "PK\3\4 archive/data.pkl", "tensor | infer", "export the model to ONNX");
    row("pointer", "version 1\noid sha256:0\nsize 9\n", "tensor | infer", "git lfs pull");
    row("no stride",
        OnnxModel("1x3x48x64").node("MaxPool", {}, {{"strides", {0, 0}}}).output("1x3x48x64").bytes(),
        "tensor | infer", "damaged");
    OnnxModel lacking("1x3x48x64");
    row("short weights",
        lacking.node("Mul", {lacking.weights({3, 1, 1}, {1, 2})}).output("1x3x48x64").bytes(),
        "tensor | infer", "damaged");
}

void ModelTest::refusals() {
    QFETCH(QByteArray, model);
    QFETCH(QString, text);
    QFETCH(QString, message);
    VERIFY_MENTIONS(refusalOf([&] { planWith(model, text, frame(), "a\nb\nc"); }).message, message);
}

void ModelTest::aModelMustBeNamedAndAttached() {
    VERIFY_MENTIONS(refusalOf([] { Planned("tensor | infer", frame()); }).message, "needs a model");
    VERIFY_MENTIONS(refusalOf([] { Planned(R"(tensor | infer model="a")", frame()); }).message,
                    "not been attached");
    QCOMPARE(tw_pipeline_attach_model(parse("gray").get(), 0, makeModel(colourClassifier()).get(), nullptr),
             TW_ERROR_ARGUMENT);
}

void ModelTest::everyShorterFileIsRefused() {
    const QByteArray whole = colourClassifier();
    for (int size = 0; size < whole.size(); ++size)
        VERIFY_MENTIONS(refusalOf([&] { makeModel(whole.left(size)); }).message, "cut short");
}

// Under the sanitizers, this is the reader's fuzzing.
void ModelTest::changedBytesAreReadOrRefused() {
    std::mt19937 random(1); // NOLINT(cert-msc51-cpp,cert-msc32-c)
    int refused = 0;
    constexpr int trials = 5000;
    for (int trial = 0; trial < trials; ++trial) {
        QByteArray bytes = colourClassifier();
        for (int change = 0; change <= trial % 3; ++change)
            bytes[int(random() % bytes.size())] = char(random());
        refused += refusalOf([&] { makeModel(bytes); }).status != TW_OK;
    }
    QVERIFY(refused > 0 && refused < trials);
}

void ModelTest::weightsAmongTheInputsAreNotInputs() try {
    OnnxModel model("1x3x48x64");
    const QByteArray gains = model.weights({3, 1, 1}, {1, 2, 3});
    model.input(gains, "3x1x1").node("Mul", {gains}).output("1x3x48x64");
    QCOMPARE(tw_plan_network(planWith(model.bytes(), "tensor | infer", frame()).plan(), 1)->input.name, "in");
}
OR_FAIL

void ModelTest::labelsAreReadAsPeopleSaveThem() try {
    for (const char *text : {"cat\ntabby, big\nå",
                             "\xEF\xBB\xBF"
                             "cat \r\n\ttabby, big\r\nå\r\n\r\n",
                             "cat\rtabby, big\rå\r"}) {
        const Planned planned =
            planWith(colourClassifier(), R"(resize width=8 height=8 | tensor | infer | classify labels="l")",
                     frame(), text);
        const char *const *labels = tw_pipeline_labels(tw_plan_pipeline(planned.plan()), 3);
        QCOMPARE(QStringList(labels, labels + 3), (QStringList{"cat", "tabby, big", "å"}));
        QVERIFY(!labels[3]);
    }
}
OR_FAIL

void ModelTest::placementFollowsTheStages() try {
    const Planned planned("flip | crop x=8 y=4 width=40 height=20 | gaussian | letterbox width=20 height=20",
                          frame());
    const tw_placement place = tw_plan_placement(planned.plan(), 4);
    QCOMPARE(place.frame, 1);
    QCOMPARE((QList{place.x, place.y, place.scale_x, place.scale_y}), (QList<double>{8, -6, 2, 2}));
    QCOMPARE((QList{place.left, place.top, place.right, place.bottom}), (QList<double>{8, 4, 48, 24}));
}
OR_FAIL

TWINFRAME_TEST(ModelTest)

} // namespace twinframe::test

#include "model_test.moc"
