#include "cli/command.h"

#include <cstdio>

namespace twinframe {
namespace {

bool write(const QString &text, std::FILE *stream) {
    const QByteArray bytes = text.toLocal8Bit();
    const auto size = size_t(bytes.size());
    return std::fwrite(bytes.constData(), 1, size, stream) == size && std::fflush(stream) == 0;
}

QString spelled(const QString &option) {
    return (option.size() == 1 ? "-" : "--") + option;
}

} // namespace

void print(const QString &text) {
    if (!write(text, stdout))
        throw Error("standard output cannot be written");
}

void report(const QString &line) {
    write(line + '\n', stderr);
}

void allowOneOf(const QCommandLineParser &arguments, const QStringList &options) {
    QStringList given;
    for (const QString &option : options)
        if (arguments.isSet(option))
            given << spelled(option);
    if (given.size() > 1)
        throw usageError("give only one of " + given.join(" and "));
}

void allowNoInput(const QCommandLineParser &arguments) {
    if (!arguments.positionalArguments().isEmpty())
        throw usageError(QString("unexpected argument \"%1\"").arg(arguments.positionalArguments().first()));
}

qint64 wholeNumber(const QCommandLineParser &arguments, const QString &option, qint64 least, qint64 most) {
    bool valid = false;
    const qint64 number = arguments.value(option).toLongLong(&valid);
    if (!valid || number < least || number > most)
        throw usageError(QString("%1 takes a whole number from %2 to %3, not \"%4\"")
                             .arg(spelled(option))
                             .arg(least)
                             .arg(most)
                             .arg(arguments.value(option)));
    return number;
}

} // namespace twinframe
