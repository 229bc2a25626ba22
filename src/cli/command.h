// What the commands share. Each has a file of its own, a line here and a line in main.cpp.
#pragma once

#include "jobs/error.h"

#include <twinframe/context.h>

#include <QCommandLineParser>

namespace twinframe {

struct Command {
    const char *name;
    const char *summary;
    const char *usage; // what follows the name
    QList<QCommandLineOption> options;
    // May throw. Results go through print(), all else through report().
    ExitStatus (*run)(tw_context *context, const QCommandLineParser &arguments);
    bool explainsUnusableGpu = false; // and so runs even if --device names one
};

Command runCommand();
Command compareCommand();
Command benchCommand();
Command opsCommand();
Command presetsCommand();
Command doctorCommand();
Command newCommand();

// To standard output. Throws if it cannot be written.
void print(const QString &text);
// One line to standard error.
void report(const QString &line);

// Throws a usage error if more than one of the options is set.
void allowOneOf(const QCommandLineParser &arguments, const QStringList &options);
void allowNoInput(const QCommandLineParser &arguments);
qint64 wholeNumber(const QCommandLineParser &arguments, const QString &option, qint64 least, qint64 most);

} // namespace twinframe
