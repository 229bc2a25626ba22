// Every frame to pictures: numbered files, and a TIFF's pages.
#include "cli/command_line.h"
#include "main/registry.h"
#include "media/media_fixture.h"

#include <QTest>

namespace twinframe {

class AllFramesTest : public MediaFixture {
    Q_OBJECT

    void writeStack(const CommandLine &cli, const QString &name) const {
        const std::unique_ptr<Sink> sink = Sink::open(cli.filePath(name), Overwrite::Refuse);
        for (int page = 1; page <= 3; ++page)
            sink->write(frameOf({page, 1, TW_U16, TW_GRAY, false}, {1000.0 * page}).image(), 0);
        sink->finish();
    }

private slots:
    void aPatternGetsEachFrame() {
        const CommandLine cli;
        EXPECT_DONE(cli("run -p invert scene:64x48 --frames 3 -o f_%04d.png"));
        QCOMPARE(cli.names(), QStringList({"f_0000.png", "f_0001.png", "f_0002.png"}));
        EXPECT_DONE(cli("run -p invert scene:64x48 --frame 2 -o one%d.png"));
        QCOMPARE(cli.picture("one2.png"), cli.picture("f_0002.png"));
        QVERIFY(cli.picture("f_0001.png") != cli.picture("f_0002.png"));
    }

    void aPatternReplacesNoInputAndNothingUnasked() {
        const CommandLine cli;
        cli.write("in/7.png", flatPicture(7));
        cli.write("old1.png", "old");
        VERIFY_MENTIONS(cli("run in -o in/%d.png --overwrite").err, "never replaced");
        VERIFY_MENTIONS(cli("run scene:64x48 --frames 2 -o old%d.png").err, "old1.png exists");
        QCOMPARE(cli.names(), QStringList({"in", "old1.png"}));
        QCOMPARE(cli.read("old1.png"), "old");
        EXPECT_DONE(cli("run in -o old%d.png --overwrite"));
        QCOMPARE(cli.picture("old0.png"), flatPicture(7));
    }

    void otherNamesKeepTheirPercentSign() {
        const CommandLine cli;
        cli.write("a.png", flatPicture(7));
        EXPECT_DONE(cli("run a.png -o b%d.png"));
        EXPECT_DONE(cli("run scene:64x48 -o 100%done.png"));
        QCOMPARE(cli.names(), QStringList({"100%done.png", "a.png", "b%d.png"}));
    }

    void aStackKeepsItsPages() {
        const CommandLine cli;
        cli.write("in/a.png", flatPicture(7));
        writeStack(cli, "in/z.tif");
        EXPECT_DONE(cli("run -p invert in -o out"));
        QCOMPARE(open(cli.filePath("out/z.tif"))->info().frameCount.value(), 3);
        QCOMPARE(samplesOf(read(cli.filePath("out/z.tif"), 2).image()), Samples(3, 62535));
        EXPECT_DONE(cli("run --frame 1 in/z.tif -o one.tif"));
        QVERIFY(!open(cli.filePath("one.tif"))->info().moving);
        EXPECT_DONE(cli("run in/z.tif -o page%d.png"));
        QCOMPARE(samplesOf(read(cli.filePath("page1.png")).image()), Samples(2, 2000));
    }
};

TWINFRAME_TEST(AllFramesTest)

} // namespace twinframe

#include "all_frames_test.moc"
