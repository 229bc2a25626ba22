#pragma once

#include "gui/newest_only.h"
#include "gui/viewer/display.h"
#include "media/frame.h"

#include <QTimer>
#include <QWidget>

#include <optional>

namespace twinframe {

class ViewerModel;

// The levels of the viewer's subject, counted on a thread of its own a few times a second.
class HistogramView : public QWidget {
    Q_OBJECT

public:
    struct Counts {
        QString name;
        display_range range;
        display_histogram histogram;
    };

    explicit HistogramView(QWidget *parent = nullptr);

    // Call once, first.
    void follow(const ViewerModel &model);
    const std::optional<Counts> &counts() const { return counts_; }
    QSize minimumSizeHint() const override;
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;
    void showEvent(QShowEvent *event) override;

private:
    void recount();
    void paintCurves(QPainter &painter, const QRectF &plot, const Counts &counts) const;

    const ViewerModel *model_ = nullptr;
    QTimer pace_;
    Frame counted_;
    int countedStep_ = 0;
    std::optional<Counts> counts_;
    Inbox inbox_;
    Worker worker_;
};

} // namespace twinframe
