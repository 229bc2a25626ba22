#pragma once

#include "media/ffmpeg/av.h"

namespace twinframe {

// Video, streams, cameras, and the picture formats that have no reader of their own.
std::unique_ptr<Source> openWithFfmpeg(tw_context *context, const Address &address);

} // namespace twinframe
