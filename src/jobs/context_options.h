// --plugin and --device, which both programs take.
#pragma once

#include <twinframe/context.h>

#include <QCommandLineParser>

namespace twinframe {

QList<QCommandLineOption> contextOptions();
// Throws for a plugin that does not load, and for a GPU that does not start: work that was meant for one GPU
// must not fall to the CPU unasked.
void applyContextOptions(tw_context *context, const QCommandLineParser &arguments);

// Returns the names of the operators that it added: none if it was loaded before.
QStringList loadPlugin(tw_context *context, const QString &path);

} // namespace twinframe
