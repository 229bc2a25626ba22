#include "jobs/machine.h"

#include <QCoreApplication>
#include <QFile>
#include <QRegularExpression>
#include <QSettings>
#include <QSysInfo>

#include <opencv2/core/utility.hpp>

#include <algorithm>

namespace twinframe {
namespace {

// Empty where there is no such file.
QString startOf(const char *path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.read(4096) : QByteArray();
}

QString processorName() {
#ifdef Q_OS_WIN
    return QSettings(R"(HKEY_LOCAL_MACHINE\HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
                     QSettings::NativeFormat)
        .value("ProcessorNameString")
        .toString();
#else
    return QRegularExpression("model name\\s*: (.*)").match(startOf("/proc/cpuinfo")).captured(1);
#endif
}

} // namespace

// The columns are those of proc(5).
LoadMeter::Ticks LoadMeter::read() {
    const QStringList system = startOf("/proc/stat").section('\n', 0, 0).split(' ', Qt::SkipEmptyParts);
    const QStringList own = startOf("/proc/self/stat").section(") ", -1).split(' ');
    const auto sum = [](const QStringList &columns, int first, int count) {
        double total = 0;
        for (const QString &column : columns.mid(first, count))
            total += column.toDouble();
        return total;
    };
    const double userToSteal = sum(system, 1, 8), idleAndWaiting = sum(system, 4, 2), ours = sum(own, 11, 2);
    return {userToSteal, userToSteal - idleAndWaiting - ours};
}

std::optional<double> LoadMeter::othersShare() const {
    constexpr double fewestTicks = 50;
    const Ticks now = read();
    if (now.all - start_.all < fewestTicks)
        return std::nullopt;
    return std::clamp((now.others - start_.others) / (now.all - start_.all), 0.0, 1.0);
}

Machine describeMachine(tw_context *context, bool withGpu) {
    Machine machine;
    machine.cpu = (processorName() + " (" + QSysInfo::currentCpuArchitecture() + ')').simplified();
    machine.cores = cv::getNumberOfCPUs();
    machine.system = QSysInfo::prettyProductName();
    machine.software = QString("Twinframe %1, OpenCV %2")
                           .arg(QCoreApplication::applicationVersion(), cv::getVersionString().c_str());
    tw_gpu gpu{};
    if (withGpu && tw_context_gpu(context, &gpu, nullptr) == TW_OK) {
        machine.gpu = gpu.name;
        machine.gpuDetails = QString("sm_%1, %2 GiB")
                                 .arg(gpu.compute_capability)
                                 .arg(double(gpu.memory_bytes) / (1 << 30), 0, 'f', 1);
    }
    return machine;
}

} // namespace twinframe
