#pragma once

#include "gui/editor/pipeline_document.h"
#include "gui/live/session.h"
#include "gui/viewer/viewer_model.h"
#include "jobs/presets.h"

#include <QMainWindow>

class QSettings;

namespace Ui {
class MainWindow;
}

namespace twinframe {

class ElidedLabel;
class FileCommands;
class TableTab;
class Tools;
class ViewControls;

// Ties the models to their views and the menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    struct Start {
        QStringList arguments; // a source and a .pipeline file; without a source, the test scene
        std::optional<Preset> preset;
        QStringList shown; // "input" or an engine's name, for each side; only those engines then run
    };

    // The context and the settings must outlive it. Without settings it remembers nothing. The first two
    // engines are on show at the first start.
    MainWindow(tw_context *context, QSettings *settings, const Engines &engines = allEngines());
    ~MainWindow() override;

    // Call once.
    void start(const Start &start);
    // At the first start: takes most of a large screen, and all of a small one.
    void suitScreen();
    // Once it has closed: ends its export and waits for its files. After that it can only be destroyed.
    void finishWriting();
    const Session &session() const { return session_; }
    const ViewerModel &viewerModel() const { return viewerModel_; }

signals:
    // Something could not be opened, read or saved.
    void failed(const QString &message);

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void setUpActions();
    void setUpEditing();
    void setUpTimings();
    void setUpTools();
    void setUpMessages();
    void chooseViews(const QStringList &names);
    void restore();
    void store() const;
    void showSource();
    void showTitle();
    void showResults();
    void announce(const QString &message);
    void showAbout();

    std::unique_ptr<Ui::MainWindow> ui_;
    QSettings *settings_;
    PipelineDocument document_;
    Session session_;
    ViewerModel viewerModel_;
    std::unique_ptr<Tools> tools_;
    std::unique_ptr<FileCommands> files_;
    std::unique_ptr<ViewControls> view_;
    ElidedLabel *probeLabel_, *sourceLabel_;
    TableTab *table_ = nullptr;
};

} // namespace twinframe
