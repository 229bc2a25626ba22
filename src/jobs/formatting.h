// Numbers and shapes as text, the same in every locale.
#pragma once

#include <twinframe/image.h>

#include <QSize>
#include <QStringList>

#include <vector>

namespace twinframe {

// The shortest text that reads back as the same number.
QString formatNumber(double value);
// Three figures and a unit: "84.2 µs", "1.25 ms".
QString formatDuration(double microseconds);
// "1920x1080 RGB u8"
QString formatShape(tw_shape shape);
// "1920x1080"
QString formatSize(QSize size);
// 0.0012 is "0.12%".
QString formatShare(double share);

// "a, b and c"
QString listed(QStringList items);

// Pads the cells so that they line up: the first column to the left, the others to the right.
QString alignColumns(const std::vector<QStringList> &rows);
// One line of CSV. The cells are text that a spreadsheet must not take for a formula, or numbers.
QString csvLine(const QStringList &cells);

} // namespace twinframe
