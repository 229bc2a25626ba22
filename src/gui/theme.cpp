#include "gui/theme.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QSvgRenderer>

namespace twinframe {
namespace {

QColor mix(const QColor &from, const QColor &to, double share) {
    const auto channel = [share](double a, double b) { return a + (b - a) * share; };
    return QColor::fromRgbF(channel(from.redF(), to.redF()), channel(from.greenF(), to.greenF()),
                            channel(from.blueF(), to.blueF()));
}

bool isDark(const QPalette &palette) {
    return palette.base().color().lightness() < 128;
}

class TintedIcon : public QIconEngine {
public:
    explicit TintedIcon(QString path) : path_(std::move(path)) {}

    QIconEngine *clone() const override { return new TintedIcon(path_); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override {
        const QPalette palette = QApplication::palette();
        const QColor colour =
            mode == QIcon::Disabled ? palette.color(QPalette::Disabled, QPalette::WindowText)
            : state == QIcon::On
                ? mix(palette.highlight().color(), palette.text().color(), isDark(palette) ? 0.4 : 0.2)
                : palette.windowText().color();
        if (last_.size() == size && lastColour_ == colour)
            return last_;
        last_ = QPixmap(size);
        lastColour_ = colour;
        last_.fill(Qt::transparent);
        QPainter painter(&last_);
        QSvgRenderer(path_).render(&painter);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(last_.rect(), colour);
        painter.end();
        return last_;
    }

private:
    QString path_;
    QPixmap last_;
    QColor lastColour_;
};

class AdjustedStyle : public QProxyStyle {
public:
    using QProxyStyle::QProxyStyle;

    // Fusion's separators, tick boxes and radio buttons are outlined in a dark shade, which a dark palette
    // swallows.
    void drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                     const QWidget *widget) const override {
        QProxyStyle::drawControl(element, option, painter, widget);
        const auto *item = qstyleoption_cast<const QStyleOptionMenuItem *>(option);
        if (element == CE_MenuItem && item && item->menuItemType == QStyleOptionMenuItem::Separator &&
            isDark(option->palette))
            painter->fillRect(item->rect.x() + 5, item->rect.center().y(), item->rect.width() - 10, 1,
                              item->palette.mid());
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                       const QWidget *widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool isBox = element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck;
        if ((!isBox && element != PE_IndicatorRadioButton) || !isDark(option->palette))
            return;
        painter->save();
        painter->setPen(option->palette.color(QPalette::Disabled, QPalette::Text));
        painter->setRenderHint(QPainter::Antialiasing, !isBox);
        if (isBox)
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        else
            painter->drawEllipse(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5));
        painter->restore();
    }

    // A click on a slider goes there, as in any player, in place of one page towards it.
    int styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                  QStyleHintReturn *result) const override {
        return hint == SH_Slider_AbsoluteSetButtons ? int(Qt::LeftButton)
                                                    : QProxyStyle::styleHint(hint, option, widget, result);
    }
};

QPalette paletteOf(const QColor &window, const QColor &button, const QColor &base, const QColor &text) {
    QPalette palette(button, window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, mix(base, text, 0.04));
    palette.setColor(QPalette::Mid, mix(window, text, 0.25));
    palette.setColor(QPalette::Highlight, QColor(0x24, 0x6f, 0xc8));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, mix(palette.highlight().color(), text, 0.3));
    palette.setColor(QPalette::PlaceholderText, mix(base, text, 0.55));
    palette.setColor(QPalette::Disabled, QPalette::Highlight, mix(window, text, 0.25));
    palette.setColor(QPalette::Disabled, QPalette::Light, window); // or disabled text is embossed
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, mix(window, text, 0.4));
    }
    return palette;
}

} // namespace

void applyTheme(const QString &name) {
    static const QString desktopStyle = QApplication::style()->objectName();
    static const QPalette desktopPalette = QApplication::palette();
    // Native styles ignore much of a palette.
    const bool isOwn = name == "light" || name == "dark";
    const QString style = isOwn ? "fusion" : desktopStyle;
    if (QApplication::style()->property("base") != style) {
        QApplication::setStyle(new AdjustedStyle(style));
        QApplication::style()->setProperty("base", style);
    }
    QApplication::setPalette(name == "dark" ? paletteOf(0x303338, 0x2b2e33, 0x222428, 0xe4e6e9)
                             : isOwn        ? paletteOf(0xf0f1f3, 0xf3f4f6, 0xffffff, 0x1c1e21)
                                            : desktopPalette);
}

QIcon themedIcon(const QString &name) {
    return QIcon(new TintedIcon(":/icons/" + name + ".svg"));
}

QColor dimText(const QPalette &palette) {
    return mix(palette.base().color(), palette.text().color(), 0.65);
}

QColor errorText(const QPalette &palette) {
    return isDark(palette) ? QColor(0xff, 0x85, 0x7a) : QColor(0xbe, 0x23, 0x19);
}

} // namespace twinframe
