// twinframe-tests [--list] [CLASS[::FUNCTION[:ROW]]]... [QT TEST OPTIONS]
#include "main/registry.h"

#include <QApplication>
#include <QFile>
#include <QTemporaryDir>
#include <QTest>
#include <QXmlStreamReader>

#include <cstdio>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace twinframe {
namespace {

struct Totals {
    int passed = 0, failed = 0, skipped = 0;
};

// Each chosen class, with its chosen functions; none stands for all.
using Selection = std::map<std::string, QStringList>;

// Counts from the log, because Qt Test's own totals take set-up and clean-up for two more passed tests.
Totals countResults(const QString &logPath) {
    Totals totals;
    QFile log(logPath);
    log.open(QIODevice::ReadOnly);
    QXmlStreamReader xml(&log);
    bool inFixture = false;
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement)
            continue;
        const QXmlStreamAttributes attributes = xml.attributes();
        const QString type = attributes.value("type").toString();
        if (xml.name() == QLatin1String("TestFunction"))
            inFixture = QStringList{"initTestCase", "cleanupTestCase"}.contains(attributes.value("name"));
        totals.passed += type == "pass" && !inFixture;
        totals.failed += type == "fail" || type == "xpass";
        totals.skipped += type == "skip";
    }
    return totals;
}

Totals runClass(const std::string &name, const QStringList &arguments) {
    const QTemporaryDir folder;
    const QString logPath = folder.filePath("log.xml");
    const QStringList command{QCoreApplication::applicationFilePath(), "-o", "-,txt", "-o", logPath + ",xml"};
    const int status = QTest::qExec(registeredTests().at(name)().get(), command + arguments);
    Totals totals = countResults(logPath);
    if (status != 0 && totals.failed == 0)
        totals.failed = 1;
    return totals;
}

std::unique_ptr<QApplication> startApplication(int &argc, char **argv) {
#ifdef __SANITIZE_ADDRESS__
    // Qt's offscreen platform never frees its screen.
    const __lsan::ScopedDisabler leaksAreQts;
#endif
    // Windows of tests stay off the desktop, even where the desktop names a platform. -platform overrides.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    return std::make_unique<QApplication>(argc, argv);
}

int run(QStringList arguments) {
    if (arguments.contains("--list")) {
        for (const auto &test : registeredTests())
            std::puts(test.first.c_str());
        return 0;
    }

    Selection selection;
    while (!arguments.isEmpty() && !arguments.first().startsWith('-')) {
        const QString choice = arguments.takeFirst();
        const std::string name = choice.section("::", 0, 0).toStdString();
        if (!registeredTests().contains(name)) {
            std::fprintf(stderr, "There is no test class %s. --list names them.\n", name.c_str());
            return 2;
        }
        QStringList &functions = selection[name];
        if (choice.contains("::"))
            functions << choice.section("::", 1);
    }
    if (selection.empty())
        for (const auto &test : registeredTests())
            selection[test.first] = QStringList();

    Totals all;
    for (const auto &[name, functions] : selection) {
        const Totals totals = runClass(name, arguments + functions);
        all.passed += totals.passed;
        all.failed += totals.failed;
        all.skipped += totals.skipped;
    }
    std::printf("%d passed, %d failed, %d skipped\n", all.passed, all.failed, all.skipped);
    std::fflush(stdout);
    return all.failed == 0 ? 0 : 1;
}

} // namespace
} // namespace twinframe

int main(int argc, char **argv) {
    const auto application = twinframe::startApplication(argc, argv);
    return twinframe::run(QCoreApplication::arguments().mid(1));
}
