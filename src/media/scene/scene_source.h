#pragma once

#include "media/source.h"

namespace twinframe {

std::unique_ptr<Source> openScene(tw_context *context, const QString &name);

} // namespace twinframe
