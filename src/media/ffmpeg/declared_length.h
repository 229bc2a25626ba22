#pragma once

#include <QIODevice>

namespace twinframe {

// How long an AVI, WebP, Matroska, GIF or OpenEXR file says it is. FFmpeg takes an early end of those for a
// normal one. Gives 0 for other files, and for a recording that was streamed. Leaves `file` at its start.
qint64 declaredLength(QIODevice &file);

} // namespace twinframe
