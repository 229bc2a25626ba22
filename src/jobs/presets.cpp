#include "jobs/presets.h"

#include "jobs/error.h"
#include "media/source.h"

#include <QDir>
#include <QRegularExpression>

namespace twinframe {

QString Preset::summary() const {
    return text.section('\n', 0, 0).mid(1).trimmed();
}

QString suitedInput(const QString &pipelineText, const QString &input) {
    if (!Source::isScene(input))
        return input;
    const QString bayer = ":bayer";
    const QString colour = input.endsWith(bayer, Qt::CaseInsensitive) ? input.chopped(bayer.size()) : input;
    const QRegularExpression demosaic("^([^#\\n]*\\|)?\\h*demosaic\\b",
                                      QRegularExpression::MultilineOption |
                                          QRegularExpression::CaseInsensitiveOption);
    return pipelineText.contains(demosaic) ? colour + bayer : colour;
}

std::vector<Preset> allPresets() {
    std::vector<Preset> presets;
    for (const QFileInfo &file : QDir(":/presets").entryInfoList(QDir::Files, QDir::Name))
        presets.push_back({file.completeBaseName(), PipelineText::fromFile(file.filePath()).text});
    return presets;
}

Preset findPreset(const QString &name) {
    QStringList names;
    for (const Preset &preset : allPresets()) {
        if (name.compare(preset.name, Qt::CaseInsensitive) == 0)
            return preset;
        names << preset.name;
    }
    throw usageError(QString("there is no preset \"%1\"; the presets are %2").arg(name, names.join(", ")));
}

} // namespace twinframe
