#pragma once

#include "jobs/error.h"
#include "jobs/presets.h"

#include <QWidget>

#include <optional>

namespace Ui {
class PipelinePanel;
}

namespace twinframe {

class PipelineDocument;
class StageModel;

// The presets, the stage list with its form, and the text: three views of one document.
class PipelinePanel : public QWidget {
    Q_OBJECT

public:
    explicit PipelinePanel(QWidget *parent = nullptr);
    ~PipelinePanel() override;

    // Call once, first.
    void setDocument(PipelineDocument &document);
    void setError(const std::optional<Error> &error);

signals:
    void presetPicked(const twinframe::Preset &preset);

private:
    void setUpPresets();
    void setUpStages();
    void showDocument();
    void showText();
    void selectStage(int stage);
    void showMessage();

    std::unique_ptr<Ui::PipelinePanel> ui_;
    const std::vector<Preset> presets_ = allPresets();
    PipelineDocument *document_ = nullptr;
    StageModel *stages_ = nullptr;
    int selected_ = 0;
    QString error_, refusal_;
};

} // namespace twinframe
