// Inputs through a pipeline into files.
#pragma once

#include "jobs/engines.h"
#include "jobs/error.h"
#include "jobs/pipeline.h"
#include "media/sink.h"

#include <functional>

namespace twinframe {

struct RunRequest {
    std::shared_ptr<const Pipeline> pipeline;
    Engines engines; // the first that can run the pipeline is taken
    QStringList inputs;
    QString output; // a file, or a folder
    QString format; // the extension of the files in a folder; empty follows the inputs
    QString table;  // one CSV file for all inputs, or empty
    std::optional<qint64> frame;
    Overwrite overwrite = Overwrite::Refuse;
};

struct RunStatus {
    QString input, output;
    const tw_engine *engine = nullptr; // set once the input is open and planned
    qint64 framesDone = 0;
    std::optional<qint64> frameCount;
    std::optional<qint64> onlyFrame; // where one frame is taken from several
};

// All but `cancelled` are called on the caller's thread. Any may be empty.
struct RunObserver {
    std::function<void(const RunStatus &)> progressed, finished;
    std::function<void(const RunStatus &, const Error &)> failed;
    std::function<bool()> cancelled;
};

// Checks every name before it writes anything, and throws if one is refused or the run is cancelled. Goes on
// past an input that fails, which leaves no file and no rows, and returns the status of the first.
ExitStatus run(tw_context *context, const RunRequest &request, const RunObserver &observer = {});

} // namespace twinframe
