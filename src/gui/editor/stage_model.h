#pragma once

#include <QAbstractListModel>

namespace twinframe {

class PipelineDocument;

// A row for each stage, as it is written, with a tick that switches it on and off.
class StageModel : public QAbstractListModel {
    Q_OBJECT

public:
    enum Role {
        FaultRole = Qt::UserRole, // the message of a stage in error
        NumberRole                // from 1, among the stages that are on, as the timings count
    };

    StageModel(PipelineDocument &document, QObject *parent);

    // -1 marks none.
    void setFault(int stage, const QString &message);

    int rowCount(const QModelIndex &parent = {}) const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

private:
    void refresh();

    PipelineDocument &document_;
    int rowCount_ = 0;
    int faultyStage_ = -1;
    QString fault_;
};

} // namespace twinframe
