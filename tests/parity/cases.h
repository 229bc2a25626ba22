// What the parity tests run: stage texts and frames, worked out from the operators' descriptors.
#pragma once

#include "support/rig.h"

#include <QStringList>

#include <functional>

namespace twinframe::test {

/// Writes 8-bit levels in a type's units: on u16, "{2}" becomes 514, and the factor "<257>" becomes 1.
QString inUnitsOf(tw_type type, QString text);

/// The operator's defaults, its example, each choice, small and large sizes, and settings that do real work.
QStringList stageTexts(const tw_operator *op, tw_type type);

/// The pictures that those texts name, for a stage whose input has this shape.
Files filesFor(const QString &text, tw_shape input);

/// About how many steps a plain loop takes for one pixel of the stage.
double workPerPixel(const tw_stage *stage);

/// A gray picture from a function of x and y.
template <typename Level>
Picture drawn(cv::Size size, int depth, Level level) {
    cv::Mat1d levels(size);
    levels.forEach([&](double &value, const int *at) { value = level(at[1], at[0]); });
    cv::Mat pixels;
    levels.convertTo(pixels, depth);
    return pixels;
}

/// One data row for each text.
void addTexts(const QStringList &texts);

/// One data row for each operator and each type that it takes.
void addOperatorRows();

struct Case {
    const Planned &planned;
    std::vector<Picture> frames; ///< to run one after another through one runner
    int number;                  ///< counts up, for varying what else a test varies
};

/// Checks the current row's operator across texts, channel orders and sizes. One text's failure is reported
/// and the other texts still run.
void forEachCase(const std::function<void(const Case &)> &check);

/// Runs each check although others fail, then throws the first failure and logs the rest.
class Failures {
public:
    void collect(const std::function<void()> &check);
    void raise() const;

private:
    QStringList m_messages;
};

} // namespace twinframe::test
