#pragma once

#include "jobs/pipeline.h"

#include <QDialog>

namespace Ui {
class ExportProjectDialog;
}

namespace twinframe {

// Asks what to write and where, writes it, and then shows how to build it.
class ExportProjectDialog : public QDialog {
    Q_OBJECT

public:
    ExportProjectDialog(tw_context *context, PipelineText pipeline, QWidget *parent);
    ~ExportProjectDialog() override;

private:
    QString folder() const;
    void browse();
    void write();

    std::unique_ptr<Ui::ExportProjectDialog> ui_;
    tw_context *context_;
    PipelineText pipeline_;
};

} // namespace twinframe
