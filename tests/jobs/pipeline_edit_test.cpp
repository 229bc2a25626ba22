#include "jobs/pipeline.h"
#include "jobs/pipeline_edit.h"
#include "jobs/scratch_folder.h"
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
        QCOMPARE(withRow(pipeline, 0, "flip"), "flip | gray | invert  # why\nbox");
        QCOMPARE(withRow(pipeline, 1, "flip"), "gray | flip | invert  # why\nbox");
        QCOMPARE(withRow(pipeline, 2, "flip"), "gray | invert  # why\nflip\nbox");
        QCOMPARE(withRow(pipeline, 3, "flip"), "gray | invert  # why\nbox\nflip");
        QCOMPARE(withRow(parse("# empty"), 0, "flip"), "# empty\nflip\n");
    }

    void removesOneStageWithItsSeparator() {
        const Pipeline pipeline = parse("# top\ngray | invert  # pair\n  box  # own\nflip");
        QCOMPARE(withoutRow(pipeline, 0), "# top\ninvert  # pair\n  box  # own\nflip");
        QCOMPARE(withoutRow(pipeline, 1), "# top\ngray  # pair\n  box  # own\nflip");
        QCOMPARE(withoutRow(pipeline, 2), "# top\ngray | invert  # pair\nflip");
        QCOMPARE(withoutRow(pipeline, 3), "# top\ngray | invert  # pair\n  box  # own\n");
    }

    void movesAStageWithItsComments() {
        const Pipeline pipeline = parse("# top\ngray\n# above\nbox  # beside\nflip | invert");
        QCOMPARE(withRowMoved(pipeline, 1, 0), "# top\n# above\nbox  # beside\ngray\nflip | invert");
        QCOMPARE(withRowMoved(pipeline, 0, 3), "# top\n# above\nbox  # beside\nflip | invert\ngray\n");
        QCOMPARE(withRowMoved(pipeline, 0, 2), "# top\n# above\nbox  # beside\nflip\ngray\ninvert");
        QCOMPARE(withRowMoved(pipeline, 3, 1), "# top\ngray\ninvert\n# above\nbox  # beside\nflip\n");
    }

    void switchesAStageOffAndOn() {
        const QString on = "# größe\ngray\nadd with=\"a #1.png\"  # why\ninvert\n";
        const Pipeline off = parse(withRowSwitched(parse(on), 1, false));
        QCOMPARE(off.text(), "# größe\ngray\n#off: add with=\"a #1.png\"  # why\ninvert\n");
        const std::vector<StageRow> rows = stageRows(off);
        QCOMPARE(rows.size(), size_t(3));
        QCOMPARE(rows[1].text, "add with=\"a #1.png\"");
        QCOMPARE(rows[1].stage, -1);
        QCOMPARE(rows[2].stage, 1);
        QCOMPARE(withRowSwitched(off, 1, true), on);
        QCOMPARE(withoutRow(off, 1), "# größe\ngray\ninvert\n");
    }

    void aStageThatIsOffTakesOneLineAlone() {
        QCOMPARE(withRowSwitched(parse("gray | box | flip"), 1, false), "gray\n#off: box\nflip");
        QCOMPARE(withRowSwitched(parse("gray\n | box"), 1, false), "gray\n#off: box\n");
        QCOMPARE(withRowSwitched(parse("warp matrix=1,0,0, # x\n  0,1,0\nflip"), 0, false),
                 "#off: warp matrix=1,0,0,0,1,0\nflip");
        QCOMPARE(stageRows(parse("gray  #off: box\n# off: flip")).size(), size_t(1));
    }

    void cutsAfterAStage() {
        QCOMPARE(firstStages(parse("# größe\ngray | box as=b | flip"), 2), "# größe\ngray | box as=b");
        QCOMPARE(firstStages(parse("gray"), 0), "");
    }

    void findsInAndAsWhereverTheyAreWritten() {
        const QString kernel = "convolve kernel=0,0,0, # as=no\n0,1,0,0,0,0";
        const Pipeline pipeline =
            parse(kernel + " AS = soft # in=no\nadd with='a in=b.png' in=soft|blobs min-area=2");
        QCOMPARE(linkText(pipeline, 0, Link::As), "soft");
        QCOMPARE(linkText(pipeline, 0, Link::In), "");
        QCOMPARE(linkText(pipeline, 1, Link::In), "soft");
        QCOMPARE(withLink(pipeline, 1, Link::In, "input"), pipeline.text().replace("in=soft", "in=input"));
        QCOMPARE(withLink(pipeline, 0, Link::As, ""), pipeline.text().remove(" AS = soft"));
        QCOMPARE(withLink(pipeline, 2, Link::As, "found"), pipeline.text() + " as=found");
        QCOMPARE(withLink(pipeline, 2, Link::In, ""), pipeline.text());
    }

    void renamesAResultEverywhere() {
        const QString text =
            "gray as=%1 # soft é\ninvert as=softer | flat-field flat=%2 in = %1 dark=%1\nadd with=softer";
        QCOMPARE(withResultRenamed(parse(text.arg("soft", "SOFT")), 0, "a"), text.arg("a", "a"));
    }

    void keepsThePathsOfStagesThatAreOffOrWrong() {
        const ScratchFolder folder;
        folder.write("job/d.png", "a picture");
        const QString text = "#off: add with=\"%1\" # \"d.png\"\ngray #off: \"d.png\"\n  #off: add "
                             "with=\"%1\"\nad with=\"%1\" output=\"y\"";
        QCOMPARE(withPathsFrom({text.arg("d.png"), folder.filePath("job/p.pipeline")}, {},
                               folder.filePath("other")),
                 text.arg("../job/d.png"));
    }

    void keepsPathsTrueInAnotherFolder() {
        const auto moved = [&](const QString &text, const QString &folder) {
            return withPathsFrom({text, "/a/b/p.pipeline"}, parse(text).writtenPaths(), folder);
        };
        const QString text = R"(flat-field flat="f.png" dark="sub/d.png" | add with="/x/y.png")";
        QCOMPARE(moved(text, "/a"), R"(flat-field flat="b/f.png" dark="b/sub/d.png" | add with="/x/y.png")");
        QCOMPARE(moved(text, "/a/b"), text);
        QCOMPARE(moved("# it's 'f.png'\ngray in='f.png'", "/a"), "# it's 'f.png'\ngray in=\"b/f.png\"");
    }
};

TWINFRAME_TEST(PipelineEditTest)
#include "pipeline_edit_test.moc"
