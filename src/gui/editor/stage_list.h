#pragma once

#include <QListView>

namespace twinframe {

// Shows a StageModel. A row can be dragged to another place.
class StageList : public QListView {
    Q_OBJECT

public:
    explicit StageList(QWidget *parent = nullptr);

signals:
    void rowDragged(int row, int to);

protected:
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    QPoint pressedAt_;
    int pressedRow_ = -1;
    int gap_ = -1; // during a drag, the row before which it would land
};

} // namespace twinframe
