#include "gui/pipeline_panel.h"

#include "gui/operator_menu.h"
#include "gui/pipeline_document.h"
#include "gui/pipeline_highlighter.h"
#include "gui/stage_model.h"
#include "ui_pipeline_panel.h"

#include <QFontDatabase>
#include <QStandardItemModel>
#include <QTextBlock>

namespace twinframe {

PipelinePanel::PipelinePanel(QWidget *parent) : QWidget(parent), ui_(new Ui::PipelinePanel) {
    ui_->setupUi(this);
    ui_->textEdit->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    new PipelineHighlighter(ui_->textEdit->document());
    ui_->textEdit->setAcceptDrops(false); // a dropped file is opened, not typed
    ui_->stageList->setIconSize(QSize(1, 1) * fontMetrics().ascent());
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
        // Highlighting counts as a change too.
        if (const QString typed = ui_->textEdit->toPlainText(); typed != shownText_) {
            shownText_ = typed;
            document_->setText({typed, document_->text().path});
        }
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
    if (std::exchange(error_, message) != message) {
        showMessage();
        markLine(error ? error->line : 0);
    }
}

void PipelinePanel::setStageTypes(const QVector<tw_type> &types) {
    ui_->stageForm->setStageTypes(types);
}

// By the panel's height and not the tab's, so that a message does not move a field from under the pointer.
void PipelinePanel::resizeEvent(QResizeEvent * /*event*/) {
    ui_->stageList->setFixedHeight(height() * 3 / 10);
}

void PipelinePanel::markLine(int line) {
    QList<QTextEdit::ExtraSelection> marks;
    if (const QTextBlock block = ui_->textEdit->document()->findBlockByNumber(line - 1); block.isValid()) {
        QTextEdit::ExtraSelection mark{QTextCursor(block), {}};
        mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
        mark.format.setBackground(QColor(220, 60, 50, 60));
        marks << mark;
    }
    ui_->textEdit->setExtraSelections(marks);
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
        selected_ = -1;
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

    auto *menu = new OperatorMenu(document_->context(), this);
    connect(menu, &OperatorMenu::picked, this, [this](const tw_operator &op) {
        const int after = selected_;
        if (document_->addStage(after, op))
            selectStage(after + 1);
    });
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
    if (shownText_ == document_->text().text)
        return;
    const QSignalBlocker blocker(ui_->textEdit);
    if (ui_->textEdit->document()->isEmpty() && !ui_->textEdit->document()->isUndoAvailable()) {
        ui_->textEdit->setPlainText(document_->text().text);
    } else {
        // Through a cursor, so that Undo brings back what a preset or a form has replaced.
        QTextCursor cursor(ui_->textEdit->document());
        cursor.select(QTextCursor::Document);
        cursor.insertText(document_->text().text);
        ui_->textEdit->moveCursor(QTextCursor::Start);
    }
    shownText_ = ui_->textEdit->toPlainText();
}

void PipelinePanel::selectStage(int stage) {
    const Pipeline &pipeline = document_->pipeline();
    for (int index = 0; stage < 0 && index < pipeline.stageCount(); ++index)
        if (tw_parameter_count(pipeline.stage(index).op) > 0)
            stage = index;
    selected_ = std::min(std::max(stage, 0), pipeline.stageCount() - 1);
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
