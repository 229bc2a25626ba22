#include "gui/file_commands.h"

#include "gui/editor/pipeline_document.h"
#include "gui/file_dialogs.h"
#include "gui/live/session.h"
#include "gui/viewer/table_tab.h"
#include "gui/viewer/viewer_model.h"
#include "ui_main_window.h"

#include <QClipboard>
#include <QLabel>
#include <QPushButton>

namespace twinframe {

FileCommands::FileCommands(QWidget *window, Ui::MainWindow &ui, tw_context *context, const Models &models)
    : window_(window), ui_(ui), models_(models), pipelines_(window, models.document, models.session),
      opener_(window, models.session, models.document, pipelines_),
      saver_(window, models.viewer, models.document),
      exporter_(context, models.session, models.document, window),
      recent_(ui.recentMenu, [this](const QString &path) { opener_.open({path}); }) {
    setUpActions();
    passOnMessages();
    connect(&models.viewer, &ViewerModel::changed, this, &FileCommands::enableActions);
    connect(&exporter_, &Exporter::busyChanged, this, &FileCommands::enableActions);
    connect(&models.session, &Session::playbackChanged, this, &FileCommands::noteSource);
}

bool FileCommands::mayClose(bool remembers) {
    if (exporter_.isBusy() && !std::exchange(mayStopExport_, false)) {
        askToStopExport();
        return false;
    }
    if (models_.document.isModified() && !std::exchange(mayDropChanges_, false)) {
        pipelines_.confirmLosing(remembers, [this] {
            mayStopExport_ = mayDropChanges_ = true;
            window_->close();
        });
        return false;
    }
    exporter_.cancel();
    return true;
}

void FileCommands::setUpActions() {
    const auto on = [this](QAction *action, const Task &effect) {
        connect(action, &QAction::triggered, this, effect);
    };
    on(ui_.openAction, [this] { opener_.askForFile(); });
    on(ui_.openFolderAction, [this] { opener_.askForFolder(); });
    on(ui_.openSequenceAction, [this] { opener_.askForSequence(); });
    on(ui_.openLocationAction, [this] { opener_.askForStream(); });
    on(ui_.sceneAction, [this] { opener_.openScene(); });
    on(ui_.newPipelineAction, [this] { pipelines_.use({}); });
    on(ui_.openPipelineAction, [this] { pipelines_.askToOpen(); });
    on(ui_.savePipelineAction, [this] { pipelines_.save(); });
    on(ui_.savePipelineAsAction, [this] { pipelines_.saveAs(); });
    on(ui_.savePictureAction, [this] { saver_.savePicture(); });
    on(ui_.saveTableAction, [this] { saver_.saveTable(models_.table.table()); });
    on(ui_.exportVideoAction, [this] { exporter_.askForVideo(); });
    on(ui_.exportFolderAction, [this] { exporter_.askForFolder(); });
    on(ui_.cancelExportAction, [this] { exporter_.cancel(); });
    on(ui_.quitAction, [this] { window_->close(); });
    on(ui_.pasteAction, [this] {
        if (const QMimeData *pasted = QGuiApplication::clipboard()->mimeData())
            opener_.take(*pasted);
    });
    on(ui_.copyAction, [this] { copy(); });
    on(ui_.copyPipelineAction, [this] {
        QGuiApplication::clipboard()->setText(models_.document.text().text);
        emit announced(tr("Copied the pipeline"));
    });
    opener_.offerCameras(ui_.cameraMenu);
    connect(&pipelines_, &PipelineFiles::used, this, [this](const QString &path) {
        if (isPipelineFile(path)) // under another name it would be opened as a source
            recent_.add(path);
    });
}

void FileCommands::passOnMessages() {
    connect(&opener_, &Opener::failed, this, &FileCommands::failed);
    connect(&pipelines_, &PipelineFiles::failed, this, &FileCommands::failed);
    connect(&saver_, &Saver::failed, this, &FileCommands::failed);
    connect(&exporter_, &Exporter::failed, this, &FileCommands::failed);

    const auto saved = [this](const QString &path) { emit announced(tr("Saved %1").arg(path)); };
    connect(&pipelines_, &PipelineFiles::saved, this, saved);
    connect(&saver_, &Saver::saved, this, saved);
    connect(&saver_, &Saver::copied, this,
            [this](const QString &what) { emit announced(tr("Copied %1").arg(what)); });
    connect(&exporter_, &Exporter::ended, this, &FileCommands::announced);
}

void FileCommands::copy() {
    if (const auto *label = qobject_cast<QLabel *>(window_->focusWidget()); label && label->hasSelectedText())
        QGuiApplication::clipboard()->setText(label->selectedText());
    else if (qobject_cast<TableTab *>(window_->focusWidget()))
        saver_.copyTable(models_.table.table());
    else
        saver_.copyPicture(ui_.automaticRangeAction->isChecked());
}

void FileCommands::enableActions() {
    ui_.savePictureAction->setEnabled(models_.viewer.isFresh(models_.viewer.subject()));
    ui_.saveTableAction->setEnabled(models_.session.leadingLane() &&
                                    !models_.table.table().columns().isEmpty());
    ui_.exportVideoAction->setEnabled(exporter_.canExportVideo());
    ui_.exportFolderAction->setEnabled(exporter_.canExportFolder());
    ui_.cancelExportAction->setVisible(exporter_.isBusy());
}

void FileCommands::noteSource() {
    const Playback &playback = models_.session.playback();
    if (std::exchange(notedOpening_, playback.opening) != playback.opening && playback.current.frame &&
        opener_.lasts(playback.source.name))
        recent_.add(playback.source.name);
}

void FileCommands::askToStopExport() {
    QMessageBox *box =
        makeQuestion(window_, tr("Export Running"),
                     tr("An export is still running. If you quit, its unfinished file is not written."),
                     QMessageBox::Abort | QMessageBox::Cancel);
    box->button(QMessageBox::Abort)->setText(tr("&Stop and Quit"));
    box->setDefaultButton(QMessageBox::Cancel);
    box->setEscapeButton(QMessageBox::Cancel);
    const auto answered = [this](int answer) {
        mayStopExport_ = answer == QMessageBox::Abort;
        if (mayStopExport_)
            window_->close();
    };
    connect(box, &QDialog::finished, this, answered, Qt::QueuedConnection);
    box->open();
}

} // namespace twinframe
