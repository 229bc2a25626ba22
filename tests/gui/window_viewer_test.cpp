#include "gui/viewer/histogram_view.h"
#include "gui/viewer/preview.h"
#include "gui/viewer/viewer.h"
#include "gui/window_driver.h"
#include "jobs/fake_engines.h"
#include "main/registry.h"

#include <QRadioButton>
#include <QTabBar>
#include <QTableView>

using namespace twinframe;

class WindowViewerTest : public QObject {
    Q_OBJECT

    // Where the middle of an image's pixel is in a view.
    static QPoint spotOf(const PictureView &view, QPoint pixel) {
        return view.toWidget({pixel, QSizeF(1, 1)}, view.layer().exhibit.size()).center().toPoint();
    }

    static QRgb onScreen(PictureView &view, QPoint position) { return view.grab().toImage().pixel(position); }

    static int countOnScreen(PictureView &view, QRgb colour) {
        const QImage screen = view.grab().toImage().convertToFormat(QImage::Format_RGB32);
        const auto *pixels = reinterpret_cast<const QRgb *>(screen.constBits());
        return int(std::count(pixels, pixels + screen.width() * screen.height(), colour));
    }

private slots:
    void selectingAStageShowsItsOutputButTimesThemAll() {
        const ScratchFolder folder;
        WindowDriver ui(
            {folder.write("in.png", flatPicture(10)), folder.write("p.pipeline", "invert | threshold")});
        EVENTUALLY(ui.showsLevel(255));
        ui.selectStage(0);
        EVENTUALLY(ui.showsLevel(245) && ui.shows("After 1 invert"));
        EVENTUALLY(ui.session().lane(0).timings.stages.size() == 2);
        ui.press("Ctrl+I");
        EVENTUALLY(ui.showsLevel(255));
    }

    void zoomAndPanAreLinkedAndOnlyWhatIsVisibleIsScaled() {
        const ScratchFolder folder;
        WindowDriver ui({folder.write("in.png", flatPicture(10, {2000, 1500}))});
        EVENTUALLY(ui.shows() && !ui.picture("right").isNull());
        EVENTUALLY(ui.picture().height() <= ui.view().height());
        ui.press("Ctrl+9");
        QCOMPARE(ui.label("zoomButton"), "100%");
        EVENTUALLY(ui.view().layer().region.size() == ui.view().size());
        const QPoint before = ui.view().layer().region.topLeft();
        ui.drag(ui.view("right"), {200, 100}, {150, 130});
        EVENTUALLY(ui.view().layer().region.topLeft() == before + QPoint(50, -30));
        EVENTUALLY(ui.view("right").layer().region == ui.view().layer().region);

        const QPoint spot(100, 80);
        ui.hover(ui.view(), spot);
        const QString probed = ui.label("probe");
        const QPoint pixel = ui.view().layer().region.topLeft() + spot;
        QVERIFY(probed.startsWith(QString("x %1, y %2 ").arg(pixel.x()).arg(pixel.y())));
        QWheelEvent wheel(spot, {}, {}, {0, 360}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&ui.view(), &wheel);
        QCOMPARE(ui.label("zoomButton"), "200%");
        ui.hover(ui.view(), spot + QPoint(1, 1));
        QCOMPARE(ui.label("probe"), probed);
        ui.press("Ctrl+0");
        EVENTUALLY(ui.view().layer().region == QRect(0, 0, 2000, 1500));
    }

    void theProbeFollowsMouseAndKeys() {
        const ScratchFolder folder;
        WindowDriver ui(
            {folder.write("in.png", twoBlobs()), folder.write("p.pipeline", "convert type=u16 scale=16")});
        EVENTUALLY(ui.shows("shown from 0 to 4080") && !ui.picture("right").isNull());
        QCOMPARE(qGray(onScreen(ui.view(), spotOf(ui.view(), {4, 5}))), 255);
        ui.hover(ui.view(), spotOf(ui.view(), {4, 5}));
        QCOMPARE(ui.label("probe").simplified(), "x 4, y 5 cpu: 4080 input: 255");
        ui.press("Left");
        QCOMPARE(ui.label("probe").simplified(), "x 3, y 5 cpu: 0 input: 0");
        ui.pickFromMenu({"View", "Automatic Range"});
        EVENTUALLY(ui.shows("shown from 0 to 65535") && qGray(ui.picture().pixel(4, 5)) == 16);
    }

    void theHistogramCountsThePictureOnShow() {
        const ScratchFolder folder;
        const WindowDriver ui({folder.write("in.png", twoBlobs()), folder.write("p.pipeline", "invert")});
        const auto &counts = ui.find<HistogramView>("histogram")->counts();
        EVENTUALLY(counts && counts->name == "cpu" && counts->histogram.counts[0][0] == 10 &&
                   counts->histogram.counts[0][255] == 1190);
    }

    void theWipeIsDraggedAndKeyed() {
        const ScratchFolder folder;
        WindowDriver ui(
            {folder.write("in.png", flatPicture(10, {400, 30})), folder.write("p.pipeline", "invert")});
        ui.press("Ctrl+2");
        PictureView &view = ui.view();
        const auto levelAt = [&view](double share) {
            return qGray(onScreen(view, {int(share * view.width()), view.height() / 2 + 20}));
        };
        EVENTUALLY(levelAt(0.4) == 245 && levelAt(0.6) == 10);
        ui.drag(view, {view.width() / 2, 20}, {view.width() * 63 / 100, 20});
        QCOMPARE(levelAt(0.6), 245);
        ui.press("[");
        QCOMPARE(levelAt(0.6), 10);
    }

    void theDifferenceIsAHeatMap() {
        const ScratchFolder folder;
        WindowDriver ui({folder.write("in.png", flatPicture(40)), folder.write("p.pipeline", "flip")},
                        {"cpu", "skewed"}, {tw_cpu_engine(), fake::skewedEngine()});
        ui.press("Ctrl+3");
        EVENTUALLY(ui.label("rightCaption").startsWith("Largest difference 7;"));
        QCOMPARE(ui.picture().pixel(0, 0), heatColour(1));
        QCOMPARE(qGray(ui.picture().pixel(1, 0)), 10);
        ui.pick("rightChooser", "input");
        EVENTUALLY(ui.label("rightCaption") == "Identical in every pixel");
        ui.typePipeline("resize width=20");
        EVENTUALLY(ui.view().notice().contains("20x15 gray u8 and 40x30 gray u8") && ui.picture().isNull());
    }

    // The scene moves, so only equal frame numbers can agree.
    void aDifferenceIsOfEqualFrames() {
        WindowDriver ui({"scene:320x240"}, {"cpu", "opencv"});
        ui.press("Ctrl+3");
        QSet<qint64> frames;
        bool differed = false;
        const QObject watcher;
        connect(&ui.view(), &PictureView::painted, &watcher, [&] {
            if (const std::optional<tw_difference> difference = ui.view().layer().difference) {
                frames << ui.view().layer().exhibit.number;
                differed |= difference->largest > 0;
            }
        });
        EVENTUALLY(frames.size() >= 10);
        QVERIFY(!differed);
    }

    void foundObjectsAreBoxedWhereTheirPositionsHold() {
        constexpr QRgb box = 0xffff9f1a, chosen = 0xff2be0ff;
        const ScratchFolder folder;
        WindowDriver ui({folder.write("in.png", twoBlobs()), folder.write("p.pipeline", "blobs")});
        EVENTUALLY(countOnScreen(ui.view(), box) > 0 && countOnScreen(ui.view("right"), box) > 0);
        auto *tabs = ui.find("bottomTabs")->findChild<QTabBar *>({}, Qt::FindDirectChildrenOnly);
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(1).center());
        QTest::mouseClick(ui.find<QTableView>("tableView")->viewport(), Qt::LeftButton, {}, {10, 5});
        QVERIFY(countOnScreen(ui.view(), chosen) > 0);
        ui.typePipeline("flip | blobs");
        EVENTUALLY(ui.shows() && countOnScreen(ui.view(), box) > 0 &&
                   countOnScreen(ui.view("right"), box) == 0);
        ui.press("Ctrl+Shift+F");
        QCOMPARE(countOnScreen(ui.view(), box), 0);
    }

    void aCropIsDraggedOnThePicture() {
        const ScratchFolder folder;
        WindowDriver ui({folder.write("in.png", twoBlobs()), folder.write("p.pipeline", "invert\n")});
        const auto crop = [&ui](const QString &side, QRect pixels) {
            const PictureView &view = ui.view(side);
            const QRect place = view.toWidget(pixels, view.layer().exhibit.size()).toRect();
            ui.press("Ctrl+Shift+X");
            ui.drag(view, place.bottomRight(), place.topLeft());
        };
        EVENTUALLY(ui.shows() && !ui.picture("right").isNull());
        crop("left", {4, 5, 20, 10});
        QCOMPARE(ui.text(), "invert\ncrop x=4 y=5 width=20 height=10\n");
        EVENTUALLY(ui.shows("20x10"));
        crop("left", {1, 2, 8, 6});
        QCOMPARE(ui.text(), "invert\ncrop x=5 y=7 width=8 height=6\n");
        ui.press("Ctrl+Z, Ctrl+Z");
        QCOMPARE(ui.text(), "invert\n");
        crop("right", {1, 1, 30, 20});
        crop("right", {2, 3, 10, 10});
        QCOMPARE(ui.text(), "crop x=2 y=3 width=10 height=10\ninvert\n");
    }

    void itFitsASmallScreenInEveryTheme() {
        WindowDriver ui;
        for (const char *theme : {"Dark", "Light", "System"}) {
            ui.pickFromMenu({"View", "Theme", theme});
            QCoreApplication::processEvents();
            const QPalette palette = ui.window.palette();
            QCOMPARE(palette.window().color().lightness() < palette.windowText().color().lightness(),
                     theme == QString("Dark"));
            QVERIFY(ui.window.minimumSizeHint().width() <= 1280 &&
                    ui.window.minimumSizeHint().height() <= 640);
        }
    }

    void anEmptyRadioButtonShowsInTheDark() {
        WindowDriver ui;
        ui.pickFromMenu({"View", "Theme", "Dark"});
        const QImage picture = QRadioButton().grab().toImage();
        int lightest = 0;
        for (int x = 0; x < picture.width(); ++x)
            lightest = std::max(lightest, qGray(picture.pixel(x, picture.height() / 2)));
        QVERIFY(lightest > qGray(ui.window.palette().window().color().rgb()) + 30);
    }

    void noTwoActionsShareAKey() {
        const WindowDriver ui;
        QSet<QKeySequence> taken;
        for (const QAction *action : ui.window.findChildren<QAction *>()) {
            for (const QKeySequence &keys : action->shortcuts()) {
                QVERIFY2(!taken.contains(keys), qPrintable(keys.toString()));
                taken << keys;
            }
        }
    }
};

TWINFRAME_TEST(WindowViewerTest)
#include "window_viewer_test.moc"
