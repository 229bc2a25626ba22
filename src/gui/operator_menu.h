#pragma once

#include <twinframe/context.h>

#include <QMenu>

namespace twinframe {

// The operators by name, in a list that scrolls and finds what is typed.
class OperatorMenu : public QMenu {
    Q_OBJECT

public:
    OperatorMenu(const tw_context *context, QWidget *parent);

signals:
    void picked(const tw_operator &op);
};

} // namespace twinframe
