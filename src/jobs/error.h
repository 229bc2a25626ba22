#pragma once

#include <twinframe/status.h>

#include <QString>

#include <stdexcept>

namespace twinframe {

enum class ExitStatus { Done = 0, Failed = 1, Usage = 2, EngineUnavailable = 3 };

ExitStatus exitStatusOf(tw_status status);

// What every job throws. what() is the message without its position.
class Error : public std::runtime_error {
public:
    explicit Error(const QString &message, ExitStatus exit = ExitStatus::Failed);
    explicit Error(const tw_error &error);
    // Any other exception, such as a MediaError, is a failed run.
    static Error from(const std::exception &exception);

    // "line 2, column 10: ..." where the pipeline's text is at fault.
    QString message() const;

    ExitStatus exitStatus = ExitStatus::Failed;
    tw_status status = TW_ERROR_RUN;
    int stage = -1;
    int line = 0, column = 0;
};

inline Error usageError(const QString &message) {
    return Error(message, ExitStatus::Usage);
}

// Calls a function of the core, whose last parameter is a tw_error, and throws its failure.
template <typename Function, typename... Arguments>
void call(const Function &function, Arguments... arguments) {
    tw_error error{};
    if (function(arguments..., &error) != TW_OK)
        throw Error(error);
}

} // namespace twinframe
