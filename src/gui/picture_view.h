#pragma once

#include <QImage>
#include <QWidget>

namespace twinframe {

// Paints a picture that another thread has scaled for it, and a notice on top.
class PictureView : public QWidget {
    Q_OBJECT

public:
    using QWidget::QWidget;

    const QImage &picture() const { return picture_; }
    void setPicture(const QImage &picture);
    // Stands in the middle without a picture, and in a band across the top of one.
    QString notice() const { return notice_; }
    void setNotice(const QString &notice);

signals:
    void resized(QSize devicePixels);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void paintPicture(QPainter &painter) const;
    void paintNotice(QPainter &painter) const;

    QImage picture_;
    QString notice_;
};

} // namespace twinframe
