#pragma once

#include <QElapsedTimer>
#include <QPlainTextEdit>

namespace twinframe {

class PipelineDocument;

// The document's text, in step with it both ways.
class PipelineTextEdit : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit PipelineTextEdit(QWidget *parent = nullptr);

    // Call once, first.
    void follow(PipelineDocument &document);
    // From 1; 0 marks none.
    void markLine(int line);

protected:
    bool event(QEvent *event) override;

private:
    void takeTyping();
    void showText();

    PipelineDocument *pipeline_ = nullptr;
    QString shown_;
    bool isNew_ = false;
    QElapsedTimer sinceTyped_;
};

} // namespace twinframe
