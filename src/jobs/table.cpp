#include "jobs/table.h"

#include "jobs/formatting.h"

namespace twinframe {

Table::Table(const tw_table &table) {
    if (!table.columns)
        return;
    columns_ = QStringList(table.columns, table.columns + table.column_count);
    cells_ = QVector<double>(table.cells, table.cells + ptrdiff_t(table.row_count) * table.column_count);
}

QByteArray Table::csvHeader(const QStringList &leading) const {
    return csvLine(leading + columns_).toUtf8();
}

QByteArray Table::csvRows(const QStringList &leading) const {
    const QByteArray start = leading.isEmpty() ? QByteArray() : csvLine(leading).toUtf8().chopped(1) + ',';
    QByteArray text;
    for (int row = 0; row < rowCount(); ++row) {
        text += start;
        for (int column = 0; column < columns_.size(); ++column) {
            text += formatNumber(cell(row, column)).toLatin1();
            text += column + 1 < columns_.size() ? ',' : '\n';
        }
    }
    return text;
}

} // namespace twinframe
