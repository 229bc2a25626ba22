#pragma once

#include <QIODevice>

#include <memory>

#include <tiffio.h>

namespace twinframe {

using TiffHandle = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

// Null on failure. `device` must outlive the handle.
TiffHandle openTiffHandle(QIODevice &device, const char *mode);
// The first error that libtiff gave on this thread since the last call; empty if there was none.
QString takeTiffError();

} // namespace twinframe
