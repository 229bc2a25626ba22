#include "gui/editor/pipeline_panel.h"

#include "gui/editor/operator_palette.h"
#include "gui/editor/pipeline_document.h"
#include "gui/editor/stage_model.h"
#include "ui_pipeline_panel.h"

#include <QAbstractSpinBox>
#include <QAction>
#include <QFileInfo>

#include <algorithm>

namespace twinframe {

PipelinePanel::PipelinePanel(QWidget *parent) : QWidget(parent), ui_(new Ui::PipelinePanel) {
    ui_->setupUi(this);
    ui_->formScroll->viewport()->setAutoFillBackground(false);
    ui_->stageForm->setAutoFillBackground(false);
}

PipelinePanel::~PipelinePanel() = default;

void PipelinePanel::follow(PipelineDocument &document, const Actions &actions) {
    document_ = &document;
    actions_ = actions;
    setUpPresets();
    setUpStages();
    setUpActions();
    ui_->textEdit->follow(document);
    connect(ui_->tabs, &QTabWidget::currentChanged, this, [this] {
        actions_.editText->setChecked(ui_->tabs->currentWidget() == ui_->textTab);
        emit changed();
    });
    connect(&document, &PipelineDocument::opened, this, [this] { keepsToTheEnd_ = true; });
    connect(&document, &PipelineDocument::changed, this, &PipelinePanel::showDocument);
    connect(&document, &PipelineDocument::refused, this, [this](const QString &reason) {
        refusal_ = reason;
        showMessage();
    });
    showDocument();
}

void PipelinePanel::setError(const std::optional<Error> &error) {
    const bool marksStage = error && document_->isValid() && error->stage >= 0;
    stages_->setFault(marksStage ? error->stage : -1, marksStage ? error->what() : "");
    const QString message = marksStage && ui_->tabs->currentWidget() == ui_->stagesTab ? error->what()
                            : error                                                    ? error->message()
                                                                                       : QString();
    if (std::exchange(error_, message) != message) {
        showMessage();
        ui_->textEdit->markLine(error ? error->line : 0);
    }
}

StageForm &PipelinePanel::form() {
    return *ui_->stageForm;
}

void PipelinePanel::finishTyping() {
    if (auto *field = qobject_cast<QAbstractSpinBox *>(focusWidget()); field && field->hasFocus())
        emit field->editingFinished();
    ui_->linkRow->commit();
}

void PipelinePanel::selectRow(int row) {
    const int last = document_->rowCount() - 1;
    selected_ = std::min(std::max(row, 0), last);
    keepsToTheEnd_ = selected_ == last;
    ui_->stageList->setCurrentIndex(stages_->index(selected_));
    const int stage = selected_ < 0 ? -1 : document_->rows()[selected_].stage;
    ui_->stageForm->showStage(*document_, stage,
                              selected_ < 0 ? QString() : tr("This stage is switched off."));
    ui_->linkRow->showStage(*document_, stage);
    enableActions();
    refusal_.clear();
    showMessage();
    emit changed();
}

int PipelinePanel::shownStages() const {
    if (!actions_.showSelected->isChecked() || ui_->tabs->currentWidget() != ui_->stagesTab)
        return -1;
    const auto &rows = document_->rows();
    const int count = int(std::count_if(rows.begin(), rows.begin() + (selected_ + 1),
                                        [](const StageRow &row) { return row.stage >= 0; }));
    return count == document_->pipeline().stageCount() ? -1 : count;
}

void PipelinePanel::setUpPresets() {
    QComboBox *box = ui_->presetBox;
    for (const Preset &preset : presets_) {
        box->addItem(preset.name);
        box->setItemData(box->count() - 1, preset.summary(), Qt::ToolTipRole);
    }
    box->addItem({}); // stands for any other pipeline
    box->setMaxVisibleItems(box->count());
    connect(box, qOverload<int>(&QComboBox::activated), this, [this](int index) {
        if (index < int(presets_.size()))
            emit presetPicked(presets_[index]);
        showPreset(); // the user may yet keep the old one
    });
}

void PipelinePanel::setUpStages() {
    stages_ = new StageModel(*document_, this);
    ui_->stageList->setModel(stages_);
    connect(ui_->stageList->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex &current) {
                // While rows are being removed, showDocument() has yet to choose.
                if (current.isValid() && current.row() != selected_ &&
                    stages_->rowCount() == document_->rowCount())
                    selectRow(current.row());
            });
    connect(ui_->stageList, &StageList::rowDragged, this, &PipelinePanel::moveRow);
    ui_->stageList->addActions(
        {actions_.add, actions_.toggle, actions_.moveUp, actions_.moveDown, actions_.remove});
}

void PipelinePanel::setUpActions() {
    ui_->addButton->setDefaultAction(actions_.add);
    ui_->removeButton->setDefaultAction(actions_.remove);
    ui_->upButton->setDefaultAction(actions_.moveUp);
    ui_->downButton->setDefaultAction(actions_.moveDown);
    ui_->showSelectedButton->setDefaultAction(actions_.showSelected);

    const auto on = [this](QAction *action, const std::function<void()> &effect) {
        connect(action, &QAction::triggered, this, effect);
    };
    on(actions_.add, [this] { askForStage(); });
    on(actions_.remove, [this] { document_->removeRow(selected_); });
    on(actions_.toggle, [this] { document_->switchRow(selected_, document_->rows()[selected_].stage < 0); });
    on(actions_.moveUp, [this] { moveRow(selected_, selected_ - 1); });
    on(actions_.moveDown, [this] { moveRow(selected_, selected_ + 1); });
    on(actions_.previous, [this] { selectRow(selected_ - 1); });
    on(actions_.next, [this] { selectRow(selected_ + 1); });
    connect(actions_.showSelected, &QAction::toggled, this, &PipelinePanel::changed);
    on(actions_.editText, [this] {
        const bool asText = actions_.editText->isChecked();
        ui_->tabs->setCurrentWidget(asText ? ui_->textTab : ui_->stagesTab);
        (asText ? static_cast<QWidget *>(ui_->textEdit) : ui_->stageList)->setFocus(Qt::ShortcutFocusReason);
    });
}

void PipelinePanel::askForStage() {
    auto *palette = new OperatorPalette(document_->context(), this);
    connect(palette, &OperatorPalette::picked, this, [this](const tw_operator &op) {
        const int row = selected_ + 1;
        if (document_->addRow(row, op.name))
            selectRow(row);
    });
    palette->open();
}

void PipelinePanel::moveRow(int row, int to) {
    if (document_->moveRow(row, to))
        selectRow(to);
}

void PipelinePanel::showDocument() {
    showPreset();
    ui_->stagesTab->setEnabled(document_->isValid());
    selectRow(keepsToTheEnd_ ? document_->rowCount() - 1 : selected_);
    if (!document_->isValid())
        ui_->tabs->setCurrentWidget(ui_->textTab);
}

void PipelinePanel::showPreset() {
    const PipelineText &text = document_->text();
    const auto named = [this](const QString &wanted) {
        return std::ranges::find_if(presets_, [&](const Preset &one) { return one.text == wanted; });
    };
    const auto origin = named(document_->savedText());
    const QString name = !text.path.isEmpty()       ? QFileInfo(text.path).fileName()
                         : origin != presets_.end() ? origin->name
                                                    : tr("untitled");
    const int other = int(presets_.size());
    const int index = text.path.isEmpty() ? int(named(text.text) - presets_.begin()) : other;
    ui_->presetBox->setItemText(other, document_->isModified() ? tr("%1 (edited)").arg(name) : name);
    ui_->presetBox->setCurrentIndex(index);
    qobject_cast<QListView *>(ui_->presetBox->view())->setRowHidden(other, index != other);
}

void PipelinePanel::enableActions() {
    const bool hasRow = document_->isValid() && selected_ >= 0;
    actions_.add->setEnabled(document_->isValid());
    actions_.remove->setEnabled(hasRow);
    actions_.toggle->setEnabled(hasRow);
    actions_.toggle->setText(hasRow && document_->rows()[selected_].stage < 0 ? tr("Switch Stage &On")
                                                                              : tr("Switch Stage &Off"));
    for (QAction *action : {actions_.moveUp, actions_.previous})
        action->setEnabled(hasRow && selected_ > 0);
    for (QAction *action : {actions_.moveDown, actions_.next})
        action->setEnabled(hasRow && selected_ < document_->rowCount() - 1);
}

void PipelinePanel::showMessage() {
    ui_->pipelineMessage->setMessage(refusal_.isEmpty() ? error_ : refusal_);
}

} // namespace twinframe
