#pragma once

#include "gui/timings/benchmarker.h"
#include "gui/timings/live_figures.h"
#include "gui/timings/timing_model.h"

#include <QWidget>

class QCheckBox;

namespace Ui {
class TimingsPanel;
}

namespace twinframe {

// The verdict, and under it the live figures, the last benchmark or its size sweep.
class TimingsPanel : public QWidget {
    Q_OBJECT

public:
    explicit TimingsPanel(QWidget *parent = nullptr);
    ~TimingsPanel() override;

    // The context must outlive the panel. After holdRequested(true), a benchmark waits for `isIdle`.
    void attach(tw_context *context, std::function<bool()> isIdle, MeasureFunction measure = tw_measure);
    // Cheap enough for every frame: the views follow a few times a second.
    void setFigures(LiveFigures figures);
    // For when another GPU has been chosen.
    void outdateBenchmark();
    QList<QAction *> menuActions() const { return actions(); }

signals:
    void engineSwitched(const tw_engine *engine, bool on);
    // While true nothing else may run: no decoding and no engine.
    void holdRequested(bool hold);
    void stageActivated(int stage);
    void saved(const QString &path);
    void failed(const QString &message);

protected:
    void showEvent(QShowEvent *event) override;

private:
    enum Tab { LiveTab, BenchmarkTab, SweepTab };

    void setUpTable();
    void fitTable();
    void setUpActions();
    void measure(bool withSweep);
    void askToExport(const QString &kind, const QString &extension);
    void exportTo(const QString &path);
    void save(const QString &path);
    void showBusy(bool busy);

    Tab tab() const;
    const Comparison *shownBenchmark() const;
    bool hasCurrentBenchmark() const;
    void refresh();
    void enableActions();
    void showSwitches();
    void showVerdict();
    void showProgress();
    void showSweep(const Comparison *comparison);
    void showSheet(TimingSheet sheet);
    void say(const QString &kind, const QString &sentence);

    std::unique_ptr<Ui::TimingsPanel> ui_;
    LiveFigures figures_;
    MeasureFunction measure_;
    TimingModel model_;
    std::vector<QCheckBox *> switches_;
    QString pendingExport_; // saved when the running benchmark ends
    QString failure_;       // of the last benchmark
    QString sweepNotes_;
    QTimer refreshTimer_;
    Benchmarker benchmarker_;
};

} // namespace twinframe
