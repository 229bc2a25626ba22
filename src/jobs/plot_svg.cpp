#include "jobs/plot.h"

#include <QRectF>
#include <QXmlStreamWriter>

namespace twinframe {
namespace {

constexpr QRectF area(64, 30, 740, 300);

class Drawing {
public:
    using Attributes = std::initializer_list<std::pair<const char *, QString>>;

    Drawing(const Plot &plot, QString *text) : plot_(plot), xml_(text) {}

    void draw(const QString &description) {
        open("svg", {{"viewBox", "0 0 830 360"}, {"role", "img"}, {"aria-label", description}});
        drawAxes();
        int ruleCount = 0;
        for (const Plot::Rule &rule : plot_.rules)
            drawRule(rule, ruleCount++);
        double legend = area.left();
        for (const Plot::Line &line : plot_.lines) {
            drawLine(line);
            if (line.name.isEmpty())
                continue;
            dot({legend + 4, 12}, line.colour);
            text({legend + 14, 16}, "start", line.name);
            legend += 40 + 8 * line.name.size();
        }
        xml_.writeEndElement();
    }

private:
    static QString number(double value) { return QString::number(value, 'f', 1); }
    double x(double at) const {
        return area.left() + (at - plot_.x.low) / (plot_.x.high - plot_.x.low) * area.width();
    }
    double y(double at) const {
        return area.bottom() - (at - plot_.y.low) / (plot_.y.high - plot_.y.low) * area.height();
    }

    void open(const char *name, Attributes attributes) {
        xml_.writeStartElement(name);
        for (const auto &[key, value] : attributes)
            xml_.writeAttribute(key, value);
    }
    void shape(const char *name, Attributes attributes) {
        open(name, attributes);
        xml_.writeEndElement();
    }
    void text(QPointF at, const char *anchor, const QString &words) {
        open("text", {{"x", number(at.x())}, {"y", number(at.y())}, {"text-anchor", anchor}});
        xml_.writeCharacters(words);
        xml_.writeEndElement();
    }
    void dot(QPointF at, const QString &colour) {
        shape("circle", {{"cx", number(at.x())}, {"cy", number(at.y())}, {"r", "3.5"}, {"fill", colour}});
    }
    void across(const char *style, double at) {
        shape("path", {{"class", style},
                       {"d", "M" + number(area.left()) + ' ' + number(y(at)) + 'H' + number(area.right())}});
    }
    void down(const char *style, double at) {
        shape("path", {{"class", style},
                       {"d", "M" + number(x(at)) + ' ' + number(area.top()) + 'V' + number(area.bottom())}});
    }

    void drawAxes() {
        for (const Plot::Tick &tick : plot_.y.ticks) {
            across("grid", tick.at);
            text({area.left() - 8, y(tick.at) + 4}, "end", tick.label);
        }
        for (const Plot::Tick &tick : ticksThatFit(plot_.x, area.width(), 58)) {
            down("grid", tick.at);
            text({x(tick.at), area.bottom() + 18}, "middle", tick.label);
        }
    }

    void drawRule(const Plot::Rule &rule, int index) {
        if (rule.orientation == Qt::Horizontal) {
            across("rule", rule.at);
            text({area.left() + 6, y(rule.at) - 5}, "start", rule.label);
            return;
        }
        down("rule", rule.at);
        const bool fitsRight = x(rule.at) < area.right() - 150;
        text({x(rule.at) + (fitsRight ? 6 : -6), area.bottom() - 8 - 15 * index}, fitsRight ? "start" : "end",
             rule.label);
    }

    void drawLine(const Plot::Line &line) {
        QStringList points;
        for (const QPointF &point : line.points) {
            points << number(x(point.x())) + ',' + number(y(point.y()));
            dot({x(point.x()), y(point.y())}, line.colour);
        }
        shape("polyline", {{"points", points.join(' ')}, {"stroke", line.colour}});
    }

    const Plot &plot_;
    QXmlStreamWriter xml_;
};

} // namespace

QString plotAsSvg(const Plot &plot, const QString &description) {
    QString text;
    Drawing(plot, &text).draw(description);
    return text;
}

} // namespace twinframe
