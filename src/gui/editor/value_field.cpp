#include "gui/editor/value_field.h"

#include "gui/editor/undo_keys.h"

#include <QLineEdit>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace twinframe {

ValueField::ValueField(const tw_parameter &parameter, QWidget *parent)
    : QAbstractSpinBox(parent), parameter_(parameter) {
    setButtonSymbols(parameter.type == TW_LIST || parameter.type == TW_NAME ? NoButtons : UpDownArrows);
    lineEdit()->setPlaceholderText(parameter.default_text ? parameter.default_text : tr("auto"));
    connect(this, &ValueField::editingFinished, this, &ValueField::commit);
}

void ValueField::setValue(const QString &value) {
    value_ = value;
    if (text() != value) {
        lineEdit()->setText(value);
        lineEdit()->setCursorPosition(0);
    }
    update();
}

void ValueField::stepBy(int steps) {
    constexpr int digits = 12; // hides what adding tenths leaves in the last places
    const double next = std::round((text().toDouble() + steps * step()) * 1e12) / 1e12;
    lineEdit()->setText(QString::number(std::clamp(next, parameter_.min, parameter_.max), 'g', digits));
    commit();
}

// The window's history is the only one, unless something has been typed and not yet entered.
bool ValueField::event(QEvent *event) {
    return (text() != value_ || !isUndoKey(*event)) && QAbstractSpinBox::event(event);
}

QAbstractSpinBox::StepEnabled ValueField::stepEnabled() const {
    bool isNumber = false;
    const double number = text().toDouble(&isNumber);
    StepEnabled enabled;
    if (isNumber && buttonSymbols() != NoButtons) {
        enabled.setFlag(StepUpEnabled, number < parameter_.max);
        enabled.setFlag(StepDownEnabled, number > parameter_.min);
    }
    return enabled;
}

double ValueField::step() const {
    if (parameter_.type == TW_INTEGER)
        return parameter_.odd ? 2 : 1;
    return std::abs(text().toDouble()) >= 10 ? 1 : 0.1;
}

void ValueField::commit() {
    const QString typed = text().trimmed().replace(QRegularExpression("\\s*,\\s*"), ",");
    if (typed != value_)
        emit edited(typed);
}

} // namespace twinframe
