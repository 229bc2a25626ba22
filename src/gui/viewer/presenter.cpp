#include "gui/viewer/presenter.h"

#include "gui/viewer/preview.h"

namespace twinframe {
namespace {

bool hasSamePixels(const Layer &a, const Layer &b) {
    return a.exhibit.frame.get() == b.exhibit.frame.get() && a.against.get() == b.against.get() &&
           a.automaticRange == b.automaticRange;
}

bool hasSamePicture(const Layer &a, const Layer &b) {
    return hasSamePixels(a, b) && a.region == b.region && a.size == b.size;
}

// Copies of one table share their columns.
bool hasSameBoxes(const Table &a, const Table &b) {
    return a.rowCount() == b.rowCount() && (a.rowCount() == 0 || &a.columns().at(0) == &b.columns().at(0));
}

} // namespace

void Presenter::present(const Layer &layer) {
    if (hasSamePicture(layer, asked_) && hasSameBoxes(layer.exhibit.boxes, asked_.exhibit.boxes))
        return;
    asked_ = layer;
    worker_.post([this, layer = layer]() mutable {
        try {
            fill(layer);
        } catch (const std::bad_alloc &) { // the last picture stays, under its own caption
            return;
        }
        last_ = layer;
        inbox_.post([this, layer] {
            shown_ = layer;
            changed_();
        });
    });
}

void Presenter::fill(Layer &layer) {
    if (!layer.exhibit.frame || layer.region.isEmpty())
        return;
    const tw_image &image = layer.exhibit.frame.image();
    // These two read the whole frame, so panning does without them.
    if (hasSamePixels(layer, last_) && !last_.picture.isNull()) {
        layer.range = last_.range;
        layer.difference = last_.difference;
    } else {
        layer.range = rangeFor(image, layer.automaticRange);
        if (layer.against)
            layer.difference = tw_image_difference(&image, &layer.against.image(), 0);
    }
    if (hasSamePicture(layer, last_)) {
        layer.picture = last_.picture;
        return;
    }
    layer.picture = makePreview(image, layer.region, layer.size, layer.range);
    if (layer.difference)
        markDifferences(layer.picture, image, layer.against.image(), layer.region, layer.difference->largest);
}

} // namespace twinframe
