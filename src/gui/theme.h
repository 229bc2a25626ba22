// How the whole application looks.
#pragma once

#include <QIcon>
#include <QPalette>

namespace twinframe {

// "light" or "dark". Any other name is the desktop's own palette.
void applyTheme(const QString &name);

// One of resources/icons, in the palette's text colour, sharp at any scale.
QIcon themedIcon(const QString &name);

// For text of second rank.
QColor dimText(const QPalette &palette);
QColor errorText(const QPalette &palette);

} // namespace twinframe
