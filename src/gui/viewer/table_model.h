#pragma once

#include "jobs/table.h"

#include <QAbstractTableModel>

namespace twinframe {

class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    // While the columns stay the same, so do a view's selection and scroll position.
    void setTable(const Table &table);
    const Table &table() const { return table_; }

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Table table_;
};

} // namespace twinframe
