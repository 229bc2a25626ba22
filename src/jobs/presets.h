#pragma once

#include "jobs/pipeline.h"

#include <vector>

namespace twinframe {

struct Preset {
    QString name;
    QString text;

    // The comment on its first line.
    QString summary() const;
};

// In order of name.
std::vector<Preset> allPresets();
// Throws a usage error that lists the names.
Preset findPreset(const QString &name);

// The form of the test scene that a pipeline reads: Bayer if it demosaics. Other inputs come back unchanged.
QString suitedInput(const QString &pipelineText, const QString &input);

} // namespace twinframe
