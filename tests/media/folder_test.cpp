#include "main/registry.h"
#include "media/folders.h"
#include "media/media_fixture.h"

#include <QDir>
#include <QTest>

namespace twinframe {

class FolderTest : public MediaFixture {
    Q_OBJECT

    // A folder of one-pixel pictures, whose levels count up from 0.
    QString folderOf(const QStringList &names) const {
        const QString folder = QTest::currentTestFunction() + QString(QTest::currentDataTag()) + '/';
        QDir().mkpath(path(folder));
        for (int index = 0; index < names.size(); ++index)
            write(folder + names[index], frameOf({1, 1, TW_U8, TW_GRAY, false}, {double(index)}));
        return path(folder);
    }

    Samples levelsOf(const QString &name) const {
        Samples levels;
        for (const auto source = open(name); const auto next = source->next();)
            levels.push_back(samplesOf(next->frame.image()).front());
        return levels;
    }

private slots:
    void playsPicturesInNaturalOrder() {
        const QString folder =
            folderOf({"9.png", "10.png", "a1.png", "A2.PNG", "a03.tif", "a10.png", "a10b.png",
                      "a99999999999999999999.png", "b 100%.png", "ü.png", ".hidden.png"});
        QDir(folder).mkdir("inner.png");
        QFile::copy(folder + "9.png", folder + "notes.txt");
        QCOMPARE(levelsOf(folder), Samples({0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));

        const auto source = open(folder);
        QCOMPARE(source->info().frameCount, std::optional<qint64>(10));
        for (const int number : {5, 0, 9, 0}) {
            source->seek(number);
            QCOMPARE(samplesOf(source->next()->frame.image()), Samples{double(number)});
        }
        QCOMPARE(source->next()->file, folder + "10.png");
        VERIFY_MENTIONS(mediaFailure([&] { source->seek(10); }), "the last is frame 9");
    }

    void aPatternTakesItsOwnNumbersAcrossGaps() {
        const QString folder = folderOf(
            {"s(+)_007.png", "s(+)_009.png", "s(+)_1000.png", "s(+)_08.png", "s(+)_0008.png", "t_008.png"});
        QCOMPARE(levelsOf(folder + "s(+)_%03d.png"), Samples({0, 1, 2}));
        QCOMPARE(levelsOf(folder + "s(+)_%d.png"), Samples{2});
        VERIFY_MENTIONS(readFailure(folder + "u_%d.png"), "none is numbered like that");
    }

    void aFileReallySoNamedIsNoPattern() {
        QCOMPARE(levelsOf(folderOf({"1.png", "2.png", "%d.png"}) + "%d.png"), Samples{2});
    }

    void findsThePatternAroundAPicture() {
        const QString folder =
            folderOf({"v2_0999.jp2.png", "a_0999.png", "a_1000.png", "b9.png", "b10.png", "alone1.png"});
        QCOMPARE(sequenceAround(folder + "a_1000.png"), folder + "a_%04d.png");
        QCOMPARE(sequenceAround(folder + "b10.png"), folder + "b%d.png");
        QCOMPARE(sequenceAround(folder + "alone1.png"), "");
    }

    void goesOnPastBadAndVanishedPictures() {
        const QString folder = folderOf({"0.png", "1.png", "2.png", "3.png"});
        QFile::resize(folder + "0.png", 40);
        const auto source = open(folder);
        QFile::remove(folder + "2.png");
        VERIFY_MENTIONS(mediaFailure([&] { source->next(); }),
                        "0.png: cannot be read as PNG: the file is cut off");
        QCOMPARE(source->next()->number, 1);
        VERIFY_MENTIONS(mediaFailure([&] { source->next(); }), "2.png: there is no such file");
        QCOMPARE(source->next()->number, 3);
    }

    void refusesAFolderWithoutAGoodPicture() {
        const QString folder = folderOf({});
        VERIFY_MENTIONS(readFailure(folder), "holds no pictures");
        QFile(folder + "a.png").open(QIODevice::WriteOnly);
        VERIFY_MENTIONS(readFailure(folder), "a.png: the file is empty");
    }
};

TWINFRAME_TEST(FolderTest)

} // namespace twinframe

#include "folder_test.moc"
