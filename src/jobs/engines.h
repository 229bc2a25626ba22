#pragma once

#include <twinframe/engine.h>

#include <QString>

#include <vector>

namespace twinframe {

using Engines = std::vector<const tw_engine *>;

// cpu, cuda, opencv and npp.
Engines allEngines();
// Those and opencv-cuda, which only runs networks.
Engines networkEngines();
// What `auto` tries, in order.
Engines automaticEngines();
// Throws a usage error that lists the names.
const tw_engine *findEngine(const QString &name);

} // namespace twinframe
