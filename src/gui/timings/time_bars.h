#pragma once

#include "jobs/plot.h"

#include <QWidget>

namespace twinframe {

// Each engine's end-to-end time, and a GPU's upload, compute and download, on one scale.
class TimeBars : public QWidget {
    Q_OBJECT

public:
    using QWidget::QWidget;

    void setMeasurements(const Measurements &measurements);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    struct Row {
        QString label;
        QColor colour;
        TimeBar bar;
    };

    std::vector<Row> rows_;
    double longestUs_ = 1;
};

} // namespace twinframe
