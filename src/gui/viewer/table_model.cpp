#include "gui/viewer/table_model.h"

#include <cmath>

namespace twinframe {

void TableModel::setTable(const Table &table) {
    const int before = table_.rowCount();
    const int after = table.rowCount();
    if (table.columns() != table_.columns()) {
        beginResetModel();
        table_ = table;
        endResetModel();
    } else if (after > before) {
        beginInsertRows({}, before, after - 1);
        table_ = table;
        endInsertRows();
    } else if (after < before) {
        beginRemoveRows({}, after, before - 1);
        table_ = table;
        endRemoveRows();
    } else {
        table_ = table;
    }
    if (after > 0)
        emit dataChanged(index(0, 0), index(after - 1, columnCount() - 1));
}

int TableModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : table_.rowCount();
}

int TableModel::columnCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : table_.columns().size();
}

QVariant TableModel::data(const QModelIndex &index, int role) const {
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    if (table_.isLabel(index.column()))
        return table_.label(index.row());
    const double value = table_.cell(index.row(), index.column());
    return QString::number(value, 'f', value == std::trunc(value) ? 0 : 3);
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::DisplayRole && orientation == Qt::Horizontal)
        return table_.columns().value(section);
    return QAbstractTableModel::headerData(section, orientation, role);
}

} // namespace twinframe
