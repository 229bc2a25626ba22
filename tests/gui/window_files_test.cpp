#include "gui/window_driver.h"
#include "main/registry.h"
#include "media/loopback_server.h"

#include <QClipboard>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMimeData>
#include <QProcess>
#include <QSettings>
#include <QSplitter>
#include <QTableView>

using namespace twinframe;

class WindowFilesTest : public QObject {
    Q_OBJECT

    static bool chooseFile(WindowDriver &ui, const QString &shortcut, const QString &path) {
        ui.press(shortcut);
        return ui.chooseFile(path);
    }

    static bool savePicture(WindowDriver &ui, const QString &path) { return chooseFile(ui, "Ctrl+E", path); }

    // The exit status, or -1.
    static int runProgram(const QStringList &arguments, QByteArray *output = nullptr) {
        // Qt's offscreen platform never frees its screen. The other tests check the window for leaks.
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("LSAN_OPTIONS", "detect_leaks=0");
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(QCoreApplication::applicationDirPath() + "/twinframe", arguments);
        if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit)
            return -1;
        if (output)
            *output = process.readAllStandardOutput();
        return process.exitCode();
    }

private slots:
    void opensFromTheMenuAndCarriesOnPastABadFile() {
        const ScratchFolder folder;
        WindowDriver ui;
        QVERIFY(chooseFile(ui, "Ctrl+O", folder.write("good & true.png", twoBlobs())));
        EVENTUALLY(ui.shows("40x30"));
        QVERIFY(chooseFile(ui, "Ctrl+O", folder.write("bad.png", "no picture")));
        EVENTUALLY(ui.label("fileMessage").contains("bad.png") && ui.shows("40x30"));
        ui.press("Ctrl+T");
        EVENTUALLY(ui.shows("1280x720"));
        QVERIFY(!ui.find("fileMessage")->isVisible());
        ui.pickFromMenu({"File", "Recent", "true.png"});
        EVENTUALLY(ui.shows("40x30"));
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

    void pastesAPictureAndAPipelineAndCopiesTheResult() {
        WindowDriver ui;
        QClipboard *clipboard = QApplication::clipboard();
        clipboard->setImage(flatPicture(10, {50, 20}));
        ui.press("Ctrl+V");
        EVENTUALLY(ui.shows("50x20"));
        clipboard->setText("invert # pasted");
        ui.press("Ctrl+V");
        EVENTUALLY(ui.showsLevel(245));
        ui.press("Ctrl+C");
        EVENTUALLY(clipboard->image().size() == QSize(50, 20));
        QCOMPARE(qGray(clipboard->image().pixel(49, 19)), 245);
        ui.press("Ctrl+Shift+C");
        QCOMPARE(clipboard->text(), "invert # pasted");
    }

    void onlyATypedUrlIsOpened() {
        const QByteArray clip =
            "YUV4MPEG2 W40 H30 F25:1 Cmono\n" + ("FRAME\n" + QByteArray(40 * 30, 'x')).repeated(500);
        const LoopbackServer server(LoopbackServer::httpAnswer(clip));
        WindowDriver ui;
        QApplication::clipboard()->setText(server.url("http://", "/clip.y4m"));
        ui.press("Ctrl+V");
        QVERIFY(ui.label("fileMessage").contains("holds no picture"));
        QCOMPARE(server.connections(), 0);
        ui.press("Ctrl+L");
        QVERIFY(ui.typeIntoDialog(server.url("http://me:secret@", "/clip.y4m")));
        EVENTUALLY(ui.shows("40x30"));
        QVERIFY(ui.window.windowTitle().contains("127.0.0.1") && !ui.window.windowTitle().contains("secret"));
        QVERIFY(!ui.find("recentMenu")->isEnabled());
    }

    void savesAPipelineElsewhereWithItsFiles() {
        const ScratchFolder folder;
        folder.write("job/offset.png", flatPicture(5));
        WindowDriver ui({folder.write("in.png", flatPicture(10))});
        QVERIFY(chooseFile(ui, "Ctrl+Shift+O",
                           folder.write("job/a.pipeline", "add with=\"offset.png\"  # why\n")));
        EVENTUALLY(ui.showsLevel(15));
        QVERIFY(chooseFile(ui, "Ctrl+Shift+S", folder.filePath("copy")));
        EVENTUALLY(folder.read("copy.pipeline") == "add with=\"job/offset.png\"  # why\n");
        ui.press("Ctrl+/, Ctrl+S");
        QCOMPARE(folder.read("copy.pipeline"), "#off: add with=\"job/offset.png\"  # why\n");
        QVERIFY(!ui.window.isWindowModified());

        folder.write("copy.pipeline", "flip  # from an editor\n");
        ui.press("Ctrl+/, Ctrl+S");
        QVERIFY(ui.answer("No"));
        QCOMPARE(folder.read("copy.pipeline"), "flip  # from an editor\n");
    }

    void aTypedValueCountsWithoutReturn() {
        const ScratchFolder folder;
        WindowDriver ui({"scene:64x48", folder.write("p.pipeline", "box size=3")});
        ui.find("stageForm/size")->setFocus();
        ui.press("Ctrl+A, 5, Ctrl+S");
        QCOMPARE(folder.read("p.pipeline"), "box size=5");
        ui.find("linkRow/as")->setFocus();
        ui.press("X, Ctrl+S");
        QCOMPARE(folder.read("p.pipeline"), "box size=5 as=x");
        ui.find("stageForm/size")->setFocus();
        ui.press("Ctrl+A, 7");
        QVERIFY(!ui.window.close());
        QVERIFY(ui.answer("Cancel"));
    }

    void aPipelineIsSavedUnderANameThatOpensAgain() {
        const ScratchFolder folder;
        WindowDriver ui;
        QVERIFY(chooseFile(ui, "Ctrl+Shift+O", folder.write("notes.txt", "invert")));
        EVENTUALLY(ui.text() == "invert");
        QVERIFY(!ui.find("recentMenu")->isEnabled());
        QVERIFY(chooseFile(ui, "Ctrl+Shift+S", folder.filePath("sigma-1.5")));
        EVENTUALLY(folder.read("sigma-1.5.pipeline") == "invert");
        QVERIFY(ui.find("recentMenu")->isEnabled());
    }

    void theStatusBarShowsWhatWasDone() {
        WindowDriver ui;
        EVENTUALLY(ui.shows());
        const auto corner = [&ui] {
            QCoreApplication::processEvents();
            return ui.find("statusBar")->grab({0, 0, 200, -1}).toImage();
        };
        const QImage before = corner();
        ui.press("Ctrl+Shift+C");
        QVERIFY(corner() != before);
    }

    void asksBeforeUnsavedWorkIsLost() {
        const ScratchFolder folder;
        WindowDriver ui;
        ui.typePipeline("invert # mine");
        ui.pickPreset("gauge");
        QVERIFY(ui.answer("Cancel"));
        ui.press("Ctrl+Q");
        QVERIFY(ui.answer("Cancel"));
        QVERIFY(ui.window.isVisible());
        QCOMPARE(ui.text(), "invert # mine");

        ui.pickPreset("gauge");
        QVERIFY(ui.answer("Save") && ui.chooseFile(folder.filePath("mine")));
        EVENTUALLY(ui.text() == findPreset("gauge").text);
        QCOMPARE(folder.read("mine.pipeline"), "invert # mine");
        ui.typePipeline("flip");
        ui.press("Ctrl+Q");
        QVERIFY(ui.answer("Discard"));
        EVENTUALLY(!ui.window.isVisible());
    }

    void theLayoutAndThePipelineReturn() {
        const ScratchFolder folder;
        QSettings settings(folder.filePath("settings.ini"), QSettings::IniFormat);
        const QString file = folder.write("mine.pipeline", "invert\n");
        int sideWidth = 0;
        {
            WindowDriver ui({"scene:64x48", file}, {}, allEngines(), &settings);
            ui.window.resize(1500, 540);
            ui.pick("rightChooser", "input");
            ui.press("Ctrl+2, F7, F8, Ctrl+/");
            const QWidget &handle = *ui.find<QSplitter>("columns")->handle(1);
            ui.drag(handle, {1, 100}, {61, 100});
            sideWidth = ui.find("sideColumn")->width();
            ui.press("Ctrl+Q");
            QVERIFY(ui.answer("Keep"));
            EVENTUALLY(!ui.window.isVisible());
        }
        WindowDriver ui({"scene:64x48"}, {}, allEngines(), &settings);
        QCOMPARE(ui.text(), "#off: invert\n");
        QVERIFY(ui.window.isWindowModified() && ui.window.windowTitle().contains("mine.pipeline"));
        QCOMPARE(ui.window.viewerModel().mode(), ViewerModel::Wipe);
        QCOMPARE(ui.window.viewerModel().choice(ViewerModel::Right), ViewerModel::input);
        QVERIFY(!ui.find("histogram")->isVisible() && ui.find("recentMenu")->isEnabled());
        QCOMPARE(ui.window.height(), 540);
        QCOMPARE(ui.find("sideColumn")->width(), sideWidth);
    }

    void aLastPipelineWhoseFileIsGoneStillReturns() {
        const ScratchFolder folder;
        QSettings settings(folder.filePath("settings.ini"), QSettings::IniFormat);
        const QString file = folder.write("mine.pipeline", "invert\n");
        WindowDriver({"scene:64x48", file}, {}, allEngines(), &settings).press("Ctrl+Q");
        folder.write("mine.pipeline", "flip\n");
        QCOMPARE(WindowDriver({"scene:64x48"}, {}, allEngines(), &settings).text(), "flip\n");
        QFile::remove(file);
        const WindowDriver ui({"scene:64x48"}, {}, allEngines(), &settings);
        QCOMPARE(ui.text(), "invert\n");
        QVERIFY(ui.window.isWindowModified());
    }

    void listsAndSavesATableAndItsMask() {
        const ScratchFolder folder;
        WindowDriver ui({folder.write("in.png", twoBlobs()), folder.write("p.pipeline", "blobs")});
        const QAbstractItemModel *table = ui.find<QTableView>("tableView")->model();
        EVENTUALLY(ui.shows() && table->rowCount() == 2);
        QCOMPARE(table->headerData(4, Qt::Horizontal), "area");
        QCOMPARE(table->index(0, 4).data(), "6");
        QVERIFY(chooseFile(ui, "Ctrl+Alt+E", folder.filePath("found.csv")));
        EVENTUALLY(folder.read("found.csv") == twoBlobsCsv);
        QVERIFY(savePicture(ui, folder.filePath("mask.png")));
        EVENTUALLY(folder.picture("mask.png") == twoBlobs());
        QCOMPARE(ui.find<QTabWidget>("bottomTabs")->count(), 2);
        ui.find<QTabWidget>("bottomTabs")->setCurrentIndex(1);
        ui.find("tableView")->setFocus();
        ui.press("Ctrl+C");
        EVENTUALLY(QApplication::clipboard()->text() == QString(twoBlobsCsv).replace(',', '\t'));
        ui.pickPreset("edges");
        EVENTUALLY(ui.find<QTabWidget>("bottomTabs")->count() == 1);
    }

    void savesATensorAsAnArray() {
        const ScratchFolder folder;
        WindowDriver ui({folder.write("in.png", twoBlobs())});
        ui.pickPreset("network-input");
        EVENTUALLY(ui.shows("1x3x640x640 tensor f32, shown from"));
        QVERIFY(savePicture(ui, folder.filePath("tensor")));
        EVENTUALLY(folder.read("tensor.npy").contains("(1, 3, 640, 640)"));
    }

    void asksBeforeReplacingAndNeverReplacesAnInput() {
        const ScratchFolder folder;
        folder.write("in/1.png", flatPicture(10));
        folder.write("in/2.png", flatPicture(20));
        WindowDriver ui({folder.filePath("in")});
        folder.write("old.png", "old");
        EVENTUALLY(ui.shows());
        QVERIFY(savePicture(ui, folder.filePath("old")) && ui.answer("No"));
        QVERIFY(savePicture(ui, folder.filePath("in/2.png")) && ui.answer("Yes"));
        EVENTUALLY(ui.label("fileMessage").contains("never replaced"));
        QCOMPARE(folder.picture("in/2.png"), flatPicture(20));
        QCOMPARE(folder.read("old.png"), "old");
        QVERIFY(savePicture(ui, folder.filePath("old.png")) && ui.answer("Yes"));
        EVENTUALLY(folder.picture("old.png") == flatPicture(0));
    }

    void exportsAFolderAsPicturesAndAsAVideo() {
        const ScratchFolder folder;
        for (const int level : {10, 20, 30})
            folder.write(QString("in/%1.png").arg(level), flatPicture(level, {64, 48}));
        folder.write("out/other.txt", "stays");
        WindowDriver ui({folder.filePath("in"), folder.write("p.pipeline", "invert")});
        EVENTUALLY(ui.shows());
        ui.pickFromMenu({"File", "Export All"});
        QVERIFY(ui.chooseFile(folder.filePath("out")));
        EVENTUALLY(folder.names("out").contains("30.png") &&
                   ui.find<QAction>("exportVideoAction")->isEnabled());
        QCOMPARE(folder.picture("out/20.png"), flatPicture(235, {64, 48}));
        QVERIFY(chooseFile(ui, "Ctrl+Shift+E", folder.filePath("clip")));
        EVENTUALLY(QFile::exists(folder.filePath("clip.mp4")));
        QCOMPARE(Source::open(ui.context.get(), folder.filePath("clip.mp4"))->info().frameCount.value_or(0),
                 3);
    }

    void theProgramMeasuresItselfAndTakesAScreenshot() {
        const ScratchFolder folder;
        const QString path = folder.filePath("window.png");
        QByteArray output;
        QCOMPARE(
            runProgram({"--show", "input,cpu", "--measure", "0.3", "--screenshot", path, "scene:160x120"},
                       &output),
            0);
        QCOMPARE(folder.picture("window.png").size(), QSize(1280, 720));
        const QJsonObject report = QJsonDocument::fromJson(output).object();
        const QJsonArray engines = report["playing"]["engines"].toArray();
        QCOMPARE(engines.size(), 1);
        QCOMPARE(engines[0]["name"].toString(), "cpu");
        QVERIFY(report["playing"]["frames_due"].toInt() >= 17 && report["slider_ms"]["count"].toInt() > 0);

        QCOMPARE(runProgram({"--screenshot", path}), 1);
        QCOMPARE(runProgram({"--screenshot", folder.filePath("other.png"), folder.filePath("missing.mp4")}),
                 1);
        QCOMPARE(runProgram({"--show", "cpu,gpu"}), 2);
        QVERIFY(runProgram({"--measure", "0.1", "--plugin", folder.filePath("missing.so")}) > 0);
        QCOMPARE(folder.names(), QStringList{"window.png"});
    }
};

TWINFRAME_TEST(WindowFilesTest)
#include "window_files_test.moc"
