#pragma once

#include "gui/exporter.h"
#include "gui/opener.h"
#include "gui/pipeline_files.h"
#include "gui/recent_files.h"
#include "gui/saver.h"

namespace Ui {
class MainWindow;
}

namespace twinframe {

class TableModel;

// The File menu and the clipboard: gives them their effects, and sees that closing the window loses nothing.
class FileCommands : public QObject {
    Q_OBJECT

public:
    struct Models {
        PipelineDocument &document;
        Session &session;
        const ViewerModel &viewer;
        const TableModel &table;
    };

    FileCommands(QWidget *window, Ui::MainWindow &ui, tw_context *context, const Models &models);

    Opener &opener() { return opener_; }
    PipelineFiles &pipelines() { return pipelines_; }
    RecentFiles &recent() { return recent_; }
    Exporter &exporter() { return exporter_; }

    // If something could be lost it asks and returns false, and on a yes closes the window again. With
    // `remembers`, unsaved changes can be kept for the next start.
    bool mayClose(bool remembers);

signals:
    void failed(const QString &message);
    void announced(const QString &message);

private:
    void setUpActions();
    void passOnMessages();
    void copy();
    void enableActions();
    void noteSource();
    void askToStopExport();

    QWidget *window_;
    Ui::MainWindow &ui_;
    Models models_;
    PipelineFiles pipelines_;
    Opener opener_;
    Saver saver_;
    Exporter exporter_;
    RecentFiles recent_;
    int notedOpening_ = 0;
    bool mayStopExport_ = false, mayDropChanges_ = false;
};

} // namespace twinframe
