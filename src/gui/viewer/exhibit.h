#pragma once

#include "gui/live/lane.h"

#include <QRect>

namespace twinframe {

// A picture that can be put on show: the input, or what an engine has made of it.
struct Exhibit {
    Frame frame;
    qint64 number = 0;
    int stages = 0;    // that it has been through
    QString stageName; // of the last of them, unless that ends the pipeline
    Table boxes;       // empty unless its positions hold in this picture; or classes, which hold in any
    Edition edition;
    Frame classified; // where `frame` is a row of scores, the input, which is shown in its place

    QSize size() const { return frame ? QSize(frame.shape().width, frame.shape().height) : QSize(); }
};

// Empty if the lane has not done the ticket.
Exhibit resultExhibit(const Ticket &ticket, int lane);
// With the boxes that `lane` has found in the ticket's frame.
Exhibit inputExhibit(const Ticket &ticket, int lane);

} // namespace twinframe
