#pragma once

#include <twinframe/context.h>

#include <QDialog>

#include <memory>

namespace Ui {
class OperatorPalette;
}

namespace twinframe {

// Finds an operator by its name, its help or its OpenCV counterpart, and explains it.
class OperatorPalette : public QDialog {
    Q_OBJECT

public:
    OperatorPalette(const tw_context *context, QWidget *parent);
    ~OperatorPalette() override;

signals:
    void picked(const tw_operator &op);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void search(const QString &typed);
    void showHelp();
    const tw_operator *current() const;

    std::unique_ptr<Ui::OperatorPalette> ui_;
    const tw_context *context_;
};

} // namespace twinframe
