#pragma once

#include <twinframe/operator.h>

#include <QString>

namespace twinframe {

// The values that a slider runs through: the useful part of a parameter's range, in round steps.
class SliderScale {
public:
    SliderScale() = default;
    // `input` is what the stage works on. The scale takes in `value` too.
    SliderScale(const tw_parameter &parameter, tw_shape input, double value);

    int lastPosition() const { return lastPosition_; }
    int positionOf(double value) const;
    QString textAt(int position) const;

private:
    double first_ = 0, step_ = 1;
    int lastPosition_ = 0;
};

} // namespace twinframe
