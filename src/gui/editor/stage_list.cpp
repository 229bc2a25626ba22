#include "gui/editor/stage_list.h"

#include "gui/editor/stage_model.h"
#include "gui/theme.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace twinframe {
namespace {

// The number, the operator in bold and its arguments dimmed, with a sign on a stage in error.
class StageDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex & /*index*/) const override {
        return {0, option.fontMetrics.height() + 8};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &given,
               const QModelIndex &index) const override {
        QStyleOptionViewItem option = given;
        initStyleOption(&option, index);
        const QStyle *style = option.widget->style();
        QRect room = style->subElementRect(QStyle::SE_ItemViewItemText, &option, option.widget);
        room.adjust(3, 0, -3, 0);
        const QString text = std::exchange(option.text, {});
        style->drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);

        const bool isFaulty = index.data(StageModel::FaultRole).isValid();
        if (isFaulty) {
            const int side = option.fontMetrics.height();
            style->standardIcon(QStyle::SP_MessageBoxCritical)
                .paint(painter, QStyle::alignedRect(option.direction, Qt::AlignRight | Qt::AlignVCenter,
                                                    {side, side}, room));
            room.setWidth(room.width() - side - 3);
        }
        const bool isOn = option.checkState == Qt::Checked;
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        const QColor dim = isSelected ? option.palette.highlightedText().color() : dimText(option.palette);
        const QString name = text.section(' ', 0, 0);
        option.font.setStrikeOut(!isOn);
        QFont bold = option.font;
        bold.setBold(isOn);

        painter->save();
        const int numberWidth =
            option.fontMetrics.horizontalAdvance(QString::number(index.model()->rowCount()));
        painter->setPen(dim);
        painter->drawText(QRect(room.topLeft(), QSize(numberWidth, room.height())),
                          Qt::AlignRight | Qt::AlignVCenter, index.data(StageModel::NumberRole).toString());
        room.setLeft(room.left() + numberWidth + option.fontMetrics.averageCharWidth());
        painter->setFont(bold);
        painter->setPen(isSelected || !isOn ? dim
                        : isFaulty          ? errorText(option.palette)
                                            : option.palette.text().color());
        painter->drawText(room, Qt::AlignVCenter, name);
        room.setLeft(room.left() + painter->fontMetrics().horizontalAdvance(name));
        painter->setFont(option.font);
        painter->setPen(dim);
        painter->drawText(room, Qt::AlignVCenter,
                          option.fontMetrics.elidedText(text.mid(name.size()), Qt::ElideRight, room.width()));
        painter->restore();
    }
};

} // namespace

StageList::StageList(QWidget *parent) : QListView(parent) {
    setItemDelegate(new StageDelegate(this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setUniformItemSizes(true);
}

void StageList::mousePressEvent(QMouseEvent *event) {
    pressedAt_ = event->pos();
    pressedRow_ = event->button() == Qt::LeftButton ? indexAt(pressedAt_).row() : -1;
    if (indexAt(pressedAt_).isValid()) // a click beside the rows would select none
        QListView::mousePressEvent(event);
}

void StageList::mouseMoveEvent(QMouseEvent *event) {
    if (pressedRow_ < 0 ||
        (gap_ < 0 && (event->pos() - pressedAt_).manhattanLength() < QApplication::startDragDistance()))
        return;
    const QRect first = visualRect(model()->index(0, 0));
    const int count = model()->rowCount();
    gap_ = std::clamp(qRound(double(event->y() - first.top()) / first.height()), 0, count);
    if (!viewport()->rect().contains(0, event->y()))
        scrollTo(model()->index(std::min(gap_, count - 1), 0));
    viewport()->update();
}

void StageList::mouseReleaseEvent(QMouseEvent *event) {
    const int row = std::exchange(pressedRow_, -1), gap = std::exchange(gap_, -1);
    if (gap < 0) {
        QListView::mouseReleaseEvent(event);
        return;
    }
    viewport()->update();
    if (gap != row && gap != row + 1)
        emit rowDragged(row, gap > row ? gap - 1 : gap);
}

void StageList::paintEvent(QPaintEvent *event) {
    QListView::paintEvent(event);
    QPainter painter(viewport());
    if (model()->rowCount() == 0) {
        painter.setPen(dimText(palette()));
        painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("No stages yet. Add one, or pick a preset."));
    } else if (gap_ >= 0) {
        const QRect first = visualRect(model()->index(0, 0));
        const int y = std::max(first.top() + gap_ * first.height() - 1, 0);
        painter.fillRect(0, y, viewport()->width(), 2, palette().text());
    }
}

} // namespace twinframe
