#include "gui/elided_label.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace twinframe {

ElidedLabel::ElidedLabel(QWidget *parent) : QWidget(parent) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void ElidedLabel::setText(const QString &text) {
    if (std::exchange(text_, text) == text)
        return;
    setAccessibleName(text);
    update();
}

QSize ElidedLabel::sizeHint() const {
    return {0, fontMetrics().height() + 2};
}

bool ElidedLabel::event(QEvent *event) {
    if (event->type() != QEvent::ToolTip || fontMetrics().horizontalAdvance(text_) <= width())
        return QWidget::event(event);
    QToolTip::showText(static_cast<QHelpEvent *>(event)->globalPos(), "<p>" + text_.toHtmlEscaped() + "</p>",
                       this);
    return true;
}

void ElidedLabel::paintEvent(QPaintEvent * /*event*/) {
    QPainter(this).drawText(rect(), int(alignment_ | Qt::AlignVCenter) | Qt::TextSingleLine,
                            fontMetrics().elidedText(text_, Qt::ElideMiddle, width()));
}

} // namespace twinframe
