#pragma once

#include <twinframe/operator.h>

#include <QWidget>

#include <functional>
#include <vector>

class QComboBox;

namespace twinframe {

class PipelineDocument;

// A field for each parameter of one stage, made from its operator's descriptor.
class StageForm : public QWidget {
    Q_OBJECT

public:
    explicit StageForm(QWidget *parent = nullptr);

    // -1 shows none. Call it again when the document has changed.
    void showStage(PipelineDocument &document, int stage);
    // The type that each stage works on, which defaults in levels follow.
    void setStageTypes(const QVector<tw_type> &types);

private:
    void rebuild();
    QWidget *makeField(int parameter);
    void fillImages(QComboBox &box, const QString &value) const;
    void edit(int parameter, const QString &value);
    QString defaultText(const tw_parameter &parameter) const;
    void refresh();

    PipelineDocument *document_ = nullptr;
    int stage_ = -1;
    const tw_operator *op_ = nullptr;
    QVector<tw_type> stageTypes_;
    QWidget *page_ = nullptr;
    std::vector<std::function<void(const QString &)>> setters_;
};

} // namespace twinframe
