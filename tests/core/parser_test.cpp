#include "main/registry.h"
#include "support/rig.h"

namespace twinframe::test {
namespace {

/// Every stage with all its values, whatever their spelling in the text.
QString meaningOf(const QByteArray &text) {
    const auto pipeline = parse(text);
    QStringList words;
    for (int index = 0; index < tw_pipeline_stage_count(pipeline.get()); ++index) {
        const tw_stage *stage = tw_pipeline_stage(pipeline.get(), index);
        words << stage->op->name << QString::number(stage->input);
        for (int i = 0; i < tw_parameter_count(stage->op); ++i) {
            const tw_argument &argument = stage->arguments[i];
            words << QString::asprintf("%g/%d/%d", argument.number, argument.choice, argument.image);
            for (int item = 0; argument.list && item < argument.count; ++item)
                words << QString::number(argument.list[item]);
        }
    }
    return words.join(' ');
}

tw_error errorOf(const QByteArray &text) {
    return refusalOf([&] { parse(text); });
}

} // namespace

class ParserTest : public QObject {
    Q_OBJECT

private slots:
    void readsValuesNamesAndPositions();
    void fillsDefaults();
    void textWithoutStagesIsEmpty();
    void quotesKeepTheirContent();
    void spellingsMeanTheSame_data();
    void spellingsMeanTheSame();
    void errorsGivePlaceAndCause_data();
    void errorsGivePlaceAndCause();
    void limits();
    void readsOnlyTheGivenLength();
    void survivesEveryTruncation();
};

void ParserTest::readsValuesNamesAndPositions() try {
    const QByteArray text = "# outlines\ngray | gaussian size=7 sigma=1.4 as=smooth  # soft\n  sobel "
                            "direction=y\noverlay in=smooth on=input color=0,255,12.5";
    const auto pipeline = parse(text);
    QCOMPARE(tw_pipeline_stage_count(pipeline.get()), 4);
    const auto spanned = [&](tw_span span) { return text.mid(span.offset, span.length); };

    const tw_stage *gaussian = tw_pipeline_stage(pipeline.get(), 1);
    QCOMPARE(QPoint(gaussian->column, gaussian->line), QPoint(8, 2));
    QCOMPARE(spanned(gaussian->span), "gaussian size=7 sigma=1.4 as=smooth");
    QCOMPARE(spanned(tw_stage_argument(gaussian, "sigma")->span), "1.4");
    QCOMPARE(tw_stage_number(gaussian, "sigma"), 1.4);
    QCOMPARE(gaussian->label, "smooth");
    QCOMPARE(gaussian->input, 1);
    QVERIFY(tw_stage_chose(tw_pipeline_stage(pipeline.get(), 2), "direction", "y"));

    const tw_stage *overlay = tw_pipeline_stage(pipeline.get(), 3);
    const tw_argument *color = tw_stage_argument(overlay, "color");
    QCOMPARE(overlay->input, 2);
    QCOMPARE(tw_stage_argument(overlay, "on")->image, 0);
    QCOMPARE(std::vector<double>(color->list, color->list + color->count),
             (std::vector<double>{0, 255, 12.5}));
}
OR_FAIL

void ParserTest::fillsDefaults() try {
    const auto pipeline = parse("canny high=99 | threshold");
    const tw_stage *canny = tw_pipeline_stage(pipeline.get(), 0);
    QCOMPARE(tw_stage_number(canny, "low"), 50.0);
    QVERIFY(!tw_stage_argument(canny, "low")->given);
    QVERIFY(tw_stage_argument(canny, "high")->given);
    QCOMPARE(tw_stage_argument(tw_pipeline_stage(pipeline.get(), 1), "value")->count, 0);
}
OR_FAIL

void ParserTest::textWithoutStagesIsEmpty() try {
    for (const char *text : {"", " \t\r\n", "# only a comment", "\xEF\xBB\xBF"})
        QCOMPARE(tw_pipeline_stage_count(parse(text).get()), 0);
}
OR_FAIL

void ParserTest::quotesKeepTheirContent() try {
    const auto pipeline =
        parse(R"(add with="a #1|b é.png" | subtract with="C:\new\t.png" | absdiff with="a #1|b é.png")");
    QCOMPARE(tw_pipeline_file_count(pipeline.get()), 2);
    QCOMPARE(tw_pipeline_file_path(pipeline.get(), 0), "a #1|b é.png");
    QCOMPARE(tw_pipeline_file_path(pipeline.get(), 1), R"(C:\new\t.png)");
    QCOMPARE(tw_stage_argument(tw_pipeline_stage(pipeline.get(), 1), "with")->image, 5);
    QCOMPARE(tw_stage_argument(tw_pipeline_stage(pipeline.get(), 2), "with")->image, 4);
}
OR_FAIL

constexpr char cleanText[] = "gaussian sigma=1.5 as=soft\nsobel direction=x\noverlay on=soft color=1,2,3\n";

void ParserTest::spellingsMeanTheSame_data() {
    QTest::addColumn<QByteArray>("text");
    const auto replaced = [](const char *before, const char *after) {
        return QByteArray(cleanText).replace(before, after);
    };
    QTest::newRow("byte order mark") << "\xEF\xBB\xBF" + QByteArray(cleanText);
    QTest::newRow("CRLF") << replaced("\n", "\r\n");
    QTest::newRow("CR") << replaced("\n", "\r");
    QTest::newRow("bars") << replaced("\n", "|");
    QTest::newRow("bar and new line") << replaced("\n", " |\n");
    QTest::newRow("empty lines") << replaced("\n", "\n\n \n");
    QTest::newRow("comments") << replaced("\n", "# it's | not=read\n");
    QTest::newRow("tabs") << replaced(" ", "\t");
    QTest::newRow("no-break spaces") << replaced(" ", "\xC2\xA0");
    QTest::newRow("spaced equals") << replaced("=", " = ");
    QTest::newRow("spaced commas") << replaced(",", ", ");
    QTest::newRow("list over lines") << replaced(",", ",\r\n  ");
    QTest::newRow("upper case") << QByteArray(cleanText).toUpper();
    QTest::newRow("name in another case") << replaced("on=soft", "on=Soft");
    QTest::newRow("exponent") << replaced("1.5", "+15e-1");
}

void ParserTest::spellingsMeanTheSame() try {
    QFETCH(QByteArray, text);
    QCOMPARE(meaningOf(text), meaningOf(cleanText));
}
OR_FAIL

void ParserTest::errorsGivePlaceAndCause_data() {
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QPoint>("place");
    QTest::addColumn<QString>("cause");
    const auto add = [](const char *name, const QByteArray &text, int line, int column, const char *cause) {
        QTest::newRow(name) << text << QPoint(column, line) << cause;
    };
    add("operator", "gray | gausian", 1, 8, "\"gaussian\"");
    add("parameter", "gray\n  gaussian sgima=2", 2, 12, "\"sigma\"");
    add("choice", "resize method=qubic", 1, 15, "\"cubic\"");
    add("name", "gray as=frame | add with=frane", 1, 26, "\"frame\"");
    add("later name", "add with=next | gray as=next", 1, 10, "no earlier stage");
    add("own name", "invert as=me in=me", 1, 17, "no earlier stage");
    add("name taken", "gray as=a | invert as=A", 1, 23, "taken");
    add("input as a name", "gray as=input", 1, 9, "taken");
    add("path without quotes", "add with=dark.png", 1, 10, "quotes");
    add("open quote", "add with=\"dark.png\ngray", 1, 10, "not closed");
    add("empty path", "add with=\"\"", 1, 10, "empty");
    add("range", "box size=257", 1, 10, "255");
    add("even", "gaussian size=4", 1, 15, "odd");
    add("fraction", "erode iterations=1.5", 1, 18, "whole");
    add("decimal comma", "gaussian sigma=1,4", 1, 16, "comma");
    add("decimal comma in a list", "tensor mean=0,5", 1, 13, "point");
    add("unit", "rotate degrees=90deg", 1, 16, "number");
    add("nan", "threshold value=nan", 1, 17, "number");
    add("hexadecimal", "threshold value=0x10", 1, 17, "number");
    add("overflow", "convert scale=1e999", 1, 15, "from");
    add("list length", "warp matrix=1,0,0,0,1", 1, 13, "6 or 9");
    add("no value", "gaussian size= sigma=1", 1, 15, "no value");
    add("no name", "gaussian 5", 1, 10, "size=");
    add("twice", "box size=3 size=5", 1, 12, "twice");
    add("no bar", "gray canny", 1, 6, "\"|\"");
    add("argument on its own line", "gaussian\nsize=5", 2, 1, "operator");
    add("after CRLF and a byte order mark", "\xEF\xBB\xBFgray\r\n\r\n\tbx", 3, 2, "\"box\"");
    add("columns count characters", "add with=\"é图\" | bx", 1, 17, "\"box\"");
    add("UTF-16", QByteArray("\xFF\xFEg\0r\0a\0y\0", 10), 1, 1, "UTF-16");
}

void ParserTest::errorsGivePlaceAndCause() {
    QFETCH(QByteArray, text);
    QFETCH(QString, cause);
    const tw_error error = errorOf(text);
    QCOMPARE(error.status, TW_ERROR_PIPELINE);
    VERIFY_MENTIONS(error.message, cause);
    QTEST(QPoint(error.column, error.line), "place");
}

void ParserTest::limits() {
    const QByteArray stages = QByteArray("invert\n").repeated(TW_MAX_STAGES), spaces(TW_MAX_TEXT_BYTES, ' ');
    QCOMPARE(errorOf(stages).status, TW_OK);
    QCOMPARE(errorOf(stages + "invert").status, TW_ERROR_LIMIT);
    QCOMPARE(errorOf(stages + "invert").line, TW_MAX_STAGES + 1);
    QCOMPARE(errorOf(spaces).status, TW_OK);
    QCOMPARE(errorOf(spaces + ' ').status, TW_ERROR_LIMIT);
    QCOMPARE(errorOf(QByteArray(TW_MAX_TEXT_BYTES, 'x')).status, TW_ERROR_PIPELINE);
    QCOMPARE(errorOf("convolve kernel=1" + QByteArray(",0").repeated(63 * 63 - 1)).status, TW_OK);
    QCOMPARE(errorOf("convolve kernel=1" + QByteArray(",0").repeated(65 * 65 - 1)).status, TW_ERROR_PIPELINE);
}

void ParserTest::readsOnlyTheGivenLength() try {
    const auto pipeline = parse(QByteArray::fromRawData("box size=15", 10));
    QCOMPARE(tw_stage_number(tw_pipeline_stage(pipeline.get(), 0), "size"), 1.0);
}
OR_FAIL

// An editor parses each of these while the text is typed.
void ParserTest::survivesEveryTruncation() {
    const QByteArray text = "\xEF\xBB\xBFgray as=g # é\r\nwarp matrix=1,0,-2e1,\n0,1,0 | add with=\"a|b\" "
                            "in=g | resize method='area'";
    for (int length = 0; length <= text.size(); ++length) {
        const tw_error error = errorOf(text.left(length));
        QVERIFY2(error.status == TW_OK ||
                     (error.status == TW_ERROR_PIPELINE && error.line > 0 && error.column > 0),
                 text.left(length));
    }
    QCOMPARE(errorOf(text).status, TW_OK);
}

TWINFRAME_TEST(ParserTest)

} // namespace twinframe::test

#include "parser_test.moc"
