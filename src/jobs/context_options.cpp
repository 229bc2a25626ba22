#include "jobs/context_options.h"

#include "jobs/error.h"

#include <twinframe/gpu.h>
#include <twinframe/plugin_host.h>

#include <QFile>

#include <optional>

namespace twinframe {
namespace {

std::optional<int> askedDevice(const QCommandLineParser &arguments) {
    const QStringList values = arguments.values("device");
    if (values.isEmpty())
        return std::nullopt;
    bool isNumber = false;
    const int device = values.first().toInt(&isNumber);
    if (values.size() > 1 || !isNumber || device < 0)
        throw usageError(
            QString("--device takes one GPU's number, from 0, not \"%1\"").arg(values.join(' ')));
    return device;
}

} // namespace

QList<QCommandLineOption> contextOptions() {
    return {{"plugin", "Load the operators of a plugin, which runs its code. May be repeated.", "FILE"},
            {"device", "The GPU to use, by the number that doctor lists.", "N"}};
}

void applyContextOptions(tw_context *context, const QCommandLineParser &arguments) {
    const std::optional<int> device = askedDevice(arguments);
    for (const QString &path : arguments.values("plugin")) {
        if (path.isEmpty())
            throw usageError("--plugin is empty");
        loadPlugin(context, path);
    }
    tw_error error{};
    if (device && tw_context_choose_gpu(context, *device, &error) != TW_OK)
        throw Error(QString("--device %1: %2; see twinframe-cli doctor").arg(*device).arg(error.message),
                    exitStatusOf(error.status));
}

QStringList loadPlugin(tw_context *context, const QString &path) {
    const int before = tw_operator_count(context);
    tw_error error{};
    if (tw_context_load_plugin(context, QFile::encodeName(path).constData(), &error) != TW_OK)
        throw Error(QString("%1: %2").arg(path, error.message));
    QStringList added;
    for (int index = before; index < tw_operator_count(context); ++index)
        added << tw_operator_at(context, index)->name;
    return added;
}

} // namespace twinframe
