#pragma once

#include "gui/viewer/table_model.h"

#include <QTableView>

class QTabWidget;

namespace twinframe {

// What blobs and match have found. It is among its tabs only while the pipeline yields a table.
class TableTab : public QTableView {
    Q_OBJECT

public:
    explicit TableTab(QTabWidget *tabs);

    const TableModel &rows() const { return rows_; }
    void showTable(const Table &table, const QString &engine);

signals:
    // -1 is none.
    void rowChosen(int row);

private:
    QTabWidget *tabs_;
    TableModel rows_;
};

} // namespace twinframe
