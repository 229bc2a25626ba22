#include "gui/theme.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QProxyStyle>
#include <QSvgRenderer>

namespace twinframe {
namespace {

class TintedIcon : public QIconEngine {
public:
    explicit TintedIcon(QString path) : path_(std::move(path)) {}

    QIconEngine *clone() const override { return new TintedIcon(path_); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor colour = QApplication::palette().color(
            mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::WindowText);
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

// A click on a slider goes there, as in any player, in place of one page towards it.
class JumpingSliders : public QProxyStyle {
public:
    using QProxyStyle::QProxyStyle;

    int styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                  QStyleHintReturn *result) const override {
        return hint == SH_Slider_AbsoluteSetButtons ? int(Qt::LeftButton)
                                                    : QProxyStyle::styleHint(hint, option, widget, result);
    }
};

QColor mix(const QColor &from, const QColor &to, double share) {
    const auto channel = [share](double a, double b) { return a + (b - a) * share; };
    return QColor::fromRgbF(channel(from.redF(), to.redF()), channel(from.greenF(), to.greenF()),
                            channel(from.blueF(), to.blueF()));
}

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
        QApplication::setStyle(new JumpingSliders(style));
        QApplication::style()->setProperty("base", style);
    }
    QApplication::setPalette(name == "dark" ? paletteOf(0x303338, 0x3b3f45, 0x24262a, 0xe4e6e9)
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
    return palette.base().color().lightness() < 128 ? QColor(0xff, 0x85, 0x7a) : QColor(0xbe, 0x23, 0x19);
}

} // namespace twinframe
