#pragma once

#include "gui/main_window.h"
#include "gui/viewer/picture_view.h"
#include "jobs/scratch_folder.h"

#include <QAction>
#include <QApplication>
#include <QLabel>
#include <QTest>

#define EVENTUALLY(condition)                                                                                \
    QVERIFY2(QTest::qWaitFor([&] { return bool(condition); }, ::twinframe::patienceMs()), #condition)

namespace twinframe {

// Long enough for a busy machine, a sanitizer and the start of CUDA. TWINFRAME_TEST_PATIENCE sets the
// seconds.
int patienceMs();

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
    // Unless a test says otherwise, the left side shows cpu and the right one the input.
    explicit WindowDriver(const QStringList &files = {"scene:320x240"},
                          const QStringList &shown = {"cpu", "input"}, const Engines &engines = allEngines(),
                          QSettings *settings = nullptr);

    // "stageForm/size" is the field inside that form.
    template <typename Widget = QWidget>
    Widget *find(const QString &path) const {
        const QObject *parent = &window;
        const QStringList names = path.split('/');
        for (const QString &name : names.mid(0, names.size() - 1))
            parent = parent->findChild<QObject *>(name);
        return parent->findChild<Widget *>(names.last());
    }

    QString label(const QString &path) const { return find(path)->property("text").toString(); }
    QString text() const;
    PictureView &view(const QString &side = "left") const { return *find<PictureView>(side + "Picture"); }
    QImage picture(const QString &side = "left") const { return view(side).layer().picture; }
    // Whether the left side shows the present pipeline's result, with this in its caption.
    bool shows(const QString &caption = {}) const;
    bool showsLevel(int level) const { return shows() && qGray(picture().pixel(0, 0)) == level; }
    const Session &session() const { return window.session(); }
    const Playback &playback() const { return session().playback(); }
    QAbstractItemModel &stages() const;

    void click(const QString &path) const;
    // To whatever has the focus, by way of the window's shortcuts.
    void press(const QString &keys);
    void hover(const QWidget &widget, QPoint position) const;
    // `meanwhile` runs at the far end, before the button is let go.
    void drag(const QWidget &widget, QPoint from, QPoint to, const Task &meanwhile = {}) const;
    void pick(const QString &box, const QString &entry) const;
    void pickPreset(const QString &name) const { pick("presetBox", name); }
    // Opens the menus one after another, and takes the last name.
    void pickFromMenu(const QStringList &names);
    void openTab(int index) const;
    QRect stageRect(int row) const;
    void selectStage(int row) const;
    void setField(const QString &name, const QString &value) const;
    void typePipeline(const QString &typed) const;

    static void retype(QWidget *field, const QString &typed);
    // Each waits for its dialog, and returns whether that came and took the answer.
    static bool chooseFile(const QString &path);
    static bool typeIntoDialog(const QString &typed);
    static bool answer(const QString &button);

    const ContextHandle context = makeContext();
    MainWindow window;
};

} // namespace twinframe
