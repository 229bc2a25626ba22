#pragma once

#include "gui/tools/gpu_menu.h"
#include "jobs/pipeline.h"

#include <QAction>

namespace twinframe {

class DoctorDialog;

// Export Project, Load Plugin, the choice of GPU and the doctor, for a window to put in its menus.
// It must be destroyed before the context.
class Tools : public QObject {
    Q_OBJECT

public:
    Tools(tw_context *context, QWidget *window, std::function<PipelineText()> currentPipeline);
    ~Tools() override;

    QAction *exportProjectAction() { return &exportProject_; }
    QAction *loadPluginAction() { return &loadPlugin_; }
    QAction *doctorAction() { return &doctor_; }
    QMenu *gpuMenu() { return &gpuMenu_; }

    void loadPlugin(const QString &path);

signals:
    // The context has more operators, so a text that did not parse may now.
    void operatorsChanged();
    // Runners made from now on use another GPU, or are unavailable if it did not start.
    void gpuChanged();
    // The doctor times copies, which other work on the GPU would slow.
    void measuringChanged(bool isMeasuring);
    void failed(const QString &message);
    void announced(const QString &message);

private:
    void exportProject();
    void askForPlugin();
    void showDoctor();

    tw_context *context_;
    QWidget *window_;
    std::function<PipelineText()> currentPipeline_;
    QAction exportProject_, loadPlugin_, doctor_;
    GpuMenu gpuMenu_;
    std::unique_ptr<DoctorDialog> doctorDialog_;
};

} // namespace twinframe
