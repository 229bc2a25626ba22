#pragma once

#include "gui/timings/timing_sheet.h"

#include <QAbstractTableModel>

namespace twinframe {

// A column for each engine. The rows are its totals, then the stages, then how they were measured.
class TimingModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    // Resets the model only when its rows or columns change, so that a selection survives new figures.
    void setSheet(TimingSheet sheet);
    // Whether the column's first cell says why it has no figures.
    bool isExcused(int column) const { return !ran(sheet_.measurements.at(size_t(column))); }
    // -1 for another kind of row.
    int stageAt(int row) const;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    enum Kind { Median, P99, Agreement, Stage, Runs, Memory, FirstRun };
    struct Cell {
        QString text, tip = {};
        QVariant tint = {};
    };

    Kind kindAt(int row) const;
    Cell title(int row) const;
    Cell cell(int row, size_t column) const;
    Cell agreementCell(size_t column) const;
    Cell stageCell(const tw_measurement &measurement, int stage) const;

    TimingSheet sheet_;
};

} // namespace twinframe
