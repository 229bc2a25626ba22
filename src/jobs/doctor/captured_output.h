#pragma once

#include <QString>

#include <functional>

namespace twinframe::doctor {

// What the process writes to standard output during `work`, which must not throw. A kernel's printf can go
// nowhere else, and would otherwise land in the middle of a report.
QString capturedOutput(const std::function<void()> &work);

} // namespace twinframe::doctor
