#pragma once

#include "jobs/pipeline_edit.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace twinframe {

class PipelineDocument;

// The two arguments that every stage takes: in=, the image that it works on, and as=, its result's name.
class LinkRow : public QWidget {
    Q_OBJECT

public:
    explicit LinkRow(QWidget *parent = nullptr);

    // -1 hides the row. Call it again when the document has changed.
    void showStage(PipelineDocument &document, int stage);
    // Enters a name that is still being typed.
    void commit();

protected:
    bool eventFilter(QObject *field, QEvent *event) override;

private:
    void edit(Link link, const QString &value);
    void refresh();

    PipelineDocument *document_ = nullptr;
    int stage_ = -1;
    QComboBox *source_;
    QLineEdit *name_;
};

} // namespace twinframe
