#pragma once

#include "gui/main_window.h"
#include "gui/picture_view.h"
#include "jobs/scratch_folder.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTest>

// Waits long enough for a busy machine, a sanitizer and the start of CUDA.
#define EVENTUALLY(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 60000)

namespace twinframe {

// While it lives, Qt's notes on what its offscreen platform lacks stay out of the log.
class QuietPlatform {
public:
    QuietPlatform() { previous_ = qInstallMessageHandler(filter); }
    ~QuietPlatform() { qInstallMessageHandler(previous_); }
    Q_DISABLE_COPY_MOVE(QuietPlatform)

private:
    static void filter(QtMsgType type, const QMessageLogContext &context, const QString &message) {
        if (!message.startsWith("This plugin does not support"))
            previous_(type, context, message);
    }

    static inline QtMessageHandler previous_ = nullptr;
};

// A shown window, worked with clicks and keys.
class WindowDriver : QuietPlatform {
public:
    explicit WindowDriver(const QStringList &files = {"scene:320x240"},
                          const Engines &engines = {tw_cpu_engine(), tw_cuda_engine()})
        : window(context.get(), engines) {
        window.start(files, findPreset("edges"));
        window.show();
        activate(window);
    }

    // "cpuPane/caption" is the caption inside that pane.
    template <typename Widget = QWidget>
    Widget *find(const QString &path) const {
        const QObject *parent = &window;
        const QStringList names = path.split('/');
        for (const QString &name : names.mid(0, names.size() - 1))
            parent = parent->findChild<QObject *>(name);
        return parent->findChild<Widget *>(names.last());
    }

    QString label(const QString &path) const { return find<QLabel>(path)->text(); }
    QString text() const { return find<QPlainTextEdit>("textEdit")->toPlainText(); }
    QImage picture(const QString &pane = "cpuPane") const {
        return find<PictureView>(pane + "/picture")->picture();
    }
    QString notice(const QString &pane) const { return find<PictureView>(pane + "/picture")->notice(); }
    const Playback &playback() const { return window.session().playback(); }
    bool hasResult() const { return find<QAction>("saveResultAction")->isEnabled(); }
    bool shows(const QString &caption) const {
        return hasResult() && label("cpuPane/caption").contains(caption);
    }

    void click(const QString &path) const { QTest::mouseClick(find(path), Qt::LeftButton); }

    void press(const QString &keys) {
        activate(window);
        QTest::keySequence(&window, QKeySequence(keys));
    }

    void pickPreset(const QString &name) const {
        auto *box = find<QComboBox>("presetBox");
        click("presetBox");
        QTest::keyClick(box->view(), Qt::Key_Home);
        for (int row = 0; row < box->findText(name); ++row)
            QTest::keyClick(box->view(), Qt::Key_Down);
        QTest::keyClick(box->view(), Qt::Key_Return);
    }

    void openTab(int index) const {
        auto *bar = find("tabs")->findChild<QTabBar *>();
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
    }

    void selectStage(int row) const {
        openTab(0);
        auto *list = find<QListView>("stageList");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualRect(list->model()->index(row, 0)).center());
    }

    static void retype(QWidget *field, const QString &typed) {
        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(field, Qt::Key_Delete);
        QTest::keyClicks(field, typed);
    }

    void setField(const QString &name, const QString &value) const {
        retype(find("stageForm/" + name), value);
        QTest::keyClick(find("stageForm/" + name), Qt::Key_Return);
    }

    void typePipeline(const QString &typed) const {
        openTab(1);
        retype(find("textEdit"), typed);
    }

    // Returns whether a file dialog was open and took the path.
    static bool chooseFile(const QString &path) {
        auto *dialog = qobject_cast<QFileDialog *>(QApplication::activeModalWidget());
        if (!dialog || !activate(*dialog))
            return false;
        auto *name = dialog->findChild<QLineEdit *>("fileNameEdit");
        name->setCompleter(nullptr);
        name->setFocus();
        retype(name, path);
        QTest::keyClick(name, Qt::Key_Return);
        return QApplication::activeModalWidget() != dialog;
    }

    bool chooseFile(const QString &shortcut, const QString &path) {
        press(shortcut);
        return chooseFile(path);
    }

    const ContextHandle context = makeContext();
    MainWindow window;

private:
    // Qt Test's own wait takes a dialog for active while its parent is.
    static bool activate(QWidget &widget) {
        widget.activateWindow();
        return QTest::qWaitFor([&widget] { return QApplication::activeWindow() == &widget; });
    }
};

} // namespace twinframe
