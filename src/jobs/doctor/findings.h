// The doctor's judgement. It reads the facts and nothing else.
#pragma once

#include "jobs/doctor/facts.h"

namespace twinframe::doctor {

// Only a failure turns PASS into FAIL: it keeps this program, or one built here, from using the GPU.
enum class Level { Ok, Note, Warning, Failure, Skipped };

struct Finding {
    Level level;
    QString topic, detail;
    QString advice; // every warning and failure has some
};
using Findings = QVector<Finding>;

Findings judgeGpus(const Facts &facts);
Findings judgeTrials(const Facts &facts);
Findings judgeToolkit(const Facts &facts);
Findings judgeEnvironment(const Facts &facts);
// Those four, OpenCV and ONNX Runtime.
Findings judge(const Facts &facts);

bool passes(const Findings &findings);

// 12040 is "12.4", and 86 is "8.6".
QString formatVersion(int version);
QString formatCapability(int capability);
QString updateDriverAdvice(int version);

} // namespace twinframe::doctor
