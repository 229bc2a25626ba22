#pragma once

#include "gui/newest_only.h"
#include "jobs/doctor/findings.h"

#include <QDialog>

#include <memory>

namespace Ui {
class DoctorDialog;
}

namespace twinframe {

class DoctorDialog : public QDialog {
    Q_OBJECT

public:
    using Gatherer = std::function<doctor::Facts()>;

    // `gather` is called off the GUI thread.
    DoctorDialog(Gatherer gather, QWidget *parent);
    ~DoctorDialog() override;

    void check();

signals:
    void checkingChanged(bool isChecking);

private:
    void setChecking(bool isChecking);
    void showFindings(const doctor::Findings &findings);

    std::unique_ptr<Ui::DoctorDialog> ui_;
    Gatherer gather_;
    doctor::Findings findings_;
    bool isChecking_ = false;
    Inbox inbox_;
    Worker worker_;
};

} // namespace twinframe
