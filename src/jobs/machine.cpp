#include "jobs/machine.h"

#include <QCoreApplication>
#include <QFile>
#include <QRegularExpression>
#include <QSettings>
#include <QSysInfo>

#include <opencv2/core/utility.hpp>

namespace twinframe {
namespace {

QString processorName() {
#ifdef Q_OS_WIN
    return QSettings(R"(HKEY_LOCAL_MACHINE\HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
                     QSettings::NativeFormat)
        .value("ProcessorNameString")
        .toString();
#else
    QFile file("/proc/cpuinfo");
    const QString text = file.open(QIODevice::ReadOnly) ? file.read(4096) : QByteArray();
    return QRegularExpression("model name\\s*: (.*)").match(text).captured(1);
#endif
}

} // namespace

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
