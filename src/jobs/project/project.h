// A small project of the user's own, made from resources/templates.
#pragma once

#include "jobs/pipeline.h"

#include <QMap>

namespace twinframe {

enum class BuildSystem { QMake, CMake };

struct ProjectRequest {
    QString folder;
    BuildSystem buildSystem = BuildSystem::QMake;
    // With one, the project links libtwinframe and runs it. Without, it has a kernel of its own.
    std::shared_ptr<const Pipeline> pipeline; // from Pipeline::load
};

// Throws if the folder exists and is not empty. After a failure nothing is left of it.
void writeProject(const ProjectRequest &request);
// Shell commands, one a line, that build it, test it and open its window.
QString buildCommands(const ProjectRequest &request);

// Contents by relative path.
using ProjectFiles = QMap<QString, QByteArray>;
// What a project needs to run the pipeline away from here.
ProjectFiles exportedFiles(const Pipeline &pipeline);

} // namespace twinframe
