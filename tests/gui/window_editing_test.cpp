#include "gui/window_driver.h"
#include "main/registry.h"

#include <QAbstractSpinBox>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>

using namespace twinframe;

class WindowEditingTest : public QObject {
    Q_OBJECT

    static void addStage(const WindowDriver &ui, const QString &name) {
        // A click on the button would not return until the menu closes.
        ui.find<QPushButton>("addButton")->menu()->popup({0, 0});
        auto *list = ui.find<QListWidget>("operatorList");
        QListWidgetItem *item = list->findItems(name, Qt::MatchExactly).first();
        list->scrollToItem(item);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(item).center());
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
        QCOMPARE(ui.find<QComboBox>("presetBox")->currentText(), "(your own)");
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
        EVENTUALLY(ui.hasResult() && qGray(ui.picture().pixel(0, 0)) == 60);
    }

    void everyOperatorHasAForm() {
        const WindowDriver ui({"scene:16x16"});
        ui.typePipeline("");
        ui.openTab(0);
        for (int index = 0; index < tw_operator_count(ui.context.get()); ++index) {
            const tw_operator *op = tw_operator_at(ui.context.get(), index);
            addStage(ui, op->name);
            QCOMPARE(ui.text().trimmed(), op->name);
            for (const tw_parameter *parameter = op->parameters; parameter->name; ++parameter)
                QVERIFY2(ui.find(QString("stageForm/") + parameter->name), op->name);
            ui.click("removeButton");
            QCOMPARE(ui.text(), "");
        }
    }

    void addingAndRemovingChangeThePicture() {
        const WindowDriver ui;
        const QString before = ui.text();
        ui.selectStage(2);
        addStage(ui, "resize");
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
        EVENTUALLY(ui.hasResult() && qGray(ui.picture().pixel(0, 0)) == 245);

        QTest::keyClicks(ui.find("textEdit"), "|<b>");
        EVENTUALLY(ui.label("pipelineMessage").startsWith("line 1, column 8"));
        QCOMPARE(qGray(ui.picture().pixel(0, 0)), 245);
        QVERIFY(ui.notice("cpuPane").contains("last good"));
        QVERIFY(!ui.hasResult());

        ui.typePipeline("invert | crop x=500");
        const QAbstractItemModel *stages = ui.find<QListView>("stageList")->model();
        EVENTUALLY(stages->index(1, 0).data(Qt::DecorationRole).isValid());
        QVERIFY(!stages->index(0, 0).data(Qt::DecorationRole).isValid());
        ui.selectStage(1);
        ui.setField("x", "30");
        EVENTUALLY(ui.shows("10x30"));
        QVERIFY(!ui.find("pipelineMessage")->isVisible());
    }

    void undoBringsBackWhatAPresetReplaced() {
        const WindowDriver ui;
        ui.typePipeline("invert # mine");
        ui.pickPreset("gauge");
        QCOMPARE(ui.text(), findPreset("gauge").text);
        QTest::keyClick(ui.find("textEdit"), Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.text(), "invert # mine");
        QCOMPARE(ui.find<QListView>("stageList")->model()->rowCount(), 1);
    }
};

TWINFRAME_TEST(WindowEditingTest)
#include "window_editing_test.moc"
