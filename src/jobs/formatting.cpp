#include "jobs/formatting.h"

#include <twinframe/measure.h>

#include <QLocale>

#include <algorithm>
#include <cmath>

namespace twinframe {
namespace {

QString csvCell(QString cell) {
    bool isNumber = false;
    cell.toDouble(&isNumber);
    if (isNumber || cell.isEmpty())
        return cell;
    if (QStringLiteral("=+-@\t\r").contains(cell.front()))
        cell.prepend('\'');
    const bool needsQuotes =
        std::ranges::any_of(cell, [](QChar c) { return QStringLiteral(",;\"\t\r\n").contains(c); });
    return needsQuotes ? '"' + cell.replace('"', "\"\"") + '"' : cell;
}

} // namespace

QString formatNumber(double value) {
    constexpr double largestPlain = 1e15;
    const bool isWhole = std::abs(value) < largestPlain && value == std::trunc(value);
    return QString::number(value, isWhole ? 'f' : 'g', isWhole ? 0 : int(QLocale::FloatingPointShortest));
}

QString formatDuration(double microseconds) {
    return QString::fromUtf8(tw_format_duration(microseconds).text);
}

QString formatShape(tw_shape shape) {
    const QString type = tw_type_name(shape.type);
    const QString width = QString::number(shape.width);
    const QString height = QString::number(shape.height);
    if (shape.planar && shape.axes.count > 0)
        return QString("%1 tensor %2").arg(tw_format_axes(shape.axes).text, type);
    if (shape.planar)
        return QString("1x%1x%2x%3 tensor %4").arg(tw_channel_count(shape.channels)).arg(height, width, type);
    return QString("%1x%2 %3 %4").arg(width, height, tw_channels_name(shape.channels), type);
}

QString formatSize(QSize size) {
    return QString("%1x%2").arg(size.width()).arg(size.height());
}

QString formatShare(double share) {
    return QString::number(100 * share, 'g', 3) + '%';
}

QString listed(QStringList items) {
    const QString last = items.isEmpty() ? QString() : items.takeLast();
    return items.isEmpty() ? last : items.join(", ") + " and " + last;
}

QString alignColumns(const std::vector<QStringList> &rows) {
    std::vector<int> widths;
    for (const QStringList &row : rows) {
        widths.resize(std::max(widths.size(), size_t(row.size())));
        for (int column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    QString text;
    for (const QStringList &row : rows) {
        QString line;
        for (int column = 0; column < row.size(); ++column)
            line += column == 0 ? row[0].leftJustified(widths[0])
                                : row[column].rightJustified(widths[column] + 3);
        while (line.endsWith(' '))
            line.chop(1);
        text += line + '\n';
    }
    return text;
}

QString csvLine(const QStringList &cells) {
    QStringList quoted;
    for (const QString &cell : cells)
        quoted << csvCell(cell);
    return quoted.join(',') + '\n';
}

} // namespace twinframe
