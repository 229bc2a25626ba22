#include "jobs/error.h"

namespace twinframe {

ExitStatus exitStatusOf(tw_status status) {
    switch (status) {
    case TW_ERROR_PIPELINE:
        return ExitStatus::Usage;
    case TW_ERROR_UNAVAILABLE:
    case TW_ERROR_UNSUPPORTED:
        return ExitStatus::EngineUnavailable;
    default:
        return ExitStatus::Failed;
    }
}

Error::Error(const QString &message, ExitStatus exit)
    : std::runtime_error(message.toStdString()), exitStatus(exit) {}

Error::Error(const tw_error &error)
    : std::runtime_error(error.message), exitStatus(exitStatusOf(error.status)), status(error.status),
      stage(error.stage), line(error.line), column(error.column) {}

Error Error::from(const std::exception &exception) {
    if (const auto *error = dynamic_cast<const Error *>(&exception))
        return *error;
    return Error(dynamic_cast<const std::bad_alloc *>(&exception) ? "out of memory" : exception.what());
}

QString Error::message() const {
    return line > 0 ? QString("line %1, column %2: ").arg(line).arg(column) + what() : what();
}

} // namespace twinframe
