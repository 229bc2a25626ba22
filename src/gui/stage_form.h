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

private:
    void rebuild();
    QWidget *makeField(int parameter);
    void fillImages(QComboBox &box, const QString &value) const;
    void edit(int parameter, const QString &value);
    void refresh();

    PipelineDocument *document_ = nullptr;
    int stage_ = -1;
    const tw_operator *op_ = nullptr;
    QWidget *page_ = nullptr;
    std::vector<std::function<void(const QString &)>> setters_;
};

} // namespace twinframe
