#pragma once

#include <QKeyEvent>

namespace twinframe {

// Whether a text field is being asked if it keeps Undo or Redo from the window's actions.
inline bool isUndoKey(const QEvent &event) {
    if (event.type() != QEvent::ShortcutOverride)
        return false;
    const auto &key = static_cast<const QKeyEvent &>(event);
    return key.matches(QKeySequence::Undo) || key.matches(QKeySequence::Redo);
}

} // namespace twinframe
