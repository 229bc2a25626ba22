#pragma once

#include "media/sink.h"

namespace twinframe {

// Writes each frame as a picture of its own, numbered from 0 by a pattern such as shot_%04d.png. Each appears
// once it is whole, so those before a failure stay.
std::unique_ptr<Sink> openSequenceSink(const QString &pattern, Overwrite overwrite);

} // namespace twinframe
