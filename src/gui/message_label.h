#pragma once

#include <QWidget>

class QLabel;

namespace twinframe {

// A banner for an error. It shows its text as typed, and takes no room without one.
class MessageLabel : public QWidget {
    Q_OBJECT
    Q_PROPERTY(QString text READ message WRITE setMessage)

public:
    explicit MessageLabel(QWidget *parent = nullptr);

    QString message() const;
    void setMessage(const QString &message);
    // Gives it a button that clears it.
    void setClosable();

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QLabel *label_;
};

} // namespace twinframe
