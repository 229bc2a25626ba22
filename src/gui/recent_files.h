#pragma once

#include <QStringList>

#include <functional>

class QMenu;

namespace twinframe {

// The sources and pipelines that were used last, newest first, as a menu.
class RecentFiles {
public:
    RecentFiles(QMenu *menu, std::function<void(const QString &)> open);

    const QStringList &paths() const { return paths_; }
    void setPaths(const QStringList &paths);
    void add(const QString &path);

private:
    void fillMenu();

    QMenu *menu_;
    std::function<void(const QString &)> open_;
    QStringList paths_;
};

} // namespace twinframe
