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
    void setStageTypes(const QVector<tw_type> &types);

signals:
    void presetPicked(const twinframe::Preset &preset);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void setUpPresets();
    void setUpStages();
    void showDocument();
    void showText();
    // -1 takes the first stage that has a parameter.
    void selectStage(int stage);
    void showMessage();
    void markLine(int line);

    std::unique_ptr<Ui::PipelinePanel> ui_;
    const std::vector<Preset> presets_ = allPresets();
    PipelineDocument *document_ = nullptr;
    StageModel *stages_ = nullptr;
    int selected_ = -1;
    QString shownText_, error_, refusal_;
};

} // namespace twinframe
