#include "gui/editor/slider_scale.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace twinframe {
namespace {

// Descriptors state what is allowed, which is often a thousand times what anyone wants.
double usefulMost(const tw_parameter &parameter, tw_shape input) {
    const QString name = parameter.name;
    const QString unit = parameter.unit;
    if (unit == "levels")
        return tw_type_full_scale(input.type);
    if (unit == "degrees")
        return parameter.max;
    if (name == "x" || name == "width")
        return input.width;
    if (name == "y" || name == "height")
        return input.height;
    if (name.endsWith("area"))
        return 1000;
    return 10 * std::max(std::abs(QString(parameter.default_text).toDouble()), 1.0);
}

} // namespace

SliderScale::SliderScale(const tw_parameter &parameter, tw_shape input, double value) {
    constexpr double mostSteps = 1000;
    const double useful = usefulMost(parameter, input);
    const double reach = std::abs(value) <= useful ? useful : 2 * std::abs(value);
    // Of the numbers without a bound, only an offset is commonly negative.
    const bool isSigned = value < 0 || parameter.min >= -reach || qstrcmp(parameter.name, "offset") == 0;
    const double low = std::max(parameter.min, isSigned ? -reach : 0), high = std::min(parameter.max, reach);
    if (parameter.type == TW_INTEGER)
        step_ = parameter.odd ? 2 : 1;
    else
        step_ = std::pow(10, std::ceil(std::log10(std::max(high - low, 1e-6) / mostSteps)));
    first_ = parameter.type == TW_INTEGER ? std::ceil(low) : std::ceil(low / step_) * step_;
    if (parameter.odd && std::fmod(first_, 2) == 0)
        ++first_;
    lastPosition_ = int(std::clamp(std::floor((high - first_) / step_ + 1e-9), 0.0, double(INT_MAX)));
}

int SliderScale::positionOf(double value) const {
    return int(std::clamp(std::round((value - first_) / step_), 0.0, double(lastPosition_)));
}

QString SliderScale::textAt(int position) const {
    const int decimals = std::max(0, int(std::round(-std::log10(step_))));
    // Rounded first, so that no value reads "-0".
    const double value = std::round((first_ + position * step_) * std::pow(10, decimals)) + 0.0;
    return QString::number(value / std::pow(10, decimals), 'g', 12);
}

} // namespace twinframe
