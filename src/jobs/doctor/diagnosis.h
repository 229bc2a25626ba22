// The findings, written out.
#pragma once

#include "jobs/doctor/findings.h"

namespace twinframe::doctor {

// "ok", "note", "warning", "failure" or "skipped".
QString levelName(Level level);
// "1 failure, 2 warnings"; empty without either.
QString countProblems(const Findings &findings);

// Its last line is PASS or FAIL.
QString asText(const Findings &findings);
QString asJson(const Facts &facts, const Findings &findings);

} // namespace twinframe::doctor
