#pragma once

#include <QCoreApplication>

#include <clocale>

namespace twinframe {

// What both programs do once their application object exists.
inline void startUp() {
    QCoreApplication::setApplicationVersion("0.1.0");
    // Qt has just taken the user's locale, under which C libraries would write decimal commas.
    std::setlocale(LC_NUMERIC, "C");
}

} // namespace twinframe
