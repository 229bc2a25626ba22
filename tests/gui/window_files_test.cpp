#include "gui/window_driver.h"
#include "main/registry.h"

#include <QMessageBox>
#include <QMimeData>
#include <QProcess>
#include <QPushButton>
#include <QTableView>

using namespace twinframe;

class WindowFilesTest : public QObject {
    Q_OBJECT

    static constexpr const char *saveResult = "Ctrl+E";

    static void answer(QMessageBox::StandardButton button) {
        EVENTUALLY(qobject_cast<QMessageBox *>(QApplication::activeModalWidget()));
        QTest::mouseClick(qobject_cast<QMessageBox *>(QApplication::activeModalWidget())->button(button),
                          Qt::LeftButton);
    }

private slots:
    void opensFromTheMenuAndCarriesOnPastABadFile() {
        const ScratchFolder folder;
        WindowDriver ui;
        QVERIFY(ui.chooseFile("Ctrl+O", folder.write("good.png", twoBlobs())));
        EVENTUALLY(ui.shows("40x30"));
        QVERIFY(ui.chooseFile("Ctrl+O", folder.write("bad.png", "no picture")));
        EVENTUALLY(ui.label("fileMessage").contains("bad.png") && ui.shows("40x30"));
        ui.press("Ctrl+T");
        EVENTUALLY(ui.shows("1280x720"));
        QVERIFY(!ui.find("fileMessage")->isVisible());
    }

    void takesADroppedPictureAndPipeline() {
        const ScratchFolder folder;
        WindowDriver ui;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(folder.write("half.pipeline", "resize width=20\r\n")),
                      QUrl::fromLocalFile(folder.write("in.png", twoBlobs()))});
        const Qt::DropActions offered = Qt::CopyAction | Qt::MoveAction;
        QDragEnterEvent enter({600, 300}, offered, &data, Qt::LeftButton, Qt::ShiftModifier);
        QApplication::sendEvent(&ui.window, &enter);
        QVERIFY(enter.isAccepted());
        QDropEvent drop({600, 300}, offered, &data, Qt::LeftButton, Qt::ShiftModifier);
        QApplication::sendEvent(&ui.window, &drop);
        QCOMPARE(drop.dropAction(), Qt::CopyAction);
        EVENTUALLY(ui.shows("20x15"));
    }

    void savesAPipelineElsewhereWithItsFiles() {
        const ScratchFolder folder;
        folder.write("job/offset.png", flatPicture(5));
        WindowDriver ui({folder.write("in.png", flatPicture(10))});
        QVERIFY(ui.chooseFile("Ctrl+Shift+O",
                              folder.write("job/a.pipeline", "add with=\"offset.png\"  # why\n")));
        EVENTUALLY(ui.hasResult() && qGray(ui.picture().pixel(0, 0)) == 15);
        QVERIFY(ui.chooseFile("Ctrl+S", folder.filePath("copy")));
        EVENTUALLY(folder.read("copy.pipeline") == "add with=\"job/offset.png\"  # why\n");
        EVENTUALLY(ui.hasResult());
    }

    void listsAndSavesATableAndItsMask() {
        const ScratchFolder folder;
        WindowDriver ui({folder.write("in.png", twoBlobs()), folder.write("p.pipeline", "blobs")});
        EVENTUALLY(ui.find("tableView")->isVisible());
        const QAbstractItemModel *table = ui.find<QTableView>("tableView")->model();
        QCOMPARE(table->rowCount(), 2);
        QCOMPARE(table->headerData(4, Qt::Horizontal), "area");
        QCOMPARE(table->index(0, 4).data(), "6");
        QVERIFY(ui.chooseFile("Ctrl+Shift+E", folder.filePath("found.csv")));
        EVENTUALLY(folder.read("found.csv") == twoBlobsCsv);
        QVERIFY(ui.chooseFile(saveResult, folder.filePath("mask.png")));
        EVENTUALLY(folder.picture("mask.png") == twoBlobs());
        ui.pickPreset("edges");
        EVENTUALLY(!ui.find("tableView")->isVisible());
    }

    void savesATensorAsAnArray() {
        const ScratchFolder folder;
        WindowDriver ui;
        ui.pickPreset("network-input");
        EVENTUALLY(ui.shows("1x3x640x640 tensor f32, shown from"));
        QVERIFY(ui.chooseFile(saveResult, folder.filePath("tensor")));
        EVENTUALLY(folder.read("tensor.npy").contains("(1, 3, 640, 640)"));
    }

    void asksBeforeReplacingAndNeverReplacesTheInput() {
        const ScratchFolder folder;
        WindowDriver ui({folder.write("in.png", flatPicture(10))});
        folder.write("old.png", "old");
        EVENTUALLY(ui.hasResult());
        QVERIFY(ui.chooseFile(saveResult, folder.filePath("old")));
        answer(QMessageBox::No);
        QVERIFY(ui.chooseFile(saveResult, folder.filePath("in.png")));
        answer(QMessageBox::Yes);
        EVENTUALLY(ui.label("fileMessage").contains("never replaced"));
        QCOMPARE(folder.picture("in.png"), flatPicture(10));
        QCOMPARE(folder.read("old.png"), "old");
        QVERIFY(ui.chooseFile(saveResult, folder.filePath("old.png")));
        answer(QMessageBox::Yes);
        EVENTUALLY(folder.picture("old.png") == flatPicture(0));
    }

    void theProgramTakesAScreenshot() {
        const ScratchFolder folder;
        const auto screenshot = [&folder](const QString &input, const QString &name) {
            // Qt's offscreen platform never frees its screen. The tests above check the window for leaks.
            QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
            environment.insert("LSAN_OPTIONS", "detect_leaks=0");
            QProcess process;
            process.setProcessEnvironment(environment);
            process.start(QCoreApplication::applicationDirPath() + "/twinframe",
                          {"--preset", "gauge", "--screenshot", folder.filePath(name), input});
            return process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit
                       ? process.exitCode()
                       : -1;
        };
        QCOMPARE(screenshot("scene:320x240", "window.png"), 0);
        QCOMPARE(folder.picture("window.png").size(), QSize(1280, 720));
        QCOMPARE(screenshot("scene:320x240", "window.png"), 1);
        QCOMPARE(screenshot(folder.filePath("missing.mp4"), "other.png"), 1);
        QCOMPARE(folder.names(), QStringList{"window.png"});
    }
};

TWINFRAME_TEST(WindowFilesTest)
#include "window_files_test.moc"
