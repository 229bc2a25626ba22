#pragma once

#include <QLabel>

namespace twinframe {

// A banner for an error. It shows its text as typed, and takes no room without one.
class MessageLabel : public QLabel {
    Q_OBJECT

public:
    explicit MessageLabel(QWidget *parent = nullptr);

    void setMessage(const QString &message);
};

} // namespace twinframe
