#include "jobs/doctor/findings.h"

namespace twinframe::doctor {

Findings judge(const Facts &facts) {
    const Finding opencv{Level::Note, "OpenCV",
                         QString("%1, built %2 CUDA. Twinframe uses only its CPU code.")
                             .arg(facts.opencvVersion, facts.opencvHasCuda ? "with" : "without")};
    return judgeGpus(facts) + judgeTrials(facts) + judgeToolkit(facts) + judgeEnvironment(facts) +
           Findings{opencv};
}

bool passes(const Findings &findings) {
    return std::none_of(findings.begin(), findings.end(),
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
