#pragma once

#include "gui/newest_only.h"
#include "gui/viewer/display.h"
#include "gui/viewer/exhibit.h"

#include <twinframe/measure.h>

#include <QImage>

#include <optional>

namespace twinframe {

// The visible part of an exhibit, to be painted.
struct Layer {
    Exhibit exhibit;
    Frame against; // makes it a heat map of the differences; has the exhibit's shape
    QRect region;
    QSize size; // no larger than the region: enlarging is left to the painter
    bool automaticRange = true;

    // The presenter fills these.
    QImage picture;
    display_range range{};
    std::optional<tw_difference> difference;
};

// Scales layers on a thread of its own, the newest first and only.
class Presenter {
public:
    // `changed` is called on the GUI thread.
    explicit Presenter(Task changed) : changed_(std::move(changed)) {}

    const Layer &layer() const { return shown_; }
    void present(const Layer &layer);

private:
    void fill(Layer &layer);

    Task changed_;
    Layer asked_, shown_;
    Layer last_; // the worker's own
    Inbox inbox_;
    Worker worker_;
};

} // namespace twinframe
