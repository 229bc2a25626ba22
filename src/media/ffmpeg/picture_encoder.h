// The picture formats that FFmpeg's encoders write.
#pragma once

#include "media/files.h"

namespace twinframe {

void writeBmp(const tw_image &image, OutputFile &file);
void writeWebp(const tw_image &image, OutputFile &file);
void writeExr(const tw_image &image, OutputFile &file);
void writePgm(const tw_image &image, OutputFile &file);
void writePpm(const tw_image &image, OutputFile &file);

} // namespace twinframe
