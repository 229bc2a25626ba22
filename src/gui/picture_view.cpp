#include "gui/picture_view.h"

#include <QPainter>
#include <QStyle>

namespace twinframe {
namespace {

constexpr QRgb backdrop = 0xff2b2e33;

QBrush checkerboard() {
    constexpr int side = 8;
    QImage tile(2 * side, 2 * side, QImage::Format_RGB32);
    tile.fill(Qt::lightGray);
    QPainter painter(&tile);
    painter.fillRect(0, 0, side, side, Qt::gray);
    painter.fillRect(side, side, side, side, Qt::gray);
    painter.end();
    return {tile};
}

} // namespace

void PictureView::setPicture(const QImage &picture) {
    if (picture.cacheKey() == picture_.cacheKey())
        return;
    picture_ = picture;
    update();
}

void PictureView::setNotice(const QString &notice) {
    if (notice == notice_)
        return;
    notice_ = notice;
    setAccessibleDescription(notice);
    update();
}

void PictureView::paintEvent(QPaintEvent * /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(backdrop));
    if (!picture_.isNull())
        paintPicture(painter);
    if (!notice_.isEmpty())
        paintNotice(painter);
}

void PictureView::resizeEvent(QResizeEvent * /*event*/) {
    emit resized(size() * devicePixelRatioF());
}

void PictureView::paintPicture(QPainter &painter) const {
    // The picture has this size already, except just after a resize.
    const QSize fitted = picture_.size().scaled(size(), Qt::KeepAspectRatio).expandedTo({1, 1});
    const QRect target = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, fitted, rect());
    if (picture_.hasAlphaChannel())
        painter.fillRect(target, checkerboard());
    painter.drawImage(target, picture_);
}

void PictureView::paintNotice(QPainter &painter) const {
    constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap;
    const QMargins padding(24, 6, 24, 6);
    QRect area = rect();
    if (!picture_.isNull()) {
        const int textHeight = painter.boundingRect(area - padding, flags, notice_).height();
        area.setHeight(textHeight + padding.top() + padding.bottom());
        painter.fillRect(area, QColor(0, 0, 0, 190));
    }
    painter.setPen(QColor(0xe6, 0xe8, 0xeb));
    painter.drawText(area - padding, flags, notice_);
}

} // namespace twinframe
