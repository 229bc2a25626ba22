#pragma once

#include "media/files.h"

namespace twinframe {

constexpr char h264Options[] = "crf=17:preset=veryfast";

QStringList videoSinkExtensions();
// `extension` is one of those.
std::unique_ptr<Sink> openVideoSink(std::unique_ptr<OutputFile> file, const QString &extension,
                                    const SourceInfo &origin);

} // namespace twinframe
