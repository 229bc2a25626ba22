#include "gui/tools/gpu_menu.h"

namespace twinframe {

GpuMenu::GpuMenu(tw_context *context, Lister lister) : QMenu(tr("&GPU")), context_(context) {
    addAction(tr("Looking..."))->setEnabled(false);
    connect(this, &QMenu::aboutToShow, this, [this, list = std::move(lister)] {
        if (!std::exchange(hasAsked_, true))
            worker_.post([this, list] { inbox_.post([this, gpus = list()] { fill(gpus); }); });
    });
}

void GpuMenu::fill(const QVector<tw_gpu_properties> &gpus) {
    clear();
    if (gpus.isEmpty())
        addAction(tr("None found: see Help > Doctor"))->setEnabled(false);
    for (int index = 0; index < gpus.size(); ++index) {
        const tw_gpu &gpu = gpus[index].gpu;
        QAction *action = addAction(tr("&%1  %2, %3 GiB")
                                        .arg(index)
                                        .arg(gpu.name)
                                        .arg(double(gpu.memory_bytes) / (1 << 30), 0, 'f', 0));
        action->setCheckable(true);
        action->setChecked(index == std::max(tw_context_chosen_gpu(context_), 0));
        group_.addAction(action);
        connect(action, &QAction::triggered, this, [this, index] { choose(index); });
    }
}

void GpuMenu::choose(int index) {
    worker_.post([this, index] {
        // A failure stays with the context, and the GPU's pane shows it.
        tw_context_choose_gpu(context_, index, nullptr);
        inbox_.post([this] { emit chosen(); });
    });
}

} // namespace twinframe
