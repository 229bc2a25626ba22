#include "jobs/doctor/findings.h"

#include <algorithm>

namespace twinframe::doctor {
namespace {

Finding judgeOpencv(const Facts &facts) {
    return {Level::Note, "OpenCV",
            QString("%1, built %2 CUDA. %3")
                .arg(facts.opencvVersion, facts.opencvHasCuda ? "with" : "without",
                     facts.opencvHasCudaNetworks ? "Only the opencv-cuda engine uses that."
                                                 : "Its dnn module runs networks on the CPU only.")};
}

// Only infer needs it, so nothing here is a failure.
Finding judgeOnnxRuntime(const OnnxRuntime &runtime) {
    const QString topic = "ONNX Runtime";
    if (runtime.load.status != TW_OK)
        return {Level::Note, topic, "Only the opencv engine can run infer: " + runtime.load.failure + '.'};
    const QString detail =
        QString("%1, with the providers %2").arg(runtime.version, runtime.providers.join(", "));
    if (runtime.cuda.status == TW_OK)
        return {Level::Ok, topic, detail};
    return {Level::Warning, topic, detail + "; infer cannot use the GPU.", runtime.cuda.failure};
}

} // namespace

Findings judge(const Facts &facts) {
    return judgeGpus(facts) + judgeTrials(facts) + judgeToolkit(facts) + judgeEnvironment(facts) +
           Findings{judgeOpencv(facts), judgeOnnxRuntime(facts.onnxRuntime)};
}

bool passes(const Findings &findings) {
    return std::ranges::none_of(findings,
                                [](const Finding &finding) { return finding.level == Level::Failure; });
}

QString formatVersion(int version) {
    return QString("%1.%2").arg(version / 1000).arg(version % 1000 / 10);
}

QString formatCapability(int capability) {
    return QString("%1.%2").arg(capability / 10).arg(capability % 10);
}

QString updateDriverAdvice(int version) {
    const QMap<int, QString> firstRelease{{12000, " (release 525 or later)"},
                                          {13000, " (release 580 or later)"}};
    return QString("Install an NVIDIA driver that supports CUDA %1%2")
        .arg(formatVersion(version), firstRelease.value(version));
}

} // namespace twinframe::doctor
