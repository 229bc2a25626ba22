#include "gui/message_label.h"
#include "gui/tools/doctor_dialog.h"
#include "gui/tools/tools.h"
#include "jobs/scratch_folder.h"
#include "main/registry.h"
#include "support/check.h"
#include "tools/made_up_facts.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QSignalSpy>
#include <QTextBrowser>

namespace twinframe {

class ToolsTest : public QObject {
    Q_OBJECT

    static constexpr int patienceMs = 60000;

private slots:
    void theDoctorShowsEachCheckAnew() {
        doctor::Facts facts = healthyFacts();
        DoctorDialog dialog([&facts] { return facts; }, nullptr);
        const QSignalSpy checking(&dialog, &DoctorDialog::checkingChanged);
        const auto *outcome = dialog.findChild<QLabel *>("outcome");
        dialog.check();
        QTRY_COMPARE_WITH_TIMEOUT(outcome->text(), "PASS", patienceMs);
        QCOMPARE(checking.size(), 2);

        facts.environment.toolkitVariables["CUDA_DIR"] = {"/<b>gone</b>"};
        dialog.findChild<QPushButton *>("again")->click();
        QTRY_COMPARE_WITH_TIMEOUT(outcome->text(), "FAIL: 1 failure", patienceMs);
        VERIFY_MENTIONS(dialog.findChild<QTextBrowser *>()->toPlainText(), "\"/<b>gone</b>\" does not exist");
        dialog.findChild<QPushButton *>("copy")->click();
        QVERIFY(QGuiApplication::clipboard()->text().endsWith("\nFAIL\n"));
    }

    void theMenuChoosesAGpu() {
        const ContextHandle context = makeContext();
        GpuMenu menu(context.get(), [] { return QVector{madeUpGpu(86), madeUpGpu(90)}; });
        const QSignalSpy chosen(&menu, &GpuMenu::chosen);
        emit menu.aboutToShow();
        QTRY_COMPARE_WITH_TIMEOUT(menu.actions().size(), 2, patienceMs);
        QVERIFY(menu.actions().at(0)->isChecked());
        menu.actions().at(1)->trigger();
        QTRY_COMPARE_WITH_TIMEOUT(chosen.size(), 1, patienceMs);
        QCOMPARE(tw_context_chosen_gpu(context.get()), 1);
        QVERIFY(!menu.actions().at(0)->isChecked());
    }

    void exportsThePipelineIntoAnEmptyFolderOnly() {
        const ScratchFolder folder;
        folder.write("full/mine", QByteArray());
        const ContextHandle context = makeContext();
        QWidget window;
        Tools tools(context.get(), &window, [] { return PipelineText{"gray # mine", {}}; });
        tools.exportProjectAction()->trigger();
        const auto exportTo = [&](const QString &name) {
            window.findChild<QLineEdit *>("folder")->setText(folder.filePath(name));
            window.findChild<QDialogButtonBox *>()->button(QDialogButtonBox::Ok)->click();
        };
        exportTo("full");
        VERIFY_MENTIONS(window.findChild<MessageLabel *>()->message(), "not empty");
        QCOMPARE(folder.names("full"), QStringList{"mine"});

        window.findChild<QRadioButton *>("cmake")->click();
        exportTo("new");
        QCOMPARE(folder.read("new/main.pipeline"), "gray # mine");
        VERIFY_MENTIONS(folder.read("new/CMakeLists.txt"), "find_package(Twinframe");
        VERIFY_MENTIONS(window.findChild<QPlainTextEdit *>()->toPlainText(), "cmake --build");
    }

    void reportsAPluginThatDoesNotLoad() {
        const ContextHandle context = makeContext();
        QWidget window;
        Tools tools(context.get(), &window, {});
        const QSignalSpy failed(&tools, &Tools::failed), changed(&tools, &Tools::operatorsChanged);
        tools.loadPlugin("/nowhere/mine.so");
        VERIFY_MENTIONS(failed.value(0).value(0).toString(), "/nowhere/mine.so: No such file");
        QVERIFY(changed.isEmpty());
    }
};

TWINFRAME_TEST(ToolsTest)

} // namespace twinframe

#include "tools_test.moc"
