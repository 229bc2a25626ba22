#pragma once

#include <twinframe/image.h>

namespace twinframe {

// Most operators treat alpha as any channel, as OpenCV does, so the gradient or difference of an opaque
// picture has alpha 0 throughout. Makes such a result opaque, for showing or saving as a picture.
void revealHiddenColours(const tw_image &input, const tw_image &result);

} // namespace twinframe
