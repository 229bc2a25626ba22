#include "gui/pipeline_panel.h"

#include "gui/pipeline_document.h"
#include "gui/stage_model.h"
#include "ui_pipeline_panel.h"

#include <QFontDatabase>
#include <QMenu>
#include <QStandardItemModel>

namespace twinframe {

PipelinePanel::PipelinePanel(QWidget *parent) : QWidget(parent), ui_(new Ui::PipelinePanel) {
    ui_->setupUi(this);
    ui_->textEdit->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    ui_->textEdit->setAcceptDrops(false); // a dropped file is opened, not typed
    ui_->formScroll->setFocusPolicy(Qt::NoFocus);
    ui_->formScroll->viewport()->setAutoFillBackground(false);
    ui_->stageForm->setAutoFillBackground(false);
}

PipelinePanel::~PipelinePanel() = default;

void PipelinePanel::setDocument(PipelineDocument &document) {
    document_ = &document;
    setUpPresets();
    setUpStages();
    connect(ui_->textEdit, &QPlainTextEdit::textChanged, this, [this] {
        document_->setText({ui_->textEdit->toPlainText(), document_->text().path});
    });
    connect(&document, &PipelineDocument::changed, this, &PipelinePanel::showDocument);
    connect(&document, &PipelineDocument::refused, this, [this](const QString &reason) {
        refusal_ = reason;
        showMessage();
    });
    showDocument();
}

void PipelinePanel::setError(const std::optional<Error> &error) {
    const QString message = error ? error->message() : QString();
    stages_->setFaultyStage(error && document_->isValid() ? error->stage : -1);
    if (std::exchange(error_, message) != message)
        showMessage();
}

void PipelinePanel::setUpPresets() {
    QComboBox *box = ui_->presetBox;
    for (const Preset &preset : presets_) {
        box->addItem(preset.name);
        box->setItemData(box->count() - 1, preset.summary(), Qt::ToolTipRole);
    }
    box->addItem(tr("(your own)"));
    qobject_cast<QStandardItemModel *>(box->model())->item(box->count() - 1)->setEnabled(false);
    box->setMaxVisibleItems(box->count());
    connect(box, qOverload<int>(&QComboBox::activated), this, [this](int index) {
        if (index >= int(presets_.size()))
            return;
        selected_ = 0;
        emit presetPicked(presets_[index]);
    });
}

void PipelinePanel::setUpStages() {
    stages_ = new StageModel(*document_, this);
    ui_->stageList->setModel(stages_);
    connect(ui_->stageList->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex &current) {
                if (current.isValid() && current.row() != selected_)
                    selectStage(current.row());
            });
    connect(ui_->removeButton, &QPushButton::clicked, this, [this] { document_->removeStage(selected_); });

    auto *menu = new QMenu(this);
    menu->setToolTipsVisible(true);
    for (int index = 0; index < tw_operator_count(document_->context()); ++index) {
        const tw_operator *op = tw_operator_at(document_->context(), index);
        QAction *action = menu->addAction(op->name, this, [this, op] {
            const int after = selected_;
            if (document_->addStage(after, *op))
                selectStage(after + 1);
        });
        action->setToolTip("<p>" + QString(op->help).toHtmlEscaped() + "</p>");
    }
    ui_->addButton->setMenu(menu);
}

void PipelinePanel::showDocument() {
    const auto preset = std::find_if(presets_.begin(), presets_.end(), [this](const Preset &one) {
        return one.text == document_->text().text;
    });
    ui_->presetBox->setCurrentIndex(int(preset - presets_.begin()));
    ui_->stagesTab->setEnabled(document_->isValid());
    if (!document_->isValid())
        ui_->tabs->setCurrentWidget(ui_->textTab);
    showText();
    selectStage(selected_);
}

void PipelinePanel::showText() {
    if (ui_->textEdit->toPlainText() == document_->text().text)
        return;
    const QSignalBlocker blocker(ui_->textEdit);
    if (ui_->textEdit->document()->isEmpty() && !ui_->textEdit->document()->isUndoAvailable()) {
        ui_->textEdit->setPlainText(document_->text().text);
        return;
    }
    // Through a cursor, so that Undo brings back what a preset or a form has replaced.
    QTextCursor cursor(ui_->textEdit->document());
    cursor.select(QTextCursor::Document);
    cursor.insertText(document_->text().text);
    ui_->textEdit->moveCursor(QTextCursor::Start);
}

void PipelinePanel::selectStage(int stage) {
    selected_ = std::min(std::max(stage, 0), stages_->rowCount() - 1);
    ui_->stageList->setCurrentIndex(stages_->index(selected_));
    ui_->stageForm->showStage(*document_, selected_);
    ui_->removeButton->setEnabled(selected_ >= 0);
    refusal_.clear();
    showMessage();
}

void PipelinePanel::showMessage() {
    ui_->pipelineMessage->setMessage(refusal_.isEmpty() ? error_ : refusal_);
}

} // namespace twinframe
