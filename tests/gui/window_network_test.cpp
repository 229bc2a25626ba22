#include "gui/window_driver.h"
#include "main/registry.h"
#include "support/onnx_model.h"

#include <QScopeGuard>
#include <QTableView>

namespace twinframe {

class WindowNetworkTest : public QObject {
    Q_OBJECT

    static QString detector(const ScratchFolder &folder) {
        folder.write("m.onnx", test::oneBoxDetector());
        folder.write("l.txt", "nut\nbolt, <b>M8\n");
        return folder.write(
            "p.pipeline",
            "letterbox width=64 height=64 | tensor | infer model='m.onnx'\ndetect labels='l.txt'");
    }

private slots:
    void boxesAndLabelsAreShownOnTheInput() {
        REQUIRE_ONNX_RUNTIME();
        const ScratchFolder folder;
        WindowDriver ui({"scene:256x128", detector(folder)});
        EVENTUALLY(ui.shows("256x128 gray") && ui.view("right").layer().exhibit.boxes.rowCount() == 1);
        const Table boxes = ui.view("right").layer().exhibit.boxes;
        QCOMPARE(boxes.caption(0), "bolt 75%");
        QCOMPARE(boxes.tabbed(),
                 "x\ty\twidth\theight\tscore\tclass\tlabel\n64\t32\t128\t64\t0.75\t1\t\"bolt, <b>M8\"\n");
        const QAbstractItemModel &rows = *ui.find<QTableView>("tableView")->model();
        EVENTUALLY(rows.index(0, 6).data() == "bolt, <b>M8");
    }

    void theFormPicksAModel() {
        REQUIRE_ONNX_RUNTIME();
        const ScratchFolder folder;
        WindowDriver ui({"scene:8x8"});
        ui.typePipeline("tensor | infer");
        ui.openTab(0);
        ui.selectStage(1);
        ui.pick("stageForm/model", "A file...");
        QVERIFY(WindowDriver::chooseFile(folder.write("m.onnx", test::colourClassifier())));
        EVENTUALLY(ui.shows("1x3 tensor"));
        ui.typePipeline(ui.text().trimmed() + " | classify");
        EVENTUALLY(ui.shows("The input, with its classes") &&
                   ui.view().layer().exhibit.boxes.rowCount() == 3);
    }

    void withoutOnnxRuntimeOpencvIsShown() {
        const ScratchFolder folder;
        const QByteArray before = qgetenv("TWINFRAME_ONNXRUNTIME");
        qputenv("TWINFRAME_ONNXRUNTIME", folder.filePath("none.so").toUtf8());
        const auto restore = qScopeGuard([&] { qputenv("TWINFRAME_ONNXRUNTIME", before); });
        const WindowDriver ui({"scene:256x128", detector(folder)});
        EVENTUALLY(ui.shows("256x128 gray"));
        QVERIFY(ui.session().isFresh(ui.session().laneNamed("opencv")));
    }
};

TWINFRAME_TEST(WindowNetworkTest)

} // namespace twinframe

#include "window_network_test.moc"
