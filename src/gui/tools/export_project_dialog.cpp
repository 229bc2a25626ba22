#include "gui/tools/export_project_dialog.h"

#include "jobs/error.h"
#include "jobs/project/project.h"
#include "ui_export_project_dialog.h"

#include <QFileDialog>
#include <QFontDatabase>

namespace twinframe {
namespace {

QString unusedFolderIn(const QDir &parent) {
    const QString name = "twinframe-project";
    QString path = parent.filePath(name);
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = parent.filePath(QString("%1-%2").arg(name).arg(number));
    return QDir::toNativeSeparators(path);
}

} // namespace

ExportProjectDialog::ExportProjectDialog(tw_context *context, PipelineText pipeline, QWidget *parent)
    : QDialog(parent), ui_(new Ui::ExportProjectDialog), context_(context), pipeline_(std::move(pipeline)) {
    ui_->setupUi(this);
    ui_->folder->setText(unusedFolderIn(QDir::home()));
    ui_->commands->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    connect(ui_->browse, &QPushButton::clicked, this, &ExportProjectDialog::browse);
    connect(ui_->buttons, &QDialogButtonBox::accepted, this, &ExportProjectDialog::write);
    connect(ui_->buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    ui_->buttons->button(QDialogButtonBox::Ok)->setText(tr("&Export"));
}

ExportProjectDialog::~ExportProjectDialog() = default;

// A window has no working folder that its user could know.
QString ExportProjectDialog::folder() const {
    const QString typed = QDir::fromNativeSeparators(ui_->folder->text().trimmed());
    return typed.isEmpty() ? typed : QDir::home().filePath(typed.startsWith("~/") ? typed.mid(2) : typed);
}

void ExportProjectDialog::browse() {
    auto *dialog = new QFileDialog(this, tr("Choose Folder"), QFileInfo(folder()).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString &path) {
        ui_->folder->setText(QDir(path).isEmpty() ? QDir::toNativeSeparators(path) : unusedFolderIn(path));
    });
    dialog->open();
}

void ExportProjectDialog::write() {
    ProjectRequest request{folder(), ui_->cmake->isChecked() ? BuildSystem::CMake : BuildSystem::QMake};
    try {
        if (ui_->withPipeline->isChecked())
            request.pipeline = Pipeline::load(context_, pipeline_);
        writeProject(request);
    } catch (const std::exception &exception) {
        ui_->problem->setMessage(Error::from(exception).message());
        return;
    }
    ui_->commands->setPlainText(buildCommands(request).trimmed());
    ui_->pages->setCurrentWidget(ui_->written);
    ui_->buttons->setStandardButtons(QDialogButtonBox::Close);
}

} // namespace twinframe
