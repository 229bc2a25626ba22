#include "jobs/table.h"

#include "jobs/formatting.h"

namespace twinframe {

Table::Table(const tw_table &table) {
    if (!table.columns)
        return;
    columns_ = QStringList(table.columns, table.columns + table.column_count);
    cells_ = QVector<double>(table.cells, table.cells + ptrdiff_t(table.row_count) * table.column_count);
    numberColumns_ = table.column_count;
    if (!table.labels)
        return;
    for (int row = 0; row < rowCount(); ++row)
        labels_ << table.labels[int(cell(row, columns_.indexOf("class")))];
    columns_ << "label";
}

QString Table::caption(int row) const {
    const int column = columns_.indexOf("class");
    if (column < 0)
        return {};
    const double score = cell(row, columns_.indexOf("score"));
    return (labels_.isEmpty() ? "class " + formatNumber(cell(row, column)) + ':'
                              : labels_[row].section(',', 0, 0)) +
           ' ' +
           (score >= 0 && score <= 1 ? QString::number(100 * score, 'f', score < 0.1 ? 1 : 0) + '%'
                                     : QString::number(score, 'g', 3));
}

QByteArray Table::csvHeader(const QStringList &leading) const {
    return csvLine(leading + columns_).toUtf8();
}

QByteArray Table::csvRows(const QStringList &leading) const {
    return rows(leading.isEmpty() ? QByteArray() : csvLine(leading).toUtf8().chopped(1) + ',', ',');
}

QString Table::tabbed() const {
    return columns_.join('\t') + '\n' + rows({}, '\t');
}

QByteArray Table::rows(const QByteArray &start, char separator) const {
    QByteArray text;
    for (int row = 0; row < rowCount(); ++row) {
        text += start;
        for (int column = 0; column < columns_.size(); ++column) {
            text += isLabel(column) ? csvLine({label(row)}).toUtf8().chopped(1)
                                    : formatNumber(cell(row, column)).toLatin1();
            text += column + 1 < columns_.size() ? separator : '\n';
        }
    }
    return text;
}

} // namespace twinframe
