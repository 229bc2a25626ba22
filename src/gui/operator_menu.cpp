#include "gui/operator_menu.h"

#include <QListWidget>
#include <QWidgetAction>

namespace twinframe {

OperatorMenu::OperatorMenu(const tw_context *context, QWidget *parent) : QMenu(parent) {
    auto *list = new QListWidget;
    list->setObjectName("operatorList");
    list->setSpacing(2);
    list->setMinimumHeight(20 * fontMetrics().height());
    list->setMouseTracking(true);
    for (int index = 0; index < tw_operator_count(context); ++index) {
        const tw_operator *op = tw_operator_at(context, index);
        auto *item = new QListWidgetItem(op->name, list);
        item->setData(Qt::UserRole, index);
        item->setToolTip("<p>" + QString(op->help).toHtmlEscaped() + "</p>");
    }
    list->sortItems();
    auto *action = new QWidgetAction(this);
    action->setDefaultWidget(list);
    addAction(action);

    const auto pick = [this, context](const QListWidgetItem *item) {
        if (!isVisible()) // some styles report one click as both signals
            return;
        close();
        emit picked(*tw_operator_at(context, item->data(Qt::UserRole).toInt()));
    };
    connect(list, &QListWidget::itemClicked, this, pick);
    connect(list, &QListWidget::itemActivated, this, pick);
    connect(list, &QListWidget::itemEntered, list,
            qOverload<QListWidgetItem *>(&QListWidget::setCurrentItem));
    connect(this, &QMenu::aboutToShow, list, qOverload<>(&QWidget::setFocus));
}

} // namespace twinframe
