#pragma once

#include <twinframe/engine.h>

#include <QStringList>
#include <QVector>

namespace twinframe {

// A run's table, which outlives the runner. Copies share the cells.
class Table {
public:
    Table() = default;
    explicit Table(const tw_table &table);

    // None when the pipeline yields no table.
    const QStringList &columns() const { return columns_; }
    int rowCount() const { return columns_.isEmpty() ? 0 : cells_.size() / columns_.size(); }
    double cell(int row, int column) const { return cells_[row * columns_.size() + column]; }

    // The leading cells, such as a file and a frame number, start every line.
    QByteArray csvHeader(const QStringList &leading = {}) const;
    QByteArray csvRows(const QStringList &leading = {}) const;

private:
    QStringList columns_;
    QVector<double> cells_;
};

} // namespace twinframe
