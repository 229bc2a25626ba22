#include "jobs/pipeline.h"
#include "jobs/pipeline_edit.h"
#include "main/registry.h"

#include <QTest>

using namespace twinframe;

class PipelineEditTest : public QObject {
    Q_OBJECT

    const ContextHandle context_ = makeContext();

    Pipeline parse(const QString &text, const QString &path = {}) const {
        return {context_.get(), {text, path}};
    }

private slots:
    void changesOnlyTheValue() {
        const Pipeline pipeline = parse("# größe\ngray | gaussian size=5 as=soft  # why\ninvert");
        QCOMPARE(argumentText(pipeline, 1, 0), "5");
        QCOMPARE(argumentText(pipeline, 1, 1), "");
        QCOMPARE(withArgument(pipeline, 1, 0, "11"),
                 "# größe\ngray | gaussian size=11 as=soft  # why\ninvert");
        QCOMPARE(withArgument(pipeline, 1, 1, "1.5"),
                 "# größe\ngray | gaussian size=5 as=soft sigma=1.5  # why\ninvert");
        QCOMPARE(withArgument(pipeline, 1, 0, ""), "# größe\ngray | gaussian as=soft  # why\ninvert");
        QCOMPARE(withArgument(pipeline, 1, 1, ""), pipeline.text());
    }

    void addsInTheStyleAroundIt() {
        const Pipeline pipeline = parse("gray | invert  # why\nbox");
        QCOMPARE(withStage(pipeline, 0, "flip"), "gray | flip | invert  # why\nbox");
        QCOMPARE(withStage(pipeline, 1, "flip"), "gray | invert  # why\nflip\nbox");
        QCOMPARE(withStage(pipeline, 2, "flip"), "gray | invert  # why\nbox\nflip");
        QCOMPARE(withStage(parse("# empty"), -1, "flip"), "# empty\nflip\n");
    }

    void removesOneStageWithItsSeparator() {
        const Pipeline pipeline = parse("# top\ngray | invert  # pair\n  box  # own\nflip");
        QCOMPARE(withoutStage(pipeline, 0), "# top\ninvert  # pair\n  box  # own\nflip");
        QCOMPARE(withoutStage(pipeline, 1), "# top\ngray  # pair\n  box  # own\nflip");
        QCOMPARE(withoutStage(pipeline, 2), "# top\ngray | invert  # pair\nflip");
        QCOMPARE(withoutStage(pipeline, 3), "# top\ngray | invert  # pair\n  box  # own\n");
    }

    void keepsPathsTrueInAnotherFolder() {
        const Pipeline pipeline =
            parse(R"(flat-field flat="f.png" dark="sub/d.png" | add with="/x/y.png")", "/a/b/p.pipeline");
        QCOMPARE(withPathsFrom(pipeline, "/a"),
                 R"(flat-field flat="b/f.png" dark="b/sub/d.png" | add with="/x/y.png")");
        QCOMPARE(withPathsFrom(pipeline, "/a/b"), pipeline.text());
        QCOMPARE(withPathsFrom(parse("# it's 'f.png'\ngray in='f.png'", "/a/b/p.pipeline"), "/a"),
                 "# it's 'f.png'\ngray in=\"b/f.png\"");
    }
};

TWINFRAME_TEST(PipelineEditTest)
#include "pipeline_edit_test.moc"
