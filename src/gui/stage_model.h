#pragma once

#include <QAbstractListModel>

namespace twinframe {

class PipelineDocument;

// A row for each stage, as it is written.
class StageModel : public QAbstractListModel {
    Q_OBJECT

public:
    StageModel(const PipelineDocument &document, QObject *parent);

    // -1 marks none.
    void setFaultyStage(int stage);

    int rowCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    void refresh();

    const PipelineDocument &document_;
    QStringList stages_;
    int faultyStage_ = -1;
};

} // namespace twinframe
