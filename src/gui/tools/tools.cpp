#include "gui/tools/tools.h"

#include "gui/file_dialogs.h"
#include "gui/tools/doctor_dialog.h"
#include "gui/tools/export_project_dialog.h"
#include "jobs/context_options.h"
#include "jobs/error.h"

#include <QFileInfo>

namespace twinframe {

Tools::Tools(tw_context *context, QWidget *window, std::function<PipelineText()> currentPipeline)
    : context_(context), window_(window), currentPipeline_(std::move(currentPipeline)),
      exportProject_(tr("Export Pro&ject...")), loadPlugin_(tr("Load Pl&ugin...")), doctor_(tr("&Doctor")),
      gpuMenu_(context) {
    exportProject_.setStatusTip(tr("Write a Qt project of your own, around this pipeline or a CUDA kernel"));
    loadPlugin_.setStatusTip(tr("Add operators from a library that you have built"));
    doctor_.setStatusTip(tr("Check the driver, the CUDA Toolkit and the GPU"));
    connect(&exportProject_, &QAction::triggered, this, &Tools::exportProject);
    connect(&loadPlugin_, &QAction::triggered, this, &Tools::askForPlugin);
    connect(&doctor_, &QAction::triggered, this, &Tools::showDoctor);
    connect(&gpuMenu_, &GpuMenu::chosen, this, &Tools::gpuChanged);
}

Tools::~Tools() = default;

void Tools::loadPlugin(const QString &path) {
    try {
        const QStringList added = twinframe::loadPlugin(context_, path);
        const QString name = QFileInfo(path).fileName();
        if (added.isEmpty()) {
            emit failed(
                tr("%1 is already loaded. To use a newer build of it, start Twinframe again.").arg(name));
            return;
        }
        emit operatorsChanged();
        emit announced(tr("%1 added %2").arg(name, added.join(", ")));
    } catch (const Error &error) {
        emit failed(error.message());
    }
}

void Tools::exportProject() {
    auto *dialog = new ExportProjectDialog(context_, currentPipeline_(), window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

void Tools::askForPlugin() {
    askToOpen(window_, tr("Load Plugin"), nameFilter(tr("Plugins"), {"so", "dll"}),
              [this](const QString &path) { loadPlugin(path); });
}

void Tools::showDoctor() {
    // Kept when closed, so that closing never waits for a check in progress.
    if (!doctorDialog_) {
        doctorDialog_ = std::make_unique<DoctorDialog>(
            [context = context_] { return doctor::gatherFacts(context); }, window_);
        connect(doctorDialog_.get(), &DoctorDialog::checkingChanged, this, &Tools::measuringChanged);
    }
    doctorDialog_->show();
    doctorDialog_->raise();
    doctorDialog_->check();
}

} // namespace twinframe
