#include "gui/message_label.h"

#include "gui/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace twinframe {

MessageLabel::MessageLabel(QWidget *parent) : QWidget(parent), label_(new QLabel) {
    label_->setTextFormat(Qt::PlainText);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setWordWrap(true);
    label_->setMinimumWidth(1); // a long path must not widen the window
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(8, 5, 5, 5);
    row->addWidget(label_, 1);
    hide();
}

QString MessageLabel::message() const {
    return label_->text();
}

void MessageLabel::setMessage(const QString &message) {
    label_->setText(message);
    setVisible(!message.isEmpty());
}

void MessageLabel::setClosable() {
    auto *button = new QToolButton;
    button->setIcon(themedIcon("close"));
    button->setAutoRaise(true);
    button->setToolTip(tr("Dismiss (Esc)"));
    button->setAccessibleName(tr("Dismiss"));
    connect(button, &QToolButton::clicked, this, [this] { setMessage({}); });
    layout()->addWidget(button);
}

// Translucent, so that it suits light and dark palettes.
void MessageLabel::paintEvent(QPaintEvent * /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QColor(220, 60, 50));
    painter.setBrush(QColor(220, 60, 50, 40));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
}

} // namespace twinframe
