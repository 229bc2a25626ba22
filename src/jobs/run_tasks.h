// Which input goes to which output.
#pragma once

#include "jobs/run.h"

#include <vector>

namespace twinframe {

struct RunTask {
    QString input, output;
    bool isVideo = false;    // every frame goes into the output
    bool isNumbered = false; // as a file of its own: the output is a pattern
    bool isWritten = false;  // the output exists, and is to stay
};

struct RunTasks {
    std::vector<RunTask> tasks; // of the request's shard
    bool intoFolder = false;
    // Of all shards, so that their tables have the same columns.
    bool hasSeveralInputs = false, hasVideo = false;
    bool needsTable = false;
    QStringList notes;
};

// Writes nothing. Throws if an output would replace an input, another output or, unasked, an existing file.
RunTasks planTasks(const RunRequest &request);

} // namespace twinframe
