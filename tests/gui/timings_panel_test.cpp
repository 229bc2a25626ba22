#include "gui/timings/plot_view.h"
#include "gui/timings/timings_panel.h"
#include "gui/window_driver.h"
#include "jobs/modelled_machine.h"
#include "main/registry.h"
#include "support/check.h"

#include <QAbstractButton>
#include <QHeaderView>
#include <QMenu>
#include <QProgressBar>
#include <QSignalSpy>
#include <QTableView>
#include <QTextBrowser>
#include <QThread>

using namespace twinframe;

namespace {

EngineFigures running(const tw_engine *engine) {
    tw_measurement m{engine};
    fake::model(m, fake::typicalTime(engine->name, 1e6), 3);
    const double median = m.end_to_end_us.median;
    return {engine,
            EngineFigures::Running,
            {},
            {m.upload_us,
             m.compute_us,
             m.download_us,
             m.end_to_end_us,
             m.first_run_us,
             m.pinned,
             {m.stages[0], m.stages[1], m.stages[2]},
             {{1e6, median}, {2e6, median}}},
            {},
            5};
}

// A shown panel on a machine with four modelled engines.
class PanelDriver : QuietPlatform {
public:
    explicit PanelDriver(const MeasureFunction &measure = fake::modelledMachine()) {
        const CompareRequest request = fake::modelledRequest(context.get());
        figures = {request.pipeline, request.input, request.frame, 50, {}};
        for (const tw_engine *engine : allEngines())
            figures.engines.push_back(running(engine));
        panel.attach(context.get(), [this] { return ++idleQuestions > 0 && isIdle; }, measure);
        panel.setFigures(figures);
        panel.resize(1100, 300);
        panel.show();
    }

    template <typename Widget = QWidget>
    Widget *find(const char *name) const {
        return panel.findChild<Widget *>(name);
    }
    QString verdict() const { return find<QLabel>("verdict")->text(); }
    const Plot &plot() const { return find<PlotView>("chart")->plot(); }
    const QAbstractItemModel &table() const { return *find<QTableView>("table")->model(); }
    QString cell(int row, int column) const { return table().index(row, column).data().toString(); }
    bool isDone() const { return holds.size() >= 2 && !holds.last().at(0).toBool(); }

    void click(const char *name) const {
        QTest::mouseClick(find(name), Qt::LeftButton, {}, {8, find(name)->height() / 2});
    }
    void press(const char *keys) {
        panel.activateWindow();
        QVERIFY(QTest::qWaitFor([this] { return QApplication::activeWindow() == &panel; }));
        QTest::keySequence(&panel, QKeySequence(keys));
    }

    const ContextHandle context = makeContext();
    LiveFigures figures;
    bool isIdle = true;
    int idleQuestions = 0;
    TimingsPanel panel;
    QSignalSpy holds{&panel, &TimingsPanel::holdRequested};
};

// Measures the sizes up to the frame's own, and then lasts until it is cancelled.
tw_status stallingAtLargeSizes(tw_context *context, const tw_plan *plan, const tw_image *frame,
                               const tw_measure_options *options, tw_measurement *measurements, int count,
                               tw_error *error) {
    while (frame->shape.width > 640 && !options->cancelled(options->user))
        QThread::msleep(1);
    return fake::modelledMachine()(context, plan, frame, options, measurements, count, error);
}

} // namespace

class TimingsPanelTest : public QObject {
    Q_OBJECT

private slots:
    void showsLiveFiguresAndCallsThemThat() {
        const PanelDriver driver;
        VERIFY_MENTIONS(driver.verdict(), "Live estimate:</b> The GPU is worth it here: 5.3x");
        QCOMPARE(driver.table().columnCount(), 4);
        QCOMPARE(driver.cell(0, 0), "1.00 ms");
        QCOMPARE(driver.cell(1, 0), "1.25 ms");
        QCOMPARE(driver.cell(2, 1), "identical");
        QCOMPARE(driver.table().headerData(4, Qt::Vertical), "2 gaussian");
        QCOMPARE(driver.cell(4, 0), "333 µs");
        QCOMPARE(driver.cell(4, 1), "↑ fused");
        QCOMPARE(driver.cell(7, 1), "pinned");
        VERIFY_MENTIONS(driver.find("bars")->accessibleDescription(),
                        "cuda upload 114 µs, cuda compute 38.0 µs");
        QCOMPARE(driver.plot().lines.at(1).points.at(0).y(), timeCoordinate(1000));
        QCOMPARE(driver.plot().lines.at(2).points.at(0).y(), timeCoordinate(1250));
        QCOMPARE(driver.plot().rules.at(0).label, "frame budget, 20.0 ms");
    }

    void showsADisagreementAndKeepsTheSelection() {
        PanelDriver driver;
        auto *table = driver.find<QTableView>("table");
        QSignalSpy stages(&driver.panel, &TimingsPanel::stageActivated);
        table->setCurrentIndex(driver.table().index(3, 0));
        QTest::keyClick(table, Qt::Key_Down);
        driver.figures.engines[3].difference = {7, 0.01};
        driver.panel.setFigures(driver.figures);
        EVENTUALLY(driver.cell(2, 3) == "7 in 1.0%");
        QTest::keyClick(table, Qt::Key_Return);
        QCOMPARE(stages.value(0).value(0), 1);
    }

    void fourEnginesFitTheSmallestWindow() {
        PanelDriver driver;
        // What a 1280x720 window leaves it at a desktop's usual font size.
        driver.panel.resize(116 * driver.panel.fontMetrics().horizontalAdvance("0"), 300);
        driver.figures.engines[3].difference = {255, 1e-6};
        driver.panel.setFigures(driver.figures);
        EVENTUALLY(driver.cell(2, 3) == "255 in <.01%");
        const auto *table = driver.find<QTableView>("table");
        EVENTUALLY(table->horizontalHeader()->length() <= table->viewport()->width());
        QVERIFY(table->columnWidth(3) >= table->sizeHintForIndex(driver.table().index(2, 3)).width());
    }

    void withoutAGpuItsColumnSaysWhyAndHasNoNumber() {
        PanelDriver driver;
        for (const size_t index : {1, 3})
            driver.figures.engines[index] = {allEngines()[index], EngineFigures::Unavailable, "no <b>driver"};
        driver.panel.setFigures(driver.figures);
        EVENTUALLY(driver.table().columnCount() == 3);
        for (int row = 0; row < driver.table().rowCount(); ++row)
            QCOMPARE(driver.cell(row, 1), row == 0 ? "no <b>driver" : "");
        VERIFY_MENTIONS(driver.verdict(),
                        "No GPU was measured (no &lt;b&gt;driver); cpu is 2.5x as fast as opencv");
        QVERIFY(!driver.find("cudaSwitch")->isEnabled());
    }

    void enginesSwitchByClickAndByKey() {
        PanelDriver driver;
        connect(&driver.panel, &TimingsPanel::engineSwitched, this, [&](const tw_engine *engine, bool on) {
            QCOMPARE(engine, tw_cuda_engine());
            driver.figures.engines[1].state = on ? EngineFigures::Running : EngineFigures::Off;
            driver.panel.setFigures(driver.figures);
        });
        driver.click("cudaSwitch");
        EVENTUALLY(driver.table().columnCount() == 3);
        QCOMPARE(driver.table().headerData(1, Qt::Horizontal), "opencv");
        driver.find("tabs")->setFocus();
        for (const char *key : {"Tab", "Tab"})
            driver.press(key);
        QTest::keyClick(driver.panel.focusWidget(), Qt::Key_Space);
        EVENTUALLY(driver.table().columnCount() == 4);
    }

    void aBenchmarkWaitsForQuietAndHoldsUntilAnEdit() {
        PanelDriver driver;
        driver.isIdle = false;
        driver.click("benchmarkButton");
        EVENTUALLY(driver.idleQuestions > 2);
        QCOMPARE(driver.holds.size(), 1);
        VERIFY_MENTIONS(driver.verdict(), "Waiting for the live engines");
        driver.isIdle = true;
        EVENTUALLY(driver.isDone());
        VERIFY_MENTIONS(driver.verdict(), "Benchmark verdict:</b> The GPU is worth it here: 2.0x");
        QCOMPARE(driver.cell(0, 0), "230 µs");

        driver.figures.pipeline = Pipeline::load(driver.context.get(), {"gray | box | canny"});
        driver.panel.setFigures(driver.figures);
        EVENTUALLY(driver.verdict().contains("earlier pipeline"));
        QTest::keyClick(driver.find("tabs"), Qt::Key_Left);
        VERIFY_MENTIONS(driver.verdict(), "Live estimate");
    }

    void aBenchmarkOfAnotherGpuIsNotCurrent() {
        PanelDriver driver;
        driver.click("benchmarkButton");
        EVENTUALLY(driver.isDone());
        driver.panel.outdateBenchmark();
        VERIFY_MENTIONS(driver.verdict(), "earlier pipeline, input or GPU");
        driver.click("benchmarkButton");
        EVENTUALLY(driver.isDone());
        VERIFY_MENTIONS(driver.verdict(), "Benchmark verdict");
    }

    void cancellingWhileItWaitsLetsPlaybackGoOn() {
        PanelDriver driver;
        driver.isIdle = false;
        driver.press("Ctrl+B");
        driver.click("cancelButton");
        QVERIFY(driver.isDone());
    }

    void aSweepShowsProgressAndKeepsItsSizesWhenCancelled() {
        PanelDriver driver(stallingAtLargeSizes);
        driver.press("Ctrl+Shift+B");
        EVENTUALLY(driver.verdict().contains("1280x720, size 5 of 8"));
        QCOMPARE(driver.find<QProgressBar>("progress")->value(), 4);
        QCOMPARE(driver.plot().lines.at(0).points.size(), 4);
        driver.press("Esc");
        EVENTUALLY(driver.isDone());
        VERIFY_MENTIONS(driver.find<QTextBrowser>("sweepNotes")->toPlainText(),
                        "The sweep was cancelled. Break-even is near 428x240");
        QCOMPARE(driver.plot().rules.at(0).label, "break-even, 428x240");
    }

    void closingEndsASweep() {
        PanelDriver driver(stallingAtLargeSizes);
        driver.click("sweepButton");
        EVENTUALLY(driver.verdict().contains("size 5 of 8"));
    }

    void aFailedBenchmarkSaysWhyAndLetsGo() {
        PanelDriver driver([](auto, auto, auto, auto, auto, auto, tw_error *error) {
            return tw_fail(error, TW_ERROR_MEMORY, "out of memory");
        });
        driver.click("benchmarkButton");
        EVENTUALLY(driver.isDone());
        VERIFY_MENTIONS(driver.verdict(), "failed:</b> out of memory");
    }

    void nothingIsMeasuredWithoutAPipeline() {
        PanelDriver driver;
        driver.figures.pipeline.reset();
        driver.panel.setFigures(driver.figures);
        driver.press("Ctrl+B");
        QVERIFY(driver.holds.isEmpty());
        QVERIFY(!driver.find("exportButton")->isEnabled());
    }

    void exportMeasuresFirstAndOnlyOnce() {
        const ScratchFolder folder;
        PanelDriver driver(tw_measure);
        driver.figures.engines.resize(1);
        driver.panel.setFigures(driver.figures);
        QSignalSpy saved(&driver.panel, &TimingsPanel::saved), failed(&driver.panel, &TimingsPanel::failed);
        driver.press("Ctrl+R");
        QVERIFY(WindowDriver::chooseFile(folder.filePath("report")));
        EVENTUALLY(saved.size() == 1);
        QVERIFY(folder.read("report.html").contains("No GPU was measured; cpu takes"));

        // A button's menu runs a loop of its own.
        QTimer::singleShot(0, this, [menu = driver.panel.findChild<QMenu *>()] {
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().at(1)).center());
        });
        driver.click("exportButton");
        QVERIFY(WindowDriver::chooseFile(folder.filePath("report")));
        EVENTUALLY(saved.size() == 2);
        QVERIFY(folder.read("report.csv").contains("\ncpu,true,"));
        QCOMPARE(driver.holds.size(), 2);

        driver.press("Ctrl+R");
        QVERIFY(WindowDriver::chooseFile(folder.filePath("report.pdf")));
        EVENTUALLY(failed.size() == 1);
        QCOMPARE(folder.names(), QStringList({"report.csv", "report.html"}));
    }
};

TWINFRAME_TEST(TimingsPanelTest)
#include "timings_panel_test.moc"
