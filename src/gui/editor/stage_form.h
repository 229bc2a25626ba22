#pragma once

#include <twinframe/operator.h>

#include <QWidget>

#include <functional>
#include <map>

class QComboBox;

namespace twinframe {

class PipelineDocument;

// A field for each parameter of one stage, made from its operator's descriptor.
class StageForm : public QWidget {
    Q_OBJECT

public:
    explicit StageForm(QWidget *parent = nullptr);

    // -1 shows only the note. Call it again when the document has changed.
    void showStage(PipelineDocument &document, int stage, const QString &note);
    // What each stage works on, which sliders' ranges and defaults in levels follow.
    void setStageInputs(const QVector<tw_shape> &inputs);
    // Stands in for them until the pipeline has run.
    void setSourceShape(tw_shape shape);

protected:
    bool eventFilter(QObject *slider, QEvent *event) override;

private:
    void rebuild();
    QWidget *makeField(int parameter);
    QWidget *makeChoice(int parameter);
    QWidget *makePath(int parameter);
    QWidget *withSlider(QWidget *field, int parameter);
    void fillImages(QComboBox &box, const QString &value) const;
    void edit(int parameter, const QString &value);
    QString defaultText(const tw_parameter &parameter) const;
    tw_shape input() const { return stageInputs_.value(stage_, sourceShape_); }
    void refresh();

    PipelineDocument *document_ = nullptr;
    int stage_ = -1;
    const tw_operator *op_ = nullptr;
    QString note_;
    QVector<tw_shape> stageInputs_;
    tw_shape sourceShape_{};
    QWidget *page_ = nullptr;
    std::multimap<int, std::function<void(const QString &)>> setters_; // by parameter
};

} // namespace twinframe
