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
class StageForm;
class StageModel;

// The presets, the stage list with its form, and the text: three views of one document.
class PipelinePanel : public QWidget {
    Q_OBJECT

public:
    struct Actions {
        QAction *add, *remove, *toggle, *moveUp, *moveDown, *previous, *next, *showSelected, *editText;
    };

    explicit PipelinePanel(QWidget *parent = nullptr);
    ~PipelinePanel() override;

    // Call once, first. Gives the actions their effects.
    void follow(PipelineDocument &document, const Actions &actions);
    void setError(const std::optional<Error> &error);
    StageForm &form();
    // Enters a value that has been typed into a field, as Return would.
    void finishTyping();
    void selectRow(int row);
    // How many stages the picture should have been through; -1 is all.
    int shownStages() const;

signals:
    void presetPicked(const twinframe::Preset &preset);
    // The text or shownStages() may have changed.
    void changed();

private:
    void setUpPresets();
    void setUpStages();
    void setUpActions();
    void askForStage();
    void moveRow(int row, int to);
    void showDocument();
    void showPreset();
    void enableActions();
    void showMessage();

    std::unique_ptr<Ui::PipelinePanel> ui_;
    const std::vector<Preset> presets_ = allPresets();
    PipelineDocument *document_ = nullptr;
    Actions actions_{};
    StageModel *stages_ = nullptr;
    int selected_ = -1;
    bool keepsToTheEnd_ = true; // the last row is selected, and stays so as rows come and go
    QString error_, refusal_;
};

} // namespace twinframe
