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
    int rowCount() const { return numberColumns_ == 0 ? 0 : cells_.size() / numberColumns_; }
    // With a labels file, the last column is "label". All others hold numbers.
    bool isLabel(int column) const { return column == numberColumns_; }
    double cell(int row, int column) const { return cells_[row * numberColumns_ + column]; }
    const QString &label(int row) const { return labels_[row]; }
    bool hasBoxes() const { return columns_.mid(0, 4) == QStringList{"x", "y", "width", "height"}; }
    // "cat 93%", with a label's first synonym, or "class 3: 93%"; empty in a table without classes.
    QString caption(int row) const;

    // The leading cells, such as a file and a frame number, start every line.
    QByteArray csvHeader(const QStringList &leading = {}) const;
    QByteArray csvRows(const QStringList &leading = {}) const;
    // All of it with tabs, which a spreadsheet splits into cells.
    QString tabbed() const;

private:
    QByteArray rows(const QByteArray &start, char separator) const;

    QStringList columns_;
    int numberColumns_ = 0;
    QVector<double> cells_;
    QStringList labels_; // by row
};

} // namespace twinframe
