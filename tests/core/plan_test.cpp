#include "main/registry.h"
#include "support/rig.h"

namespace twinframe::test {
namespace {

const tw_shape frame = shapeOf({64, 48}, TW_U8, TW_RGB);

} // namespace

class PlanTest : public QObject {
    Q_OBJECT

private slots:
    void descriptorsAreComplete();
    void refusedFormatsAreRefused();
    void outputShapes_data();
    void outputShapes();
    void refusals_data();
    void refusals();
    void sizeLimits();
    void filesMustBeAttached();
    void aFileOfAnotherFormatCanBeConverted();
    void theLastTableCounts();
};

void PlanTest::descriptorsAreComplete() try {
    QSet<QString> names;
    for (int index = 0; index < tw_operator_count(context()); ++index) {
        const tw_operator *op = tw_operator_at(context(), index);
        names << op->name;
        QVERIFY2(qstrlen(op->help) > 0 && qstrlen(op->opencv) > 0, op->name);
        for (const tw_parameter *parameter = op->parameters; parameter->name; ++parameter)
            QVERIFY2(qstrlen(parameter->help) > 0 && parameter->min <= parameter->max, op->name);
        parse(op->name + (' ' + QByteArray(op->example)));
        if (!op->for_networks)
            const Planned defaults(op->name,
                                   tw_operator_accepts(op, TW_U8, TW_GRAY) ? shapeOf({64, 48}) : frame);
    }
    QCOMPARE(names.size(), tw_operator_count(context()));
}
OR_FAIL

void PlanTest::refusedFormatsAreRefused() {
    for (int index = 0; index < tw_operator_count(context()); ++index)
        for (const tw_type type : allTypes())
            for (const tw_channels channels : allChannels()) {
                const tw_operator *op = tw_operator_at(context(), index);
                const tw_shape shape = shapeOf({64, 48}, type, channels);
                const tw_error error = refusalOf([&] { Planned(op->name, shape); });
                const bool accepted = tw_operator_accepts(op, type, channels);
                QVERIFY2(accepted || error.status == TW_ERROR_PIPELINE,
                         qPrintable(op->name + (' ' + describe(shape))));
            }
}

void PlanTest::outputShapes_data() {
    QTest::addColumn<QString>("shape");
    QTest::newRow("# nothing") << "64x48 u8 RGB";
    QTest::newRow("convert | canny") << "64x48 u8 gray";
    QTest::newRow("convert type=u16 | color to=ycrcb") << "64x48 u16 YCrCb";
    QTest::newRow("resize width=31") << "31x23 u8 RGB";
    QTest::newRow("resize height=3") << "4x3 u8 RGB";
    QTest::newRow("crop x=4 y=8 height=5") << "60x5 u8 RGB";
    QTest::newRow("rotate degrees=-90") << "48x64 u8 RGB";
    QTest::newRow("rotate degrees=30") << "80x74 u8 RGB";
    QTest::newRow("gray as=g | canny | overlay on=g") << "64x48 u8 RGB";
    QTest::newRow("gray | demosaic") << "64x48 u8 RGB";
    QTest::newRow("crop width=5 height=9 as=t | match in=input template=t") << "60x40 f32 gray";
    QTest::newRow("letterbox | tensor") << "640x640 f32 RGB planar";
}

void PlanTest::outputShapes() try {
    QTEST(describe(Planned(QTest::currentDataTag(), frame).output()), "shape");
}
OR_FAIL

void PlanTest::refusals_data() {
    QTest::addColumn<int>("stage");
    QTest::addColumn<QString>("cause");
    QTest::newRow("invert | equalize") << 1 << "\"gray\"";
    QTest::newRow("threshold mode=otsu") << 0 << "\"gray\"";
    QTest::newRow("gray | convert | clahe") << 2 << "convert type=";
    QTest::newRow("gray | color-matrix") << 1 << "color to=rgb";
    QTest::newRow("color to=hsv | gray") << 1 << "color to=rgb";
    QTest::newRow("tensor | invert") << 1 << "tensor";
    QTest::newRow("channel index=3") << 0 << "channel";
    QTest::newRow("crop x=60 width=5") << 0 << "64x48";
    QTest::newRow("crop y=48") << 0 << "64x48";
    QTest::newRow("resize width=9 | add with=input") << 1 << "64x48";
    QTest::newRow("gray | add with=input") << 1 << "RGB";
    QTest::newRow("convert | add with=input") << 1 << "u8";
    QTest::newRow("mask with=input") << 0 << "gray";
    QTest::newRow("crop width=9 | match template=input") << 1 << "template";
    QTest::newRow("gray | crop width=2 | demosaic") << 2 << "3";
    QTest::newRow("levels black=9 white=9") << 0 << "white";
    QTest::newRow("tensor std=0") << 0 << "std";
    QTest::newRow("undistort camera=0,1,2,3") << 0 << "undistort";
}

void PlanTest::refusals() {
    QFETCH(int, stage);
    QFETCH(QString, cause);
    const tw_error error =
        refusalOf([] { Planned(QString(QTest::currentDataTag()).replace('|', '\n'), frame); });
    QCOMPARE(error.status, TW_ERROR_PIPELINE);
    QCOMPARE(error.stage, stage);
    QCOMPARE(error.line, stage + 1);
    VERIFY_MENTIONS(error.message, cause);
}

// A plan holds no frame, so the largest sizes can be tried for nothing.
void PlanTest::sizeLimits() {
    const auto statusFor = [](const char *text, cv::Size size) {
        return refusalOf([&] { Planned(text, shapeOf(size)); }).status;
    };
    QCOMPARE(statusFor("invert", {TW_MAX_SIDE, 1}), TW_OK);
    QCOMPARE(statusFor("invert", {1 << 15, TW_MAX_PIXELS >> 15}), TW_OK);
    QCOMPARE(statusFor("invert", {0, 5}), TW_ERROR_ARGUMENT);
    QCOMPARE(statusFor("invert", {TW_MAX_SIDE + 1, 1}), TW_ERROR_LIMIT);
    QCOMPARE(statusFor("invert", {TW_MAX_SIDE, TW_MAX_SIDE}), TW_ERROR_LIMIT);
    QCOMPARE(statusFor("resize width=1000000", {1, 1000000}), TW_ERROR_LIMIT);
    QCOMPARE(statusFor("letterbox width=1000000 height=1000000", {8, 8}), TW_ERROR_LIMIT);
    QCOMPARE(statusFor("rotate degrees=45", {1000000, 2}), TW_ERROR_LIMIT);
}

void PlanTest::filesMustBeAttached() {
    const tw_error error = refusalOf([] { Planned(R"(add with="dark.png")", frame); });
    QCOMPARE(error.status, TW_ERROR_ARGUMENT);
    VERIFY_MENTIONS(error.message, "dark.png");
}

void PlanTest::aFileOfAnotherFormatCanBeConverted() try {
    const Files files = {{"part", makePicture(shapeOf({8, 8}, TW_U8, TW_RGB), Content::Noise)}};
    const tw_error error = refusalOf([&] { Planned(R"(gray | match template="part")", frame, files); });
    VERIFY_MENTIONS(error.message, R"(in="PATH" as=NAME)");
    const Planned converted(R"(gray in="part" as=part | gray in=input | match template=part)", frame, files);
    QCOMPARE(converted.output().width, 57);
}
OR_FAIL

void PlanTest::theLastTableCounts() try {
    QCOMPARE(tw_plan_table_stage(Planned("gray", frame).plan()), -1);
    QCOMPARE(tw_plan_table_stage(Planned("gray | blobs | invert | blobs | dilate", frame).plan()), 3);
}
OR_FAIL

TWINFRAME_TEST(PlanTest)

} // namespace twinframe::test

#include "plan_test.moc"
