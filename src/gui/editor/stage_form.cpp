#include "gui/editor/stage_form.h"

#include "gui/editor/pipeline_document.h"
#include "gui/editor/slider_scale.h"
#include "gui/editor/value_field.h"
#include "gui/file_dialogs.h"
#include "jobs/operator_reference.h"
#include "jobs/pipeline_edit.h"

#include <QComboBox>
#include <QEvent>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QSlider>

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
    (new QVBoxLayout(this))->setContentsMargins({});
}

void StageForm::showStage(PipelineDocument &document, int stage, const QString &note) {
    const tw_operator *op = stage >= 0 ? document.pipeline().stage(stage).op : nullptr;
    const bool isSame = page_ && stage == stage_ && op == op_ && note == note_;
    document_ = &document;
    stage_ = stage;
    op_ = op;
    note_ = note;
    if (!isSame)
        rebuild();
    refresh();
}

void StageForm::setStageInputs(const QVector<tw_shape> &inputs) {
    if (!tw_shape_equal(std::exchange(stageInputs_, inputs).value(stage_), inputs.value(stage_)))
        refresh();
}

void StageForm::setSourceShape(tw_shape shape) {
    if (!tw_shape_equal(std::exchange(sourceShape_, shape), shape))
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
    form->addRow(paragraph(op_ ? op_->help : note_));
    QWidgetList fields;
    for (int index = 0; op_ && index < tw_parameter_count(op_); ++index) {
        const tw_parameter &parameter = op_->parameters[index];
        QWidget *field = makeField(index);
        field->setObjectName(parameter.name);
        field->setAccessibleName(parameter.name);
        QWidget *row =
            parameter.type == TW_INTEGER || parameter.type == TW_REAL ? withSlider(field, index) : field;
        form->addRow(parameter.name, row);
        for (QWidget *part : {row, form->labelForField(row)})
            part->setToolTip(
                QString("<p>%1</p><p>%2</p>")
                    .arg(QString(parameter.help).toHtmlEscaped(), describeValues(parameter).toHtmlEscaped()));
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
    if (descriptor.type == TW_CHOICE || descriptor.type == TW_IMAGE)
        return makeChoice(parameter);
    if (descriptor.type == TW_PATH)
        return makePath(parameter);
    auto *field = new ValueField(descriptor);
    connect(field, &ValueField::edited, this,
            [this, parameter](const QString &value) { edit(parameter, value); });
    setters_.emplace(parameter, [field](const QString &value) { field->setValue(value); });
    return field;
}

QWidget *StageForm::withSlider(QWidget *field, int parameter) {
    const tw_parameter &descriptor = op_->parameters[parameter];
    auto *slider = new QSlider(Qt::Horizontal);
    slider->setObjectName(descriptor.name + QString("Slider"));
    slider->setAccessibleName(descriptor.name);
    slider->setFocusPolicy(Qt::ClickFocus); // the field's arrow keys do the same
    const auto scale = std::make_shared<SliderScale>();
    setters_.emplace(parameter, [this, slider, scale, &descriptor](const QString &text) {
        if (slider->isSliderDown()) // the scale must not stretch under the pointer
            return;
        const QSignalBlocker blocker(slider);
        *scale = SliderScale(descriptor, input(), text.toDouble());
        slider->setMaximum(scale->lastPosition());
        // A level that follows the image is white, except that a threshold is half of it.
        const int unstated = scale->lastPosition() / (qstrcmp(descriptor.name, "value") == 0 ? 2 : 1);
        slider->setValue(text.isEmpty() ? unstated : scale->positionOf(text.toDouble()));
    });
    connect(slider, &QSlider::valueChanged, this,
            [this, scale, parameter](int position) { edit(parameter, scale->textAt(position)); });
    // Not at sliderPressed: by then a click beside the handle has made its change.
    slider->installEventFilter(this);

    auto *row = new QWidget;
    auto *layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->addWidget(slider, 1);
    layout->addWidget(field);
    field->setFixedWidth(fontMetrics().horizontalAdvance("000000") + 2 * fontMetrics().height());
    return row;
}

// A drag on a slider is undone as one.
bool StageForm::eventFilter(QObject * /*slider*/, QEvent *event) {
    if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::MouseButtonDblClick)
        document_->beginGesture();
    else if (event->type() == QEvent::MouseButtonRelease || event->type() == QEvent::Hide)
        document_->endGesture();
    return false;
}

QWidget *StageForm::makeChoice(int parameter) {
    const tw_parameter &descriptor = op_->parameters[parameter];
    auto *box = new QComboBox;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    const bool takesImage = descriptor.type == TW_IMAGE;
    if (takesImage) {
        setters_.emplace(parameter, [this, box](const QString &value) { fillImages(*box, value); });
    } else {
        box->addItems(toStringList(descriptor.choices));
        setters_.emplace(parameter, [box](const QString &value) { box->setCurrentText(value.toLower()); });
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

QWidget *StageForm::makePath(int parameter) {
    const bool isModel = qstrcmp(op_->parameters[parameter].name, "model") == 0;
    auto *box = new QComboBox;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    setters_.emplace(parameter, [box](const QString &value) {
        box->clear();
        box->addItem(tr("None"), QString(""));
        if (!value.isEmpty())
            box->addItem(QFileInfo(value.mid(1).chopped(1)).fileName(), value);
        box->setCurrentIndex(box->count() - 1);
        box->addItem(tr("A file..."));
    });
    connect(box, qOverload<int>(&QComboBox::activated), this, [this, box, parameter, isModel](int index) {
        if (index < box->count() - 1) {
            edit(parameter, box->itemData(index).toString());
            return;
        }
        refresh();
        askToOpen(box, isModel ? tr("Choose Model") : tr("Choose Labels"),
                  isModel ? nameFilter(tr("ONNX models"), {"onnx"})
                          : nameFilter(tr("Text files"), {"txt", "names"}),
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
        tw_stage_number_for(&document_->pipeline().stage(stage_), parameter.name, input().type));
}

void StageForm::refresh() {
    for (const auto &[parameter, set] : setters_) {
        const QString written = argumentText(document_->pipeline(), stage_, parameter);
        set(written.isEmpty() ? defaultText(op_->parameters[parameter]) : written);
    }
}

} // namespace twinframe
