#pragma once

#include <twinframe/operator.h>

#include <QAbstractSpinBox>

namespace twinframe {

// Edits a number or a list as pipeline text, so that it shows every digit and reads the same in every locale.
// Empty means the default.
class ValueField : public QAbstractSpinBox {
    Q_OBJECT

public:
    explicit ValueField(const tw_parameter &parameter, QWidget *parent = nullptr);

    void setValue(const QString &value);
    void stepBy(int steps) override;
    bool event(QEvent *event) override;

signals:
    void edited(const QString &value);

protected:
    StepEnabled stepEnabled() const override;

private:
    double step() const;
    void commit();

    const tw_parameter &parameter_;
    QString value_;
};

} // namespace twinframe
