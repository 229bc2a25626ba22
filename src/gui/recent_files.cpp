#include "gui/recent_files.h"

#include <QDir>
#include <QMenu>

namespace twinframe {

RecentFiles::RecentFiles(QMenu *menu, std::function<void(const QString &)> open)
    : menu_(menu), open_(std::move(open)) {
    // Not on each change, since an entry's own action makes one.
    QObject::connect(menu, &QMenu::aboutToShow, menu, [this] { fillMenu(); });
    setPaths({});
}

void RecentFiles::setPaths(const QStringList &paths) {
    constexpr int most = 9;
    paths_ = paths;
    paths_.removeDuplicates();
    paths_ = paths_.mid(0, most);
    menu_->setEnabled(!paths_.isEmpty());
}

void RecentFiles::add(const QString &path) {
    setPaths(QStringList(path) + paths_);
}

void RecentFiles::fillMenu() {
    constexpr int widest = 480;
    menu_->clear();
    for (int index = 0; index < paths_.size(); ++index) {
        const QString path = paths_[index];
        QString label =
            menu_->fontMetrics().elidedText(QDir::toNativeSeparators(path), Qt::ElideMiddle, widest);
        menu_->addAction(QString("&%1  ").arg(index + 1) + label.replace('&', "&&"),
                         [this, path] { open_(path); });
    }
    menu_->addSeparator();
    menu_->addAction(QMenu::tr("&Clear List"), [this] { setPaths({}); });
}

} // namespace twinframe
