#pragma once

#include <QWidget>

namespace twinframe {

// One line of plain text that may change with every frame: it never asks for room, so nothing around it
// moves. What does not fit is in its tool tip.
class ElidedLabel : public QWidget {
    Q_OBJECT
    Q_PROPERTY(QString text READ text WRITE setText)

public:
    explicit ElidedLabel(QWidget *parent = nullptr);

    QString text() const { return text_; }
    void setText(const QString &text);
    void setAlignment(Qt::Alignment horizontal) { alignment_ = horizontal; }
    QSize sizeHint() const override;

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    QString text_;
    Qt::Alignment alignment_ = Qt::AlignLeft;
};

} // namespace twinframe
