#include "gui/message_label.h"

namespace twinframe {

MessageLabel::MessageLabel(QWidget *parent) : QLabel(parent) {
    setTextFormat(Qt::PlainText);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setWordWrap(true);
    // A long path must not widen the window.
    QSizePolicy policy = sizePolicy();
    policy.setHorizontalPolicy(QSizePolicy::Ignored);
    setSizePolicy(policy);
    // Translucent, so that it suits light and dark palettes.
    setStyleSheet("QLabel { background: rgba(220, 60, 50, 40); border: 1px solid rgb(220, 60, 50);"
                  " border-radius: 4px; padding: 6px; }");
    hide();
}

void MessageLabel::setMessage(const QString &message) {
    setText(message);
    setVisible(!message.isEmpty());
}

} // namespace twinframe
