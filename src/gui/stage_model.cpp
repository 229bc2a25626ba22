#include "gui/stage_model.h"

#include "gui/pipeline_document.h"

#include <QApplication>
#include <QStyle>

namespace twinframe {

StageModel::StageModel(const PipelineDocument &document, QObject *parent)
    : QAbstractListModel(parent), document_(document) {
    connect(&document, &PipelineDocument::changed, this, &StageModel::refresh);
    refresh();
}

void StageModel::setFaultyStage(int stage) {
    if (std::exchange(faultyStage_, stage) != stage && !stages_.isEmpty())
        emit dataChanged(index(0), index(stages_.size() - 1));
}

int StageModel::rowCount(const QModelIndex &parent) const {
    return parent.isValid() ? 0 : stages_.size();
}

QVariant StageModel::data(const QModelIndex &index, int role) const {
    if (role == Qt::DisplayRole)
        return stages_.value(index.row());
    if (role == Qt::DecorationRole && index.row() == faultyStage_)
        return QApplication::style()->standardIcon(QStyle::SP_MessageBoxCritical);
    return {};
}

void StageModel::refresh() {
    const Pipeline &pipeline = document_.pipeline();
    beginResetModel();
    stages_.clear();
    for (int stage = 0; stage < pipeline.stageCount(); ++stage) {
        const tw_span span = pipeline.stage(stage).span;
        stages_ << QString(pipeline.utf8().mid(span.offset, span.length)).simplified();
    }
    endResetModel();
}

} // namespace twinframe
