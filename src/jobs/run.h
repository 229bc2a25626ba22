// Inputs through a pipeline into files.
#pragma once

#include "jobs/engines.h"
#include "jobs/error.h"
#include "jobs/pipeline.h"
#include "media/sink.h"

#include <functional>

namespace twinframe {

// One of several equal shares of a batch.
struct Shard {
    int number = 1, count = 1;
};

struct RunRequest {
    std::shared_ptr<const Pipeline> pipeline;
    Engines engines; // the first that can run the pipeline is taken
    // As the user typed or picked them. A folder or a sequence stands for its files, or for their frames if
    // the output is one file.
    QStringList inputs;
    QString output; // a file, or a folder
    QString format; // the extension of the files in a folder; empty follows the inputs
    QString table;  // one CSV file for all inputs, or empty
    std::optional<qint64> frame;
    std::optional<qint64> frameLimit; // a video ends after so many
    std::optional<double> frameRate;  // of a video that is made from pictures
    Overwrite overwrite = Overwrite::Refuse;
    bool skipsExisting = false;
    Shard shard;
};

struct RunStatus {
    QString input, output;             // without a URL's secrets
    const tw_engine *engine = nullptr; // set once the input is open and planned
    qint64 framesDone = 0;
    std::optional<qint64> frameCount;
    std::optional<qint64> onlyFrame; // where one frame is taken from several
    QString note;                    // the engine's, as in tw_report

    // Of the whole run, without the inputs that are skipped.
    int inputsDone = 0, inputCount = 0;
    std::optional<double> secondsLeft;
};

// Any may be empty.
struct RunObserver {
    // On the caller's thread, in the order of the inputs. `progressed` follows each frame of a video.
    std::function<void(const RunStatus &)> progressed, finished, skipped;
    std::function<void(const RunStatus &, const Error &)> failed;
    std::function<void(const QString &)> noted;
    // On any thread, and on several at once.
    std::function<void(const Frame &result, const QString &input)> made;
    std::function<bool()> cancelled;
};

// Checks every name before it writes anything, and throws if one is refused or the run is cancelled. Goes on
// past an input that fails, which leaves no file and no rows, and returns the status of the first.
// What a live source has given cannot be had again, so it is saved also when the run fails or is cancelled.
ExitStatus run(tw_context *context, const RunRequest &request, const RunObserver &observer = {});

} // namespace twinframe
