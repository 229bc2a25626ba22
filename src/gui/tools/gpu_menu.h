#pragma once

#include "gui/newest_only.h"
#include "jobs/doctor/facts.h"

#include <QActionGroup>
#include <QMenu>

namespace twinframe {

// The machine's GPUs, with a mark at the one in use. Listing and starting them happen off the GUI thread.
class GpuMenu : public QMenu {
    Q_OBJECT

public:
    using Lister = std::function<QVector<tw_gpu_properties>()>;

    explicit GpuMenu(tw_context *context, Lister lister = doctor::listGpus);

signals:
    void chosen();

private:
    void fill(const QVector<tw_gpu_properties> &gpus);
    void choose(int index);

    tw_context *context_;
    QActionGroup group_{nullptr};
    bool hasAsked_ = false;
    Inbox inbox_;
    Worker worker_;
};

} // namespace twinframe
