#include "jobs/operator_reference.h"

#include "jobs/formatting.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace twinframe {
namespace {

constexpr double widestRange = 1e9; // says nothing worth repeating for each parameter

bool isNumeric(const tw_parameter &parameter) {
    return parameter.type == TW_INTEGER || parameter.type == TW_REAL || parameter.type == TW_LIST;
}

QString alternatives(QStringList words) {
    const QString last = words.takeLast();
    return words.isEmpty() ? last : words.join(", ") + " or " + last;
}

QString describeLengths(const int *lengths) {
    constexpr int mostListed = 4;
    QStringList counts;
    for (; lengths && *lengths != 0; ++lengths)
        counts << QString::number(*lengths);
    if (counts.isEmpty())
        return "numbers";
    if (counts.size() > mostListed)
        return QString("%1 ... %2 numbers").arg(counts.mid(0, 3).join(", "), counts.last());
    return alternatives(counts) + " numbers";
}

QString describeFormats(const tw_operator &op) {
    if (op.for_networks)
        return "see [networks](networks.md)";
    QStringList types;
    for (int type = 0; type < TW_TYPE_COUNT; ++type)
        if ((op.refused_types >> type & 1U) == 0)
            types << tw_type_name(tw_type(type));
    QStringList channels;
    for (int kind = 0; kind < TW_CHANNELS_COUNT; ++kind)
        if ((op.refused_channels >> kind & 1U) == 0)
            channels << tw_channels_name(tw_channels(kind));
    return types.join(", ") + "; " + (op.refused_channels == 0 ? "any channels" : channels.join(", "));
}

QString describeTolerance(tw_tolerance tolerance) {
    QString text = tolerance.levels == 0 ? "exact" : "within " + formatNumber(tolerance.levels);
    if (tolerance.outliers > 0)
        text += QString(" on %1% of the pixels").arg(100 * (1 - tolerance.outliers));
    return text;
}

QString example(const tw_operator &op) {
    return QString("%1 %2").arg(op.name, op.example).trimmed();
}

QJsonValue optionalText(const char *text) {
    return text ? QJsonValue(text) : QJsonValue();
}

QJsonValue defaultAsJson(const tw_parameter &parameter) {
    if (parameter.default_text && (parameter.type == TW_INTEGER || parameter.type == TW_REAL))
        return QByteArray(parameter.default_text).toDouble();
    return optionalText(parameter.default_text);
}

QJsonObject parameterAsJson(const tw_parameter &parameter) {
    const auto limit = [&](double value) { return isNumeric(parameter) ? QJsonValue(value) : QJsonValue(); };
    return {{"name", parameter.name},
            {"help", parameter.help},
            {"type", tw_parameter_type_name(parameter.type)},
            {"default", defaultAsJson(parameter)},
            {"min", limit(parameter.min)},
            {"max", limit(parameter.max)},
            {"unit", optionalText(parameter.unit)},
            {"odd", parameter.odd},
            {"choices", QJsonArray::fromStringList(toStringList(parameter.choices))}};
}

QString asMarkdown(QString text) {
    for (const QChar special : QString("|*<"))
        text.replace(special, QString('\\') + special);
    return text;
}

QString operatorAsMarkdown(const tw_operator &op) {
    QString text = QString("\n## %1\n\n%2\n\n    %3\n\n").arg(op.name, asMarkdown(op.help), example(op));
    if (tw_parameter_count(&op) > 0) {
        text += "| Parameter | Values | Default | Meaning |\n|---|---|---|---|\n";
        for (const tw_parameter *parameter = op.parameters; parameter->name; ++parameter)
            text += QString("| `%1` | %2 | %3 | %4 |\n")
                        .arg(parameter->name, describeValues(*parameter),
                             parameter->default_text ? QString("`%1`").arg(parameter->default_text)
                             : isNumeric(*parameter) ? "follows the image"
                                                     : "none",
                             asMarkdown(parameter->help));
        text += '\n';
    }
    text += "- Takes: " + describeFormats(op) + '\n';
    if (op.columns)
        text += "- Table: " + toStringList(op.columns).join(", ") + '\n';
    if (op.opencv)
        text += QString("- Against OpenCV's `%1`: %2\n").arg(op.opencv, describeTolerance(op.tolerance));
    return text;
}

} // namespace

QStringList toStringList(const char *const *nullTerminated) {
    QStringList words;
    for (; nullTerminated && *nullTerminated; ++nullTerminated)
        words << *nullTerminated;
    return words;
}

QString describeValues(const tw_parameter &parameter) {
    if (parameter.type == TW_CHOICE)
        return alternatives(toStringList(parameter.choices));
    if (parameter.type == TW_IMAGE)
        return "a result's name or a quoted path";
    if (parameter.type == TW_PATH)
        return "a quoted path";
    if (parameter.type == TW_NAME)
        return "a word, or text in quotes";
    QString text = "number";
    if (parameter.type == TW_LIST)
        text = describeLengths(parameter.lengths);
    else if (parameter.type == TW_INTEGER)
        text = parameter.odd ? "odd integer" : "integer";
    const QString unit = parameter.unit;
    if (parameter.min <= -widestRange && parameter.max >= widestRange)
        return unit.isEmpty() ? text : text + ", in " + unit;
    return QString("%1, %2 to %3 %4")
        .arg(text)
        .arg(parameter.min, 0, 'g', 7)
        .arg(parameter.max, 0, 'g', 7)
        .arg(unit)
        .trimmed();
}

QString operatorsAsText(const tw_context *context) {
    QString text;
    for (int index = 0; index < tw_operator_count(context); ++index) {
        const tw_operator &op = *tw_operator_at(context, index);
        text += QString("%1: %2\n").arg(op.name, op.help);
        for (const tw_parameter *parameter = op.parameters; parameter->name; ++parameter) {
            QString setting = parameter->name;
            if (parameter->default_text)
                setting += QString("=") + parameter->default_text;
            text += QString("    %1 %2\n").arg(setting.leftJustified(20), describeValues(*parameter));
        }
    }
    return text;
}

QString operatorsAsJson(const tw_context *context) {
    QJsonArray operators;
    for (int index = 0; index < tw_operator_count(context); ++index) {
        const tw_operator &op = *tw_operator_at(context, index);
        QJsonArray parameters;
        for (const tw_parameter *parameter = op.parameters; parameter->name; ++parameter)
            parameters << parameterAsJson(*parameter);
        operators << QJsonObject{{"name", op.name},
                                 {"help", op.help},
                                 {"example", example(op)},
                                 {"columns", QJsonArray::fromStringList(toStringList(op.columns))},
                                 {"parameters", parameters}};
    }
    return QJsonDocument(operators).toJson();
}

QString operatorsAsMarkdown(const tw_context *context) {
    QString text =
        "# Operators\n\n"
        "Generated by `twinframe-cli ops --markdown > docs/operators.md`; edit the descriptors in "
        "src/core/ops, not this page.\n"
        "[Pipelines](pipelines.md) describes the text. \"Levels\" are the image's own units; "
        "their defaults are given for `u8`, and are the same share of full scale in other types.\nA number "
        "with no stated range lies within 1e9 of 0.\nAgreement with OpenCV is for one "
        "stage on `u8`.\n\n";
    QStringList links;
    QString sections;
    for (int index = 0; index < tw_operator_count(context); ++index) {
        const tw_operator &op = *tw_operator_at(context, index);
        links << QString("[%1](#%1)").arg(op.name);
        sections += operatorAsMarkdown(op);
    }
    return text + links.join(", ") + '\n' + sections;
}

} // namespace twinframe
