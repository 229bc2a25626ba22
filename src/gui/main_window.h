#pragma once

#include "gui/pipeline_document.h"
#include "gui/saver.h"
#include "gui/session.h"
#include "gui/table_model.h"
#include "jobs/presets.h"

#include <QMainWindow>

class QLabel;

namespace Ui {
class MainWindow;
}

namespace twinframe {

// Ties the models to their views and the menus. The context must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    // The two engines go left and right.
    explicit MainWindow(tw_context *context, const Engines &engines = {tw_cpu_engine(), tw_cuda_engine()});
    ~MainWindow() override;

    // Opens the files with the preset, and the test scene if none of them is a picture or a video.
    void start(const QStringList &files, const Preset &preset);
    const Session &session() const { return session_; }

signals:
    // A file could not be opened, read or saved.
    void failed(const QString &message);

protected:
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void setUpActions();
    void setUpTable();
    void openFiles(const QStringList &files);
    void openScene();
    void openPipeline(const QString &path);
    void usePipeline(const PipelineText &text);
    void showSource();
    void showResults();
    void showAbout();

    std::unique_ptr<Ui::MainWindow> ui_;
    QLabel *sourceLabel_;
    PipelineDocument document_;
    Session session_;
    Saver saver_;
    TableModel table_;
};

} // namespace twinframe
