#include "gui/stage_form.h"

#include "gui/file_dialogs.h"
#include "gui/pipeline_document.h"
#include "gui/value_field.h"
#include "jobs/operator_reference.h"
#include "jobs/pipeline_edit.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>

namespace twinframe {
namespace {

QLabel *paragraph(const QString &text) {
    auto *label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    return label;
}

} // namespace

StageForm::StageForm(QWidget *parent) : QWidget(parent) {
    setFocusPolicy(Qt::ClickFocus); // gives it a place in the tab order, but no stop
    (new QVBoxLayout(this))->setContentsMargins(0, 6, 0, 0);
}

void StageForm::showStage(PipelineDocument &document, int stage) {
    const tw_operator *op = stage >= 0 ? document.pipeline().stage(stage).op : nullptr;
    const bool isSame = page_ && stage == stage_ && op == op_;
    document_ = &document;
    stage_ = stage;
    op_ = op;
    if (!isSame)
        rebuild();
    refresh();
}

void StageForm::setStageTypes(const QVector<tw_type> &types) {
    if (std::exchange(stageTypes_, types).value(stage_) != types.value(stage_))
        refresh();
}

void StageForm::rebuild() {
    if (page_) {
        // A field that loses the focus now must not write to the stage that replaces its own.
        for (QWidget *field : page_->findChildren<QWidget *>())
            field->disconnect(this);
        delete page_;
    }
    setters_.clear();
    page_ = new QWidget;
    auto *form = new QFormLayout(page_);
    form->setContentsMargins({});
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    if (op_) {
        QLabel *title = paragraph(op_->name);
        title->setStyleSheet("font-weight: bold");
        form->addRow(title);
    }
    form->addRow(paragraph(op_ ? op_->help : tr("With no stage the picture passes through unchanged.")));
    QWidgetList fields;
    for (int index = 0; op_ && index < tw_parameter_count(op_); ++index) {
        const tw_parameter &parameter = op_->parameters[index];
        QWidget *field = makeField(index);
        field->setObjectName(parameter.name);
        field->setToolTip(QString("<p>%1</p><p>%2</p>")
                              .arg(QString(parameter.help).toHtmlEscaped(), describeValues(parameter)));
        form->addRow(parameter.name, field);
        fields << field;
    }
    layout()->addWidget(page_);
    // New widgets would come last in the window's tab order.
    QWidget *previous = this;
    for (QWidget *field : fields)
        setTabOrder(std::exchange(previous, field), field);
}

QWidget *StageForm::makeField(int parameter) {
    const tw_parameter &descriptor = op_->parameters[parameter];
    if (descriptor.type != TW_CHOICE && descriptor.type != TW_IMAGE) {
        auto *field = new ValueField(descriptor);
        connect(field, &ValueField::edited, this,
                [this, parameter](const QString &value) { edit(parameter, value); });
        setters_.emplace_back([field](const QString &value) { field->setValue(value); });
        return field;
    }

    auto *box = new QComboBox;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    const bool takesImage = descriptor.type == TW_IMAGE;
    if (takesImage) {
        setters_.emplace_back([this, box](const QString &value) { fillImages(*box, value); });
    } else {
        box->addItems(toStringList(descriptor.choices));
        setters_.emplace_back([box](const QString &value) { box->setCurrentText(value.toLower()); });
    }
    connect(box, qOverload<int>(&QComboBox::activated), this, [this, box, parameter, takesImage](int index) {
        if (!takesImage || index < box->count() - 1) {
            edit(parameter, box->itemText(index));
            return;
        }
        refresh();
        askForPicture(box,
                      [this, parameter](const QString &path) { edit(parameter, document_->quoted(path)); });
    });
    return box;
}

void StageForm::fillImages(QComboBox &box, const QString &value) const {
    QStringList names{"input"};
    for (int stage = 0; stage < stage_; ++stage)
        if (const char *label = document_->pipeline().stage(stage).label)
            names << label;
    if (!names.contains(value))
        names << value;
    box.clear();
    box.addItems(names << tr("A file..."));
    box.setCurrentText(value);
}

void StageForm::edit(int parameter, const QString &value) {
    if (document_->isValid() && !document_->setArgument(stage_, parameter, value))
        refresh();
}

QString StageForm::defaultText(const tw_parameter &parameter) const {
    if (!parameter.default_text || qstrcmp(parameter.unit, "levels") != 0)
        return parameter.default_text;
    return QString::number(
        tw_stage_number_for(&document_->pipeline().stage(stage_), parameter.name, stageTypes_.value(stage_)));
}

void StageForm::refresh() {
    for (int parameter = 0; parameter < int(setters_.size()); ++parameter) {
        const QString written = argumentText(document_->pipeline(), stage_, parameter);
        setters_[parameter](written.isEmpty() ? defaultText(op_->parameters[parameter]) : written);
    }
}

} // namespace twinframe
