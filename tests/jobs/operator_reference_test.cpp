#include "jobs/handles.h"
#include "jobs/operator_reference.h"
#include "main/registry.h"

#include <QTest>

using namespace twinframe;

class OperatorReferenceTest : public QObject {
    Q_OBJECT

private slots:
    void pageIsCurrent() {
        QFile page(":/docs/operators.md");
        QVERIFY(page.open(QIODevice::ReadOnly | QIODevice::Text));
        QVERIFY2(QString(page.readAll()) == operatorsAsMarkdown(makeContext().get()),
                 "docs/operators.md is stale. Run: twinframe-cli ops --markdown > docs/operators.md");
    }
};

TWINFRAME_TEST(OperatorReferenceTest)
#include "operator_reference_test.moc"
