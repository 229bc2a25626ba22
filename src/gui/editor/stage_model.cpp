#include "gui/editor/stage_model.h"

#include "gui/editor/pipeline_document.h"

namespace twinframe {

StageModel::StageModel(PipelineDocument &document, QObject *parent)
    : QAbstractListModel(parent), document_(document) {
    connect(&document, &PipelineDocument::changed, this, &StageModel::refresh);
    refresh();
}

void StageModel::setFault(int stage, const QString &message) {
    if (stage == faultyStage_ && message == fault_)
        return;
    faultyStage_ = stage;
    fault_ = message;
    refresh();
}

int StageModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : rowCount_;
}

Qt::ItemFlags StageModel::flags(const QModelIndex &index) const {
    return QAbstractListModel::flags(index) | Qt::ItemIsUserCheckable;
}

QVariant StageModel::data(const QModelIndex &index, int role) const {
    if (!index.isValid() || index.row() >= document_.rowCount())
        return {};
    const StageRow &row = document_.rows()[index.row()];
    const bool isFaulty = row.stage >= 0 && row.stage == faultyStage_;
    switch (role) {
    case Qt::DisplayRole:
        return row.text.simplified();
    case Qt::CheckStateRole:
        return row.stage >= 0 ? Qt::Checked : Qt::Unchecked;
    case Qt::ToolTipRole:
        return "<p>" + (isFaulty ? fault_ : row.text).toHtmlEscaped() + "</p>";
    case NumberRole:
        return row.stage >= 0 ? row.stage + 1 : QVariant();
    case FaultRole:
        return isFaulty ? fault_ : QVariant();
    default:
        return {};
    }
}

bool StageModel::setData(const QModelIndex &index, const QVariant &value, int role) {
    return role == Qt::CheckStateRole && document_.switchRow(index.row(), value == Qt::Checked);
}

// Not a reset, which would lose the list's scroll position with every step of a slider.
void StageModel::refresh() {
    const int count = document_.rowCount();
    if (count > rowCount_) {
        beginInsertRows({}, rowCount_, count - 1);
        rowCount_ = count;
        endInsertRows();
    } else if (count < rowCount_) {
        beginRemoveRows({}, count, rowCount_ - 1);
        rowCount_ = count;
        endRemoveRows();
    }
    if (count > 0)
        emit dataChanged(index(0), index(count - 1));
}

} // namespace twinframe
