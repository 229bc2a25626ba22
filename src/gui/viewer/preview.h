// Pictures for the screen. All of this is too slow for the GUI thread.
#pragma once

#include "gui/viewer/display.h"

#include <QImage>

namespace twinframe {

// The levels that are shown as black and white. Automatic stretches u16 and f32 over what they hold.
display_range rangeFor(const tw_image &image, bool automatic);

// A region at a size that is no larger, in a format that paints without conversion.
QImage makePreview(const tw_image &image, QRect region, QSize size, display_range range);

// Dims a preview of `first`, and marks where `second` differs. A pixel stands for the largest difference that
// it covers, so that a lone one is never lost.
void markDifferences(QImage &preview, const tw_image &first, const tw_image &second, QRect region,
                     double largest);

// From 0, just above no difference, to 1, the largest.
QRgb heatColour(double share);

// "255", or "R 12  G 30  B 40": the true values, in the image's units.
QString describePixel(const tw_image &image, QPoint pixel);

} // namespace twinframe
