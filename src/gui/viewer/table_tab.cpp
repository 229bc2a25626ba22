#include "gui/viewer/table_tab.h"

#include <QHeaderView>
#include <QTabWidget>

namespace twinframe {

TableTab::TableTab(QTabWidget *tabs) : QTableView(tabs), tabs_(tabs) {
    setObjectName("tableView");
    setAccessibleName(tr("Table"));
    setModel(&rows_);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setTabKeyNavigation(false);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setSelectionMode(SingleSelection);
    setSelectionBehavior(SelectRows);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this] { emit rowChosen(selectionModel()->selectedRows().value(0).row()); });
    hide();
    // Tab would stick at a widget that hands the focus to a hidden bar.
    tabs->setFocusProxy(nullptr);
    tabs->setFocusPolicy(Qt::NoFocus);
}

void TableTab::showTable(const Table &table, const QString &engine) {
    rows_.setTable(table);
    const int tab = tabs_->indexOf(this);
    const QString title = tr("Table: %1 found by %2").arg(table.rowCount()).arg(engine);
    if (table.columns().isEmpty())
        tabs_->removeTab(tab);
    else if (tab < 0)
        tabs_->addTab(this, title);
    else if (tabs_->tabText(tab) != title)
        tabs_->setTabText(tab, title);
}

} // namespace twinframe
