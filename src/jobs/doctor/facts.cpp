// The driver, the GPUs and the trials on one of them.
#include "jobs/doctor/facts.h"

#include "jobs/doctor/captured_output.h"
#include "peers/peers.h"

#include <QDir>
#include <QRegularExpression>

#include <opencv2/core/utility.hpp>

#include <algorithm>

namespace twinframe::doctor {
namespace {

QString contentsOf(const QString &path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QString();
}

std::optional<bool> findCardOnBus() {
    const QFileInfoList devices =
        QDir("/sys/bus/pci/devices").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot);
    // WSL reaches the card through Windows.
    if (devices.isEmpty() || QFile::exists("/dev/dxg"))
        return std::nullopt;
    return std::ranges::any_of(devices, [](const QFileInfo &device) {
        return contentsOf(device.filePath() + "/vendor").startsWith("0x10de");
    });
}

template <typename Function, typename... Arguments>
Trial attempt(Function function, Arguments... arguments) {
    tw_error error{};
    const tw_status status = function(arguments..., &error);
    return {status, error.message};
}

Trials runTrials(tw_context *context) {
    Trials trials;
    trials.printed = capturedOutput([&] { trials.hello = attempt(tw_gpu_print_hello, context); }).trimmed();
    trials.sum = attempt(tw_gpu_check_sum, context);
    trials.cublas = attempt(tw_gpu_check_cublas, context);
    trials.copies = attempt(tw_gpu_measure_bandwidth, context, &trials.bandwidth);
    return trials;
}

OnnxRuntime inspectOnnxRuntime(bool hasGpu) {
    tw_onnx_runtime found{};
    const Trial load = attempt(tw_onnx_runtime_describe, &found);
    return {load, hasGpu && load.status == TW_OK ? attempt(tw_onnx_runtime_check_cuda) : Trial(),
            found.version, QString(found.providers).split(", ", Qt::SkipEmptyParts)};
}

} // namespace

QVector<tw_gpu_properties> listGpus() {
    QVector<tw_gpu_properties> gpus(tw_cuda_inspect().gpu_count);
    for (int index = 0; index < gpus.size(); ++index)
        if (tw_gpu_describe(index, &gpus[index], nullptr) != TW_OK)
            gpus.resize(index);
    return gpus;
}

Facts gatherFacts(tw_context *context) {
    Facts facts;
    facts.cuda = tw_cuda_inspect();
    facts.driverRelease =
        QRegularExpression(R"(\d{3,}\.[\d.]+)").match(contentsOf("/proc/driver/nvidia/version")).captured();
    facts.cardOnBus = findCardOnBus();
    facts.gpus = listGpus();
    facts.chosenGpu = std::max(tw_context_chosen_gpu(context), 0);
    facts.start = attempt(tw_context_gpu, context, nullptr);
    if (facts.start.status == TW_OK)
        facts.trials = runTrials(context);

    const QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    facts.environment = inspectEnvironment(variables);
    facts.toolkit = inspectToolkit(variables, facts.environment);
    facts.opencvVersion = QString::fromStdString(cv::getVersionString());
    facts.opencvHasCuda = QString::fromStdString(cv::getBuildInformation())
                              .contains(QRegularExpression(R"(NVIDIA CUDA:\s+YES)"));
    facts.opencvHasCudaNetworks = tw_opencv_has_cuda_networks();
    facts.onnxRuntime = inspectOnnxRuntime(facts.start.status == TW_OK);
    return facts;
}

} // namespace twinframe::doctor
