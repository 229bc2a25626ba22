// How well the window keeps up, for --measure and --screenshot.
#pragma once

#include <QJsonObject>

#include <functional>

namespace twinframe {

class MainWindow;

// Lets the window run until `isDone`, or for so long. Throws if it reports a failure or is closed meanwhile.
void runUntil(MainWindow &window, const std::function<bool()> &isDone);
void runFor(MainWindow &window, double seconds);

// Takes a window that has just been shown. Plays for so long, and then moves the selected stage's first
// slider. docs/using.md describes the report.
QJsonObject measurePace(MainWindow &window, double seconds);

} // namespace twinframe
