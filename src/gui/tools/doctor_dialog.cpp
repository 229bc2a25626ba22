#include "gui/tools/doctor_dialog.h"

#include "jobs/doctor/diagnosis.h"
#include "ui_doctor_dialog.h"

#include <QClipboard>

namespace twinframe {
namespace {

using doctor::Level;

// Dark enough for white text, in a light theme or a dark one.
QString colourOf(Level level) {
    return level == Level::Ok        ? "#2b7a43"
           : level == Level::Warning ? "#9a6400"
           : level == Level::Failure ? "#c0332b"
                                     : "#6b7078";
}

QString asHtml(const doctor::Findings &findings) {
    QString rows;
    for (const doctor::Finding &finding : findings) {
        QString text = finding.detail.toHtmlEscaped();
        if (!finding.advice.isEmpty())
            text += "<br><b>" + finding.advice.toHtmlEscaped() + "</b>";
        rows +=
            QString("<tr><td align=center bgcolor=%1 style='color:white; white-space:pre'>%2</td>"
                    "<td style='white-space:pre'>%3</td><td width=100%>%4</td></tr>")
                .arg(colourOf(finding.level), levelName(finding.level), finding.topic.toHtmlEscaped(), text);
    }
    return "<table cellspacing=3 cellpadding=4>" + rows + "</table>";
}

} // namespace

DoctorDialog::DoctorDialog(Gatherer gather, QWidget *parent)
    : QDialog(parent), ui_(new Ui::DoctorDialog), gather_(std::move(gather)) {
    ui_->setupUi(this);
    connect(ui_->again, &QPushButton::clicked, this, &DoctorDialog::check);
    connect(ui_->copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(doctor::asText(findings_)); });
    connect(ui_->dismiss, &QPushButton::clicked, this, &QDialog::reject);
}

DoctorDialog::~DoctorDialog() = default;

void DoctorDialog::check() {
    if (isChecking_)
        return;
    ui_->outcome->setText(tr("Checking..."));
    ui_->findings->clear();
    setChecking(true);
    worker_.post([this] {
        doctor::Findings findings;
        try {
            findings = doctor::judge(gather_());
        } catch (const std::exception &exception) {
            findings = {{Level::Failure, tr("Doctor"), exception.what(), tr("Mend that, and check again.")}};
        }
        inbox_.post([this, findings] { showFindings(findings); });
    });
}

void DoctorDialog::setChecking(bool isChecking) {
    isChecking_ = isChecking;
    ui_->progress->setVisible(isChecking);
    ui_->again->setEnabled(!isChecking);
    ui_->copy->setEnabled(!isChecking);
    emit checkingChanged(isChecking);
}

void DoctorDialog::showFindings(const doctor::Findings &findings) {
    findings_ = findings;
    const QString problems = doctor::countProblems(findings);
    ui_->outcome->setText((doctor::passes(findings) ? tr("PASS") : tr("FAIL")) +
                          (problems.isEmpty() ? QString() : ": " + problems));
    ui_->findings->setHtml(asHtml(findings));
    setChecking(false);
}

} // namespace twinframe
