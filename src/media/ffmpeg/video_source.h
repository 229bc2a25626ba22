#pragma once

#include "media/source.h"

namespace twinframe {

// Video, and the picture formats that have no reader of their own.
std::unique_ptr<Source> openWithFfmpeg(tw_context *context, const QString &path);

} // namespace twinframe
