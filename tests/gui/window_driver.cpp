#include "gui/window_driver.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListView>
#include <QMenuBar>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QTabBar>

namespace twinframe {
namespace {

// Qt Test's own wait takes a dialog for active while its parent is.
bool activate(QWidget &widget) {
    widget.activateWindow();
    return QTest::qWaitFor([&widget] { return QApplication::activeWindow() == &widget; }, patienceMs());
}

template <typename Dialog>
Dialog *awaitDialog() {
    const auto open = [] { return qobject_cast<Dialog *>(QApplication::activeModalWidget()); };
    return QTest::qWaitFor([&open] { return open() != nullptr; }, patienceMs()) && activate(*open())
               ? open()
               : nullptr;
}

bool enter(const QDialog &dialog, QLineEdit *field, const QString &typed) {
    field->setCompleter(nullptr);
    field->setFocus();
    WindowDriver::retype(field, typed);
    QTest::keyClick(field, Qt::Key_Return);
    return QApplication::activeModalWidget() != &dialog;
}

QAction *actionNamed(const QWidget &menu, const QString &name) {
    for (QAction *action : menu.actions())
        if (action->text().remove('&').contains(name))
            return action;
    qFatal("The menu has no %s", qPrintable(name));
}

} // namespace

int patienceMs() {
    const int seconds = qEnvironmentVariableIntValue("TWINFRAME_TEST_PATIENCE");
    return 1000 * (seconds > 0 ? seconds : 60);
}

WindowDriver::WindowDriver(const QStringList &files, const QStringList &shown, const Engines &engines,
                           QSettings *settings)
    : window(context.get(), settings, engines) {
    window.start({files, std::nullopt, shown});
    window.show();
    activate(window);
}

QString WindowDriver::text() const {
    return find<QPlainTextEdit>("textEdit")->toPlainText();
}

bool WindowDriver::shows(const QString &caption) const {
    const Frame &shown = view().layer().exhibit.frame;
    return window.viewerModel().isFresh(ViewerModel::Left) && !picture().isNull() &&
           (session().isFresh(view().layer().exhibit.edition) ||
            shown.get() == window.viewerModel().exhibit(ViewerModel::Left).frame.get()) &&
           label("leftCaption").contains(caption);
}

QAbstractItemModel &WindowDriver::stages() const {
    return *find<QListView>("stageList")->model();
}

void WindowDriver::click(const QString &path) const {
    QWidget *widget = find(path);
    QTest::mouseClick(widget, Qt::LeftButton, {}, {std::min(widget->width() / 2, 8), widget->height() / 2});
}

void WindowDriver::press(const QString &keys) {
    activate(window);
    QTest::keySequence(window.windowHandle(), QKeySequence(keys));
}

void WindowDriver::hover(const QWidget &widget, QPoint position) const {
    QTest::mouseMove(window.windowHandle(), widget.mapTo(&window, position));
}

void WindowDriver::drag(const QWidget &widget, QPoint from, QPoint to, const Task &meanwhile) const {
    QTest::mousePress(window.windowHandle(), Qt::LeftButton, {}, widget.mapTo(&window, from));
    hover(widget, (from + to) / 2);
    hover(widget, to);
    if (meanwhile)
        meanwhile();
    QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, {}, widget.mapTo(&window, to));
}

void WindowDriver::pick(const QString &box, const QString &entry) const {
    auto *combo = find<QComboBox>(box);
    click(box);
    QTest::keyClick(combo->view(), Qt::Key_Home);
    for (int row = 0; row < combo->findText(entry); ++row)
        QTest::keyClick(combo->view(), Qt::Key_Down);
    QTest::keyClick(combo->view(), Qt::Key_Return);
}

void WindowDriver::pickFromMenu(const QStringList &names) {
    activate(window);
    QAction *action = actionNamed(*window.menuBar(), names.first());
    QTest::mouseClick(window.menuBar(), Qt::LeftButton, {},
                      window.menuBar()->actionGeometry(action).center());
    for (const QString &name : names.mid(1)) {
        QMenu *menu = action->menu();
        action = actionNamed(*menu, name);
        menu->setActiveAction(action);
        QTest::keyClick(menu, Qt::Key_Return);
    }
}

void WindowDriver::openTab(int index) const {
    auto *bar = find("pipelinePanel/tabs")->findChild<QTabBar *>();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
}

QRect WindowDriver::stageRect(int row) const {
    return find<QListView>("stageList")->visualRect(stages().index(row, 0));
}

void WindowDriver::selectStage(int row) const {
    openTab(0);
    QTest::mouseClick(find<QListView>("stageList")->viewport(), Qt::LeftButton, {}, stageRect(row).center());
}

void WindowDriver::setField(const QString &name, const QString &value) const {
    retype(find("stageForm/" + name), value);
    QTest::keyClick(find("stageForm/" + name), Qt::Key_Return);
}

void WindowDriver::typePipeline(const QString &typed) const {
    openTab(1);
    retype(find("textEdit"), typed);
}

void WindowDriver::retype(QWidget *field, const QString &typed) {
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_Delete);
    QTest::keyClicks(field, typed);
}

bool WindowDriver::chooseFile(const QString &path) {
    const auto *dialog = awaitDialog<QFileDialog>();
    return dialog && enter(*dialog, dialog->findChild<QLineEdit *>("fileNameEdit"), path);
}

bool WindowDriver::typeIntoDialog(const QString &typed) {
    const auto *dialog = awaitDialog<QDialog>();
    return dialog && enter(*dialog, dialog->findChild<QLineEdit *>(), typed);
}

bool WindowDriver::answer(const QString &button) {
    const auto *box = awaitDialog<QMessageBox>();
    for (QAbstractButton *one : box ? box->buttons() : QList<QAbstractButton *>()) {
        if (one->text().remove('&').startsWith(button)) {
            QTest::mouseClick(one, Qt::LeftButton);
            QCoreApplication::processEvents();
            return true;
        }
    }
    return false;
}

} // namespace twinframe
