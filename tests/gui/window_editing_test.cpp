#include "gui/editor/stage_model.h"
#include "gui/window_driver.h"
#include "main/registry.h"

#include <QAbstractSpinBox>
#include <QComboBox>
#include <QListWidget>
#include <QSlider>
#include <QTextBrowser>

using namespace twinframe;

class WindowEditingTest : public QObject {
    Q_OBJECT

    static bool addStage(WindowDriver &ui, const QString &search) {
        ui.press("Ctrl+K");
        return ui.typeIntoDialog(search);
    }

private slots:
    void aFormChangesTheTextAndKeepsItsComments() {
        const WindowDriver ui;
        QString expected = ui.text();
        ui.selectStage(1);
        QTest::keyClick(ui.find("stageForm/size"), Qt::Key_Up);
        QCOMPARE(ui.text(), expected.replace("size=5", "size=7"));
        ui.setField("sigma", "1.25");
        QCOMPARE(ui.text(), expected.replace("size=7", "size=7 sigma=1.25"));
        ui.setField("size", "");
        QCOMPARE(ui.text(), expected.replace(" size=7", ""));
        QCOMPARE(ui.find<QComboBox>("presetBox")->currentText(), "edges (edited)");
    }

    void aFormRefusesWhatIsNotOneGoodValue() {
        const WindowDriver ui;
        const QString before = ui.text();
        ui.selectStage(1);
        for (const char *typed : {"4", "999", "five", "3 | invert", "3 # x", "3 sigma=2"}) {
            ui.setField("size", typed);
            QVERIFY2(ui.find("pipelineMessage")->isVisible(), typed);
            QCOMPARE(ui.text(), before);
        }
        ui.setField("size", "3");
        QVERIFY(!ui.find("pipelineMessage")->isVisible());
    }

    void choicesListsAndImagesHaveFields() {
        const WindowDriver ui;
        ui.typePipeline("invert as=back | gray | sobel | overlay");
        ui.selectStage(2);
        QTest::keyClicks(ui.find("stageForm/direction"), "y");
        ui.selectStage(3);
        ui.setField("color", "255, 0, 0");
        QTest::keyClick(ui.find("stageForm/on"), Qt::Key_Down);
        QCOMPARE(ui.text(), "invert as=back | gray | sobel direction=y | overlay color=255,0,0 on=back");
        EVENTUALLY(ui.shows("RGB u8"));

        ui.selectStage(0);
        ui.click("removeButton");
        QVERIFY(ui.label("pipelineMessage").contains("\"back\""));
        QVERIFY(ui.text().startsWith("invert"));
    }

    void aBranchIsBuiltWithoutTheText() {
        WindowDriver ui;
        ui.typePipeline("invert | gray | flip # why");
        const auto name = [&ui](const QString &typed) {
            ui.find("linkRow/as")->setFocus();
            ui.retype(ui.find("linkRow/as"), typed);
            ui.press("Return");
        };
        ui.selectStage(0);
        name("back");
        ui.selectStage(2);
        ui.pick("linkRow/in", "back");
        const QString linked = "invert as=back | gray | flip in=back # why";
        QCOMPARE(ui.text(), linked);
        EVENTUALLY(ui.shows("RGB u8"));

        for (const char *typed : {"back", "two words", "x | gray", "x # y"}) {
            name(typed);
            QVERIFY2(ui.find("pipelineMessage")->isVisible(), typed);
            QCOMPARE(ui.text(), linked);
        }
        name("last");
        ui.press("Ctrl+Z");
        QCOMPARE(ui.text(), linked);
        ui.pick("linkRow/in", "stage before");
        QCOMPARE(ui.text(), "invert as=back | gray | flip # why");
    }

    void aFormShowsDefaultsInTheUnitsOfItsStage() {
        const WindowDriver ui;
        ui.typePipeline("convert type=u16 scale=257 | canny");
        ui.selectStage(1);
        EVENTUALLY(ui.find<QAbstractSpinBox>("stageForm/low")->text() == "12850");
    }

    void aFormPicksAFile() {
        const ScratchFolder folder;
        const WindowDriver ui({folder.write("in.png", flatPicture(10))});
        ui.typePipeline("add");
        ui.selectStage(0);
        QTest::keyClick(ui.find("stageForm/with"), Qt::Key_End);
        QVERIFY(ui.chooseFile(folder.write("other.png", flatPicture(50))));
        EVENTUALLY(ui.showsLevel(60));
    }

    void everyOperatorHasAForm() {
        WindowDriver ui({"scene:16x16"});
        ui.typePipeline("");
        ui.openTab(0);
        for (int index = 0; index < tw_operator_count(ui.context.get()); ++index) {
            const tw_operator *op = tw_operator_at(ui.context.get(), index);
            QVERIFY(addStage(ui, op->name));
            QCOMPARE(ui.text().trimmed(), op->name);
            for (const tw_parameter *parameter = op->parameters; parameter->name; ++parameter)
                QVERIFY2(ui.find(QString("stageForm/") + parameter->name), op->name);
            ui.click("removeButton");
            QCOMPARE(ui.text(), "");
        }
    }

    void addingAndRemovingChangeThePicture() {
        WindowDriver ui;
        const QString before = ui.text();
        ui.selectStage(2);
        QVERIFY(addStage(ui, "resize"));
        ui.setField("width", "160");
        EVENTUALLY(ui.shows("160x120 gray"));
        ui.click("removeButton");
        EVENTUALLY(ui.shows("320x240 gray"));
        QCOMPARE(ui.text(), before);
    }

    void anErrorKeepsTheLastGoodPicture() {
        const ScratchFolder folder;
        const WindowDriver ui({folder.write("in.png", flatPicture(10))});
        ui.typePipeline("invert");
        EVENTUALLY(ui.showsLevel(245));

        QTest::keyClicks(ui.find("textEdit"), "|<b>");
        EVENTUALLY(ui.label("pipelineMessage").startsWith("line 1, column 8"));
        QCOMPARE(qGray(ui.picture().pixel(0, 0)), 245);
        QVERIFY(ui.view().notice().contains("last good"));
        QVERIFY(!ui.find<QAction>("savePictureAction")->isEnabled());

        ui.typePipeline("invert | crop x=500");
        EVENTUALLY(ui.stages().index(1, 0).data(StageModel::FaultRole).toString().contains("500"));
        QVERIFY(!ui.stages().index(0, 0).data(StageModel::FaultRole).isValid());
        ui.selectStage(1);
        ui.setField("x", "30");
        EVENTUALLY(ui.shows("10x30"));
        QVERIFY(!ui.find("pipelineMessage")->isVisible());
    }

    void thePaletteSearchesHelpAndExplains() {
        WindowDriver ui;
        ui.click("addButton");
        auto *search = ui.find("searchEdit");
        QTest::keyClicks(search, "medianblur");
        QCOMPARE(ui.find<QListWidget>("operatorList")->count(), 1);
        QVERIFY(ui.find<QTextBrowser>("help")->toPlainText().contains("odd integer, 1 to 63"));
        ui.retype(search, "no such thing");
        QTest::keyClick(search, Qt::Key_Return);
        QVERIFY(search->isVisible());
        ui.retype(search, "co");
        QTest::keyClick(search, Qt::Key_Down);
        QTest::keyClick(search, Qt::Key_Return);
        QVERIFY(ui.text().endsWith("canny\ncolor-matrix\n"));
    }

    void aSliderChangesThePictureWhileItIsDragged() {
        const ScratchFolder folder;
        WindowDriver ui({folder.write("in.png", flatPicture(100))});
        ui.typePipeline("threshold value=10");
        ui.selectStage(0);
        EVENTUALLY(ui.showsLevel(255));
        const auto *slider = ui.find<QSlider>("valueSlider");
        const int y = slider->height() / 2;
        ui.drag(*slider, {slider->width() / 5, y}, {slider->width() - 1, y}, [&] {
            QCOMPARE(ui.text(), "threshold value=255");
            EVENTUALLY(ui.showsLevel(0));
        });
        ui.press("Ctrl+Z");
        QCOMPARE(ui.text(), "threshold value=10");
        ui.press("Ctrl+Shift+Z");
        QCOMPARE(ui.text(), "threshold value=255");
    }

    void stagesAreDraggedSwitchedAndDeleted() {
        const ScratchFolder folder;
        WindowDriver ui({folder.write("in.png", flatPicture(100)),
                         folder.write("p.pipeline", "invert  # first\nthreshold value=200\n")});
        EVENTUALLY(ui.showsLevel(0));
        const QWidget &list = *ui.find<QListView>("stageList")->viewport();
        ui.drag(list, ui.stageRect(0).center(), ui.stageRect(1).bottomLeft() + QPoint(60, 0));
        QCOMPARE(ui.text(), "threshold value=200\ninvert  # first\n");
        EVENTUALLY(ui.showsLevel(255));

        const QPoint tick(10, ui.stageRect(0).center().y());
        ui.drag(list, tick, tick);
        QCOMPARE(ui.text(), "#off: threshold value=200\ninvert  # first\n");
        ui.press("Ctrl+Down");
        EVENTUALLY(ui.showsLevel(155));
        ui.press("Del");
        EVENTUALLY(ui.showsLevel(100));
        ui.press("Ctrl+/");
        QCOMPARE(ui.text(), "threshold value=200\n");
        ui.press("Ctrl+Z, Ctrl+Z, Ctrl+Z, Ctrl+Z");
        QCOMPARE(ui.text(), "invert  # first\nthreshold value=200\n");
        QVERIFY(!ui.window.isWindowModified());
    }

    void aMoveThatBreaksANameIsRefused() {
        WindowDriver ui;
        ui.typePipeline("invert as=back | add with=back");
        ui.selectStage(1);
        ui.press("Ctrl+Shift+Up");
        QCOMPARE(ui.text(), "invert as=back | add with=back");
        QVERIFY(ui.label("pipelineMessage").contains("must come after"));
    }

    void textAndFormsShareOneHistory() {
        WindowDriver ui;
        const QString preset = ui.text();
        ui.setField("low", "20");
        const QString tuned = ui.text();
        ui.press("F4, Ctrl+End, #");
        QCOMPARE(ui.text(), tuned + "#");
        ui.press("Ctrl+Z");
        QCOMPARE(ui.text(), tuned);
        ui.press("Ctrl+Z");
        QCOMPARE(ui.text(), preset);
    }

    void shortcutsWorkFromInsideAField() {
        WindowDriver ui;
        const QString preset = ui.text();
        ui.find("stageForm/low")->setFocus();
        ui.press("Up, Ctrl+Z");
        QCOMPARE(ui.text(), preset);
        QVERIFY(addStage(ui, "invert"));
        QCOMPARE(ui.text(), preset + "invert\n");
    }

    void aPipelineIsBuiltWithTheKeyboardAlone() {
        WindowDriver ui;
        EVENTUALLY(ui.find("playButton")->isVisible());
        ui.press("Ctrl+N");
        QVERIFY(addStage(ui, "resize"));
        QSet<QString> reached;
        for (int stop = 0; stop < 60; ++stop) {
            ui.press("Tab");
            const QString name = QApplication::focusWidget()->objectName();
            if (name == "width" && !reached.contains(name))
                ui.press("Ctrl+A, 8, 0, Return");
            reached << name;
        }
        EVENTUALLY(ui.shows("80x60"));
        for (const char *name : {"presetBox", "stageList", "addButton", "method", "in", "as", "leftChooser",
                                 "rightPicture", "playButton", "seekSlider", "cpuSwitch"})
            QVERIFY2(reached.contains(name), name);
    }
};

TWINFRAME_TEST(WindowEditingTest)
#include "window_editing_test.moc"
